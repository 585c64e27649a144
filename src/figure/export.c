#include "figure/export.h"

#include "base/table.h"
#include "figure/painter.h"

#include <gio/gio.h>
#include <math.h>

enum { MARGIN = 20, GAP = 18, LINE = 22, NARROWEST = 420 };
#define SCALE 2.0
#define LONGEST_SIDE 32000.0 /* Cairo's images stop at 32,767 */
#define MOST_PIXELS 64e6

static cairo_status_t append_bytes(void *bytes, const unsigned char *data, unsigned int length) {
  g_byte_array_append(bytes, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static gboolean write_png(const EspPage *page, GByteArray *bytes, GError **error) {
  g_autoptr(EspArena) arena = esp_arena_new(NULL);
  g_autoptr(EspTypesetter) typesetter = esp_typesetter_new();
  EspFigure *notes = esp_figure_new(arena, typesetter);
  for (int i = 0; page->lines != NULL && page->lines[i] != NULL; i++)
    esp_figure_add_line_of_text(notes, ESP_ROLE_PROSE, (EspPoint){0, i * LINE}, page->lines[i], (EspTag){0});
  const EspFigure *parts[] = {
      page->figure, notes,
      esp_figure_legend(arena, typesetter, page->figure, MAX(page->figure->bounds.width, NARROWEST))};
  double width = 0, height = 2 * MARGIN - GAP;
  for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
    width = MAX(width, parts[i]->bounds.width + 2 * MARGIN);
    height += parts[i]->shapes.n > 0 ? parts[i]->bounds.height + GAP : 0;
  }

  double scale = MIN(MIN(SCALE, LONGEST_SIDE / MAX(width, height)), sqrt(MOST_PIXELS / (width * height)));
  cairo_surface_t *surface =
      cairo_image_surface_create(CAIRO_FORMAT_RGB24, (int)ceil(width * scale), (int)ceil(height * scale));
  cairo_t *cairo = cairo_create(surface);
  esp_paint_paper(cairo, page->theme);
  double y = MARGIN;
  for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
    EspRect bounds = parts[i]->bounds;
    cairo_identity_matrix(cairo);
    cairo_scale(cairo, scale, scale);
    cairo_translate(cairo, (width - bounds.width) / 2 - bounds.x, y - bounds.y);
    esp_paint(cairo, typesetter, parts[i], &(EspPaint){page->theme, page->step});
    y += parts[i]->shapes.n > 0 ? bounds.height + GAP : 0;
  }
  cairo_destroy(cairo);
  cairo_status_t status = cairo_surface_write_to_png_stream(surface, append_bytes, bytes);
  cairo_surface_destroy(surface);
  return status == CAIRO_STATUS_SUCCESS ||
         esp_fail(error, ESP_ERROR_LIMIT, _("The picture cannot be made: %s"), cairo_status_to_string(status));
}

const EspExporter esp_exporters[] = {
    {"png", write_png},
    {0},
};

const EspExporter *esp_exporter_for(const char *path, GError **error) {
  const char *dot = strrchr(path, '.');
  g_autofree char *extension = g_ascii_strdown(dot != NULL ? dot + 1 : "", -1);
  return ESP_TABLE_FIND(esp_exporters, _("The file’s extension"), extension, error);
}

gboolean esp_export(const EspExporter *exporter, const EspPage *page, const char *path, GError **error) {
  g_autoptr(GByteArray) bytes = g_byte_array_new();
  g_autoptr(GFile) file = g_file_new_for_path(path);
  return exporter->write(page, bytes, error) &&
         g_file_replace_contents(file, (const char *)bytes->data, bytes->len, NULL, FALSE, G_FILE_CREATE_NONE, NULL,
                                 NULL, error);
}
