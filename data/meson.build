datadir = get_option('datadir')
completions = datadir / 'bash-completion/completions'

install_subdir('../examples', install_dir: datadir / 'espalier')
install_data('espalier.bash', rename: 'espalier-cli', install_dir: completions)
if not gui
  subdir_done()
endif

resources = gnome.compile_resources('resources', 'resources.xml', source_dir: ['.', '..', '../ui'], c_name: 'esp')

# The window finds this one when it runs from the build folder.
schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')

desktop_file = i18n.merge_file(
  input: configure_file(
    input: app_id + '.desktop.in',
    output: '@PLAINNAME@',
    configuration: {'bindir': get_option('prefix') / get_option('bindir')},
  ),
  output: app_id + '.desktop',
  type: 'desktop',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'applications',
)
metainfo = i18n.merge_file(
  input: app_id + '.metainfo.xml.in',
  output: app_id + '.metainfo.xml',
  po_dir: '../po',
  install: true,
  install_dir: datadir / 'metainfo',
)

install_data(app_id + '.gschema.xml', install_dir: datadir / 'glib-2.0/schemas')
install_data(app_id + '.svg', install_dir: datadir / 'icons/hicolor/scalable/apps')
install_data(app_id + '.mime.xml', rename: app_id + '.xml', install_dir: datadir / 'mime/packages')
install_data('espalier.lang', install_dir: datadir / 'gtksourceview-5/language-specs')
install_data('espalier.bash', rename: 'espalier', install_dir: completions)
gnome.post_install(
  glib_compile_schemas: true,
  gtk_update_icon_cache: true,
  update_desktop_database: true,
  update_mime_database: true,
)
