/* What a figure shows before its first step is the question, and what its steps reveal is the answer. A worksheet keeps
 * the first and, of the second, only the places to write in. */
#include "export/press.h"

static gboolean is_place_to_write(EspRole role) {
  return role == ESP_ROLE_PANEL || role == ESP_ROLE_CELL || role == ESP_ROLE_STATE || role == ESP_ROLE_PHRASE ||
         role == ESP_ROLE_PACKED;
}

/* A tree may come to its leaves only late, but they are the program. */
static gboolean is_input(const EspShape *shape) {
  return shape->role == ESP_ROLE_TERMINAL && shape->tag.kind == ESP_TAG_TOKEN;
}

static gboolean has_one_of(const EspShape *shape, GHashTable *words) {
  return shape->text != NULL && esp_names_get(words, shape->text) != ESP_NONE;
}

/* Whether the scene has both some of the question and an answer. */
static gboolean is_exercise(const EspFigure *figure, GHashTable *words) {
  gboolean asks = FALSE, answers = FALSE;
  ESP_EACH (shape, &figure->shapes) {
    gboolean revealed = esp_figure_look(figure, shape, 0, NULL) == ESP_LOOK_HIDDEN;
    asks |= !revealed && has_one_of(shape, words);
    answers |= revealed;
  }
  return asks && answers;
}

const EspFigure *esp_worksheet(EspArena *arena, EspShow *show, guint32 step, GError **error) {
  const EspFigure *opening = esp_show_figure(show, 0, error);
  const EspFigure *figure = opening != NULL ? esp_show_figure(show, step, error) : NULL;
  if (figure == NULL)
    return NULL;
  /* A later scene is itself revealed by a step, so of its words only those that the show opens with are given. */
  GHashTable *words = esp_names_new(arena);
  ESP_EACH (shape, &opening->shapes)
    if (shape->text != NULL && esp_figure_look(opening, shape, 0, NULL) != ESP_LOOK_HIDDEN)
      esp_names_set(words, shape->text, 0);
  figure = is_exercise(figure, words) ? figure : opening;

  EspFigure *sheet = esp_figure_new(arena, NULL);
  gboolean used[ESP_N_ROLES] = {0};
  ESP_EACH (shape, &figure->shapes) {
    gboolean shown = esp_figure_look(figure, shape, step, NULL) != ESP_LOOK_HIDDEN;
    gboolean known = figure == opening || has_one_of(shape, words);
    gboolean given =
        (known && esp_figure_look(figure, shape, 0, NULL) != ESP_LOOK_HIDDEN) || (shown && is_input(shape));
    if (given || (shown && is_place_to_write(shape->role))) {
      EspShape kept = *shape;
      kept.cues = ESP_NONE; /* a red or a pale shape would give something away, and so would a packed one */
      kept.role = shape->role == ESP_ROLE_PACKED ? ESP_ROLE_PHRASE : shape->role;
      kept.text = given ? shape->text : NULL;
      used[kept.role] = TRUE;
      esp_vec_push(arena, &sheet->shapes, kept);
    }
  }
  /* The keys with the role of a given attribute are those that explain the looks. */
  ESP_EACH (key, &figure->legend)
    if (key->look == ESP_LOOK_NORMAL && used[key->role] && key->role != ESP_ROLE_GIVEN)
      esp_vec_push(arena, &sheet->legend, *key);
  sheet->bounds = figure->bounds;
  return sheet;
}
