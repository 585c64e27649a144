/* The table of file formats that a figure can be written in. */
#pragma once

#include "figure/theme.h"

typedef struct {
  const EspFigure *figure;
  guint32 step;
  const EspTheme *theme;
  const char *const *lines; /* of text to stand beneath the figure, up to a NULL; or NULL */
} EspPage;

typedef struct {
  const char *id; /* the file's extension */
  gboolean (*write)(const EspPage *page, GByteArray *bytes, GError **error);
} EspExporter;

extern const EspExporter esp_exporters[];

/* Chooses the format by the path's extension. */
const EspExporter *esp_exporter_for(const char *path, GError **error);
gboolean esp_export(const EspExporter *exporter, const EspPage *page, const char *path, GError **error);
