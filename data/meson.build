resources = gnome.compile_resources('resources', 'resources.xml', source_dir: ['.', '..', '../ui'], c_name: 'esp')

# The window finds this one when it runs from the build folder.
schemas = gnome.compile_schemas(build_by_default: true, depend_files: app_id + '.gschema.xml')
install_data(app_id + '.gschema.xml', install_dir: get_option('datadir') / 'glib-2.0/schemas')
install_data(app_id + '.svg', install_dir: get_option('datadir') / 'icons/hicolor/scalable/apps')
gnome.post_install(glib_compile_schemas: true)
