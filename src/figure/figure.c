#include "figure/figure.h"

#include "figure/typesetter.h"

EspFigure *esp_figure_new(EspArena *arena, EspTypesetter *typesetter) {
  EspFigure *figure = esp_arena_new0(arena, EspFigure, 1);
  *figure = (EspFigure){arena, typesetter};
  return figure;
}

EspPoint esp_figure_measure(const EspFigure *figure, EspRole role, const char *text) {
  return esp_typesetter_set(figure->typesetter, role, text)->size;
}

EspRect esp_rect_union(EspRect a, EspRect b) {
  double x = MIN(a.x, b.x), y = MIN(a.y, b.y);
  return (EspRect){x, y, MAX(a.x + a.width, b.x + b.width) - x, MAX(a.y + a.height, b.y + b.height) - y};
}

guint32 esp_figure_add_box(EspFigure *figure, EspRole role, EspRect box, const char *text, EspTag tag) {
  figure->bounds = figure->shapes.n > 0 ? esp_rect_union(figure->bounds, box) : box;
  esp_vec_push(figure->arena, &figure->shapes, (EspShape){role, ESP_NONE, box, text, NULL, tag});
  return figure->shapes.n - 1;
}

guint32 esp_figure_add_line_of_text(EspFigure *figure, EspRole role, EspPoint left, const char *text, EspTag tag) {
  EspPoint size = esp_figure_measure(figure, role, text);
  return esp_figure_add_box(figure, role, (EspRect){left.x, left.y - size.y / 2, size.x, size.y}, text, tag);
}

guint32 esp_figure_add_text(EspFigure *figure, EspRole role, EspPoint centre, const char *text, EspTag tag) {
  centre.x -= esp_figure_measure(figure, role, text).x / 2;
  return esp_figure_add_line_of_text(figure, role, centre, text, tag);
}

guint32 esp_figure_add_curve(EspFigure *figure, EspRole role, const EspPoint curve[4], EspTag tag) {
  EspRect box = {curve[0].x, curve[0].y};
  for (int i = 1; i < 4; i++)
    box = esp_rect_union(box, (EspRect){curve[i].x, curve[i].y});
  guint32 shape = esp_figure_add_box(figure, role, box, NULL, tag);
  figure->shapes.at[shape].curve = esp_arena_copy(figure->arena, curve, 4 * sizeof *curve);
  return shape;
}

guint32 esp_figure_add_line(EspFigure *figure, EspRole role, EspPoint from, EspPoint to, EspTag tag) {
  EspPoint middle = {(from.x + to.x) / 2, (from.y + to.y) / 2};
  return esp_figure_add_curve(figure, role, (EspPoint[]){from, middle, middle, to}, tag);
}

static EspRect bounds_from(const EspFigure *figure, guint32 first) {
  EspRect bounds = figure->shapes.at[first].box;
  for (guint32 i = first; i < figure->shapes.n; i++)
    bounds = esp_rect_union(bounds, figure->shapes.at[i].box);
  return bounds;
}

EspRect esp_figure_move(EspFigure *figure, guint32 first, EspPoint corner) {
  EspRect old = bounds_from(figure, first);
  EspPoint by = {corner.x - old.x, corner.y - old.y};
  for (EspShape *shape = figure->shapes.at + first; shape < figure->shapes.at + figure->shapes.n; shape++) {
    shape->box.x += by.x;
    shape->box.y += by.y;
    for (int i = 0; i < 4 && shape->curve != NULL; i++)
      shape->curve[i] = (EspPoint){shape->curve[i].x + by.x, shape->curve[i].y + by.y};
  }
  figure->bounds = bounds_from(figure, 0);
  return (EspRect){corner.x, corner.y, old.width, old.height};
}

void esp_figure_add_key(EspFigure *figure, EspRole role, EspLook look, const char *meaning) {
  ESP_EACH (key, &figure->legend)
    if (g_str_equal(key->meaning, meaning))
      return;
  esp_vec_push(figure->arena, &figure->legend, (EspKey){role, look, meaning});
}

void esp_figure_cue(EspFigure *figure, guint32 shape, EspLook look, guint32 from, guint32 until) {
  if (shape == ESP_NONE)
    return;
  esp_vec_push(figure->arena, &figure->cues, (EspCue){look, from, until, figure->shapes.at[shape].cues});
  figure->shapes.at[shape].cues = figure->cues.n - 1;
}

EspLook esp_figure_look(const EspFigure *figure, const EspShape *shape, guint32 step, gboolean *focused) {
  const EspCue *latest = NULL;
  for (guint32 c = shape->cues; c != ESP_NONE; c = figure->cues.at[c].earlier) {
    const EspCue *cue = &figure->cues.at[c];
    if (step < cue->from || step >= cue->until)
      continue;
    if (cue->look == ESP_LOOK_FOCUS && focused != NULL)
      *focused = TRUE;
    if (cue->look != ESP_LOOK_FOCUS && latest == NULL)
      latest = cue;
  }
  return latest != NULL ? latest->look : ESP_LOOK_NORMAL;
}

EspPoint esp_curve_point(const EspPoint curve[4], double t) {
  double s = 1 - t, weights[] = {s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t};
  EspPoint point = {0, 0};
  for (int i = 0; i < 4; i++)
    point = (EspPoint){point.x + weights[i] * curve[i].x, point.y + weights[i] * curve[i].y};
  return point;
}
