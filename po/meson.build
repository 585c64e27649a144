catalogues = i18n.gettext('espalier', preset: 'glib')[0]
