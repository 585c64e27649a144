/* A page is a figure, with its caption and its legend beneath. */
#include "export/press.h"

#include <math.h>

enum { MARGIN = 20, GAP = 18, LINE = 22, NARROWEST = 420, SLIDE_TEXT = 720, SHAPES_AT_ONCE = 500 };

/* Figures' texts are single lines, so Pango is only asked where to break. */
static void add_paragraph(EspPress *press, EspFigure *caption, const char *text, double width) {
  g_autoptr(PangoLayout) layout = pango_layout_copy(esp_typesetter_set(press->typesetter, ESP_ROLE_PROSE, "")->layout);
  pango_layout_set_text(layout, text, -1);
  pango_layout_set_wrap(layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_width(layout, pango_units_from_double(MIN(width, 1e5)));
  for (const GSList *each = pango_layout_get_lines_readonly(layout); each != NULL; each = each->next) {
    const PangoLayoutLine *line = each->data;
    esp_figure_add_line_of_text(caption, ESP_ROLE_PROSE, (EspPoint){0, caption->shapes.n * LINE},
                                g_strchomp(esp_arena_strndup(press->arena, text + line->start_index, line->length)),
                                (EspTag){0});
  }
}

static const EspFigure *caption_of(EspPress *press, guint32 step, double width) {
  EspFigure *caption = esp_figure_new(press->arena, press->typesetter);
  g_autoptr(EspArena) scratch = esp_run_scratch(press->run);
  for (const char *const *line = esp_show_page_lines(press->export->show, step, scratch); *line != NULL; line++)
    add_paragraph(press, caption, *line, width);
  return caption;
}

static EspPart place(const EspFigure *figure, EspRect bounds, double x, double y, double scale) {
  return (EspPart){figure, {x - bounds.x * scale, y - bounds.y * scale}, scale};
}

static double room_for(const EspFigure *figure) { return figure->shapes.n > 0 ? figure->bounds.height + GAP : 0; }

gboolean esp_page_single(EspPress *press, EspPage *page, GError **error) {
  const EspExport *export = press->export;
  EspShow *show = export->show;
  const EspFigure *figure = export->worksheet ? esp_worksheet(press->arena, show, export->step, error)
                                              : esp_show_figure(show, export->step, error);
  if (figure == NULL)
    return FALSE;

  /* The finished picture speaks for itself. */
  gboolean silent = export->worksheet || export->step == show->n_steps;
  double measure = MAX(figure->bounds.width, NARROWEST), width = 0, y = MARGIN;
  const EspFigure *parts[] = {
      figure, silent ? esp_figure_new(press->arena, press->typesetter) : caption_of(press, export->step, measure),
      esp_figure_legend(press->arena, press->typesetter, figure, measure)};
  for (int i = 0; i < ESP_N_PARTS; i++)
    width = MAX(width, ceil(parts[i]->bounds.width) + 2 * MARGIN);
  for (int i = 0; i < ESP_N_PARTS; i++) {
    page->parts[i] = place(parts[i], parts[i]->bounds, (width - parts[i]->bounds.width) / 2, y, 1);
    y += room_for(parts[i]);
  }
  page->step = export->step;
  page->size = (EspPoint){width, ceil(y - GAP + MARGIN)};
  return TRUE;
}

EspPage *esp_page_slides(EspPress *press, const EspNumbers *steps, GError **error) {
  EspPage *pages = esp_arena_new0(press->arena, EspPage, steps->n);
  EspRect stage = {0};
  for (guint32 i = 0; i < steps->n; i++) {
    const EspFigure *figure = esp_show_figure(press->export->show, steps->at[i], error);
    if (figure == NULL || !esp_press_advance(press, (double)i / steps->n, error))
      return NULL;
    pages[i] = (EspPage){{{figure}}, steps->at[i]};
    stage = i > 0 ? esp_rect_union(stage, figure->bounds) : figure->bounds;
  }

  /* A slide is shown at the size of the screen, so its words grow with it. */
  double width = MAX(MAX(stage.width, 1.4 * stage.height), SLIDE_TEXT), scale = width / SLIDE_TEXT;
  double margin = MARGIN * scale, caption_room = 0, legend_room = 0;
  for (EspPage *page = pages; page < pages + steps->n; page++) {
    const EspFigure *figure = page->parts[ESP_PART_FIGURE].figure;
    const EspFigure *legend = page > pages && page[-1].parts[ESP_PART_FIGURE].figure == figure
                                  ? page[-1].parts[ESP_PART_LEGEND].figure
                                  : esp_figure_legend(press->arena, press->typesetter, figure, SLIDE_TEXT);
    const EspFigure *caption = caption_of(press, page->step, SLIDE_TEXT);
    page->parts[ESP_PART_FIGURE] = place(figure, stage, margin + (width - stage.width) / 2, margin, 1);
    page->parts[ESP_PART_CAPTION] = place(caption, caption->bounds, margin, margin + stage.height + GAP * scale, scale);
    page->parts[ESP_PART_LEGEND].figure = legend;
    caption_room = MAX(caption_room, room_for(caption) * scale);
    legend_room = MAX(legend_room, room_for(legend) * scale);
  }
  for (EspPage *page = pages; page < pages + steps->n; page++) {
    const EspFigure *legend = page->parts[ESP_PART_LEGEND].figure;
    double y = margin + stage.height + caption_room;
    page->parts[ESP_PART_LEGEND] = place(legend, legend->bounds, margin, y + GAP * scale, scale);
    page->size = (EspPoint){ceil(width + 2 * margin), ceil(y + legend_room + margin)};
  }
  return pages;
}

guint32 esp_page_count_shapes(const EspPage *page) {
  guint32 n = 0;
  for (int i = 0; i < ESP_N_PARTS; i++)
    n += page->parts[i].figure->shapes.n;
  return n;
}

void esp_paint_shapes(EspPress *press, cairo_t *cairo, const EspFigure *figure, guint32 first, guint32 n,
                      guint32 step) {
  EspFigure some = *figure;
  some.shapes.at += first;
  some.shapes.n = MIN(n, figure->shapes.n - first);
  esp_paint(cairo, press->typesetter, &some, &(EspPaint){press->export->theme, step});
}

static gboolean paint_part(EspPress *press, const EspPage *page, int part, cairo_t *cairo, GError **error) {
  const EspFigure *figure = page->parts[part].figure;
  for (guint32 first = 0; first < figure->shapes.n; first += SHAPES_AT_ONCE) {
    if (!esp_press_advance(press, part == ESP_PART_FIGURE ? (double)first / figure->shapes.n : 1, error))
      return FALSE;
    esp_paint_shapes(press, cairo, figure, first, SHAPES_AT_ONCE, page->step);
  }
  return TRUE;
}

gboolean esp_page_paint(EspPress *press, const EspPage *page, cairo_t *cairo, GError **error) {
  gboolean painted = TRUE;
  esp_paint_paper(cairo, press->export->theme);
  for (int i = 0; i < ESP_N_PARTS && painted; i++) {
    cairo_save(cairo);
    cairo_translate(cairo, page->parts[i].shift.x, page->parts[i].shift.y);
    cairo_scale(cairo, page->parts[i].scale, page->parts[i].scale);
    painted = paint_part(press, page, i, cairo, error);
    cairo_restore(cairo);
  }
  return painted;
}

gboolean esp_page_tell(EspPress *press, const EspPage *page, EspListener listener, EspPoint *shift, GError **error) {
  gboolean told = TRUE;
  cairo_t *cairo = esp_ink_listen(&listener);
  for (int i = 0; i < ESP_N_PARTS && told; i++) {
    *shift = page->parts[i].shift;
    told = paint_part(press, page, i, cairo, error);
  }
  cairo_destroy(cairo);
  return told;
}
