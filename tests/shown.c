#include "shown.h"

#include "figure/theme.h"
#include "views/explain.h"

Shown show_text(const char *grammar, const char *program, const char *view, const char *setting, EspEngine engine) {
  Shown shown = {esp_test_workspace(grammar, program, ESP_DEFAULT_OPTIONS)};
  g_autoptr(GError) error = NULL;
  g_autoptr(GHashTable) settings = g_hash_table_new(g_str_hash, g_str_equal);
  g_auto(GStrv) words = g_strsplit_set(setting != NULL ? setting : "", "=&", -1);
  for (char **pair = words; *pair != NULL; pair += 2)
    g_hash_table_insert(settings, pair[0], pair[1]);
  shown.show = esp_show_new(shown.workspace, esp_view_find(view, NULL), settings, engine, &error);
  if (shown.show != NULL)
    esp_assert_ok(&shown.figure, esp_show_figure, shown.show, shown.show->n_steps);
  else if (!g_error_matches(error, ESP_ERROR, ESP_ERROR_LIMIT))
    g_assert_error(error, ESP_ERROR, ESP_ERROR_INAPPLICABLE);
  return shown;
}

Shown show_example(const char *name, const char *program, const char *view, const char *setting, EspEngine engine) {
  g_autofree char *path = g_build_filename("../examples", name, NULL);
  g_autofree char *grammar = esp_test_read(path);
  return show_text(grammar, program, view, setting, engine);
}

EspFrame frame_at(const Shown *shown, guint32 step) { return esp_show_frame(shown->show, step, shown->show->arena); }

guint count_looks(const Shown *shown, guint32 step, EspRole role, EspLook look) {
  guint n = 0;
  ESP_EACH (shape, &shown->figure->shapes)
    n += shape->role == role && esp_figure_look(shown->figure, shape, step, NULL) == look;
  return n;
}

char *strip_text(const Shown *shown, guint32 step, int strip) {
  EspFrame frame = frame_at(shown, step);
  GString *text = g_string_new(NULL);
  ESP_EACH (chip, &frame.strips[strip].chips)
    g_string_append_printf(text, "%s%s", text->len > 0 ? " " : "", chip->text);
  return esp_arena_take(shown->show->arena, text);
}

gboolean is_instance_box(const EspShape *shape) {
  return shape->role >= ESP_ROLE_INHERITED && shape->role <= ESP_ROLE_GIVEN;
}

void check_geometry(const EspFigure *figure, guint32 step) {
  double last_leaf = -G_MAXDOUBLE;
  ESP_EACH (shape, &figure->shapes) {
    if (esp_figure_look(figure, shape, step, NULL) == ESP_LOOK_HIDDEN)
      continue;
    if (shape->role == ESP_ROLE_TERMINAL && shape->tag.kind == ESP_TAG_TOKEN) {
      g_assert_true(esp_rect_centre(shape->box).x > last_leaf || shape->tag.a == 0); /* a second tree starts anew */
      last_leaf = esp_rect_centre(shape->box).x;
    }
    if (shape->text == NULL && shape->role != ESP_ROLE_ARROW)
      continue;
    ESP_EACH (other, &figure->shapes) {
      gboolean same = shape == other || (shape->tag.kind != ESP_TAG_NONE && esp_tag_equal(shape->tag, other->tag));
      if (!esp_rects_meet(shape->box, other->box) || esp_figure_look(figure, other, step, NULL) == ESP_LOOK_HIDDEN)
        continue;
      if (!same && shape->text != NULL && other->text != NULL &&
          esp_rects_meet(esp_rect_grow(shape->box, -1), esp_rect_grow(other->box, -1)))
        g_test_fail_printf("“%s” overlaps “%s”", shape->text, other->text);
      for (int i = 0; i <= 40 && shape->role == ESP_ROLE_ARROW && is_instance_box(other); i++) {
        EspPoint point = esp_path_point(shape, i / 40.0);
        g_assert_false(esp_rects_meet(esp_rect_grow(other->box, -1), (EspRect){point.x, point.y}));
      }
    }
  }
}

void check_words(const Shown *shown) {
  EspResults results = esp_show_results(shown->show);
  g_auto(GStrv) lines = g_strsplit(shown->show->pseudocode != NULL ? shown->show->pseudocode : "", "\n", -1);
  for (guint32 step = 0; step <= shown->show->n_steps; step++) {
    EspFrame frame = frame_at(shown, step);
    g_assert_true(frame.caption != NULL && *frame.caption != '\0' && g_utf8_validate(frame.caption, -1, NULL));
    g_assert_true(frame.line == ESP_NONE || frame.line < g_strv_length(lines));
  }
  ESP_EACH (shape, &shown->figure->shapes) {
    if (shape->tag.kind == ESP_TAG_NONE || shape->tag.kind >= ESP_TAG_STEP)
      continue;
    g_assert_true(esp_subject_exists(&results, shape->tag));
    EspRows rows = esp_explain(shown->show->arena, &results, shown->figure, shape->tag);
    g_assert_cmpuint(rows.n, >, shape->tag.kind != ESP_TAG_RULE);
    ESP_EACH (row, &rows)
      g_assert_true(row->link.kind == ESP_TAG_NONE || row->link.kind >= ESP_TAG_STEP ||
                    esp_subject_exists(&results, row->link));
  }
}

void check_show(const Shown *shown) {
  enum { MOST_SCENES = 24 };
  EspShow *show = shown->show;
  check_words(shown);
  for (guint32 scene = 1; scene < show->scenes.n; scene += show->scenes.n / MOST_SCENES + 1) {
    const EspFigure *figure;
    esp_assert_ok(&figure, esp_show_figure, show, show->scenes.at[scene].first_step - 1);
    check_geometry(figure, show->scenes.at[scene].first_step - 1);
  }
  check_geometry(shown->figure, show->n_steps);
}

guint count_steps(const Shown *shown, const char *kind) {
  guint n = 0;
  for (guint32 step = 1; step <= shown->show->n_steps; step++)
    n += g_str_equal(frame_at(shown, step).kind, kind);
  return n;
}

guint32 first_step(const Shown *shown, const char *kind) {
  for (guint32 step = 1; step <= shown->show->n_steps; step++)
    if (g_str_equal(frame_at(shown, step).kind, kind))
      return step;
  return 0;
}

const EspShape *find_shape(const Shown *shown, const char *text) {
  ESP_EACH (shape, &shown->figure->shapes)
    if (g_strcmp0(shape->text, text) == 0)
      return shape;
  return NULL;
}
