i18n.gettext('espalier', preset: 'glib')
