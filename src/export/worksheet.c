/* What a figure shows before its first step is the question, and what its steps reveal is the answer. A worksheet keeps
 * the first and, of the second, only the places to write in. */
#include "export/press.h"

static gboolean is_place_to_write(EspRole role) {
  return role == ESP_ROLE_PANEL || role == ESP_ROLE_CELL || role == ESP_ROLE_STATE || role == ESP_ROLE_PHRASE;
}

/* A tree may come to its leaves only late, but they are the program. */
static gboolean is_input(const EspShape *shape) {
  return shape->role == ESP_ROLE_TERMINAL && shape->tag.kind == ESP_TAG_TOKEN;
}

const EspFigure *esp_worksheet(EspArena *arena, const EspFigure *figure, guint32 first_step, guint32 step) {
  EspFigure *sheet = esp_figure_new(arena, NULL);
  gboolean used[ESP_N_ROLES] = {0};
  ESP_EACH (shape, &figure->shapes) {
    gboolean shown = esp_figure_look(figure, shape, step, NULL) != ESP_LOOK_HIDDEN;
    gboolean given = esp_figure_look(figure, shape, first_step, NULL) != ESP_LOOK_HIDDEN || (shown && is_input(shape));
    if (given || (shown && is_place_to_write(shape->role))) {
      EspShape kept = *shape;
      kept.cues = ESP_NONE; /* a red or a pale shape would give something away */
      kept.text = given ? shape->text : NULL;
      used[shape->role] = TRUE;
      esp_vec_push(arena, &sheet->shapes, kept);
    }
  }
  ESP_EACH (key, &figure->legend)
    if (key->look == ESP_LOOK_NORMAL && used[key->role] && key->role != ESP_ROLE_GIVEN)
      esp_vec_push(arena, &sheet->legend, *key);
  sheet->bounds = figure->bounds;
  return sheet;
}
