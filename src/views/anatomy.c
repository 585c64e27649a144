#include "expr/format.h"
#include "expr/map.h"
#include "views/explain.h"

enum { LONGEST_CELL = 400, LONGEST_TEXT = 20000, SHORT = 24 };

typedef struct {
  EspValue value;
  const char *prefix, *indent;
} Twig;

void esp_explain_more(EspArena *arena, gsize n_more, EspRows *rows) {
  if (n_more > 0)
    esp_vec_push(
        arena, rows,
        (EspRow){ESP_ROW_TEXT, esp_arena_printf(arena, ngettext("… and %zu more", "… and %zu more", n_more), n_more)});
}

static void add_table(EspArena *arena, const EspMap *map, EspRows *rows) {
  gsize n = esp_map_size(map), n_shown = MIN(n, ESP_MOST_ROWS - MIN(rows->n, ESP_MOST_ROWS));
  for (gsize i = 0; i < n_shown; i++) {
    const EspMap *entry = esp_map_nth(map, i);
    esp_vec_push(arena, rows,
                 (EspRow){ESP_ROW_CODE, esp_value_brief(arena, entry->key, LONGEST_CELL),
                          esp_value_brief(arena, entry->value, LONGEST_CELL)});
  }
  if (n == 0)
    esp_vec_push(arena, rows, (EspRow){ESP_ROW_TEXT, _("empty")});
  esp_explain_more(arena, n - n_shown, rows);
}

static gboolean is_scopes(EspValue value) {
  gsize n = value.kind == ESP_VALUE_LIST ? esp_value_n_parts(value) : 0;
  for (gsize i = 0; i < n; i++)
    if (esp_value_part(value, i).kind != ESP_VALUE_MAP)
      return FALSE;
  return n > 0;
}

static gboolean has_twigs(EspArena *arena, EspValue value) {
  if (value.kind == ESP_VALUE_LIST)
    return g_str_has_suffix(esp_value_brief(arena, value, SHORT), "…");
  return value.kind == ESP_VALUE_TERM && esp_value_n_parts(value) > 0;
}

static void add_tree(EspArena *arena, EspValue value, EspRows *rows) {
  ESP_VEC(Twig) pending = {0};
  gsize n_left_out = 0;
  esp_vec_push(arena, &pending, (Twig){value, "", ""});
  for (guint32 n_rows = 0; pending.n > 0 && n_rows < ESP_MOST_ROWS; n_rows++) {
    Twig twig = esp_vec_pop(&pending);
    gsize n = has_twigs(arena, twig.value) ? esp_value_n_parts(twig.value) : 0;
    const char *text = n == 0 ? esp_value_brief(arena, twig.value, n_rows == 0 ? LONGEST_TEXT : LONGEST_CELL)
                       : twig.value.kind == ESP_VALUE_TERM ? twig.value.term->name
                                                           : "[ ]";
    esp_vec_push(arena, rows, (EspRow){ESP_ROW_CODE, esp_arena_printf(arena, "%s%s", twig.prefix, text)});
    n_left_out += n - MIN(n, ESP_MOST_ROWS);
    for (gsize i = MIN(n, ESP_MOST_ROWS); i-- > 0;)
      esp_vec_push(arena, &pending,
                   (Twig){esp_value_part(twig.value, i),
                          esp_arena_printf(arena, "%s%s", twig.indent, i + 1 == n ? "└ " : "├ "),
                          esp_arena_printf(arena, "%s%s", twig.indent, i + 1 == n ? "  " : "│ ")});
  }
  esp_explain_more(arena, n_left_out + pending.n, rows);
}

void esp_explain_value(EspArena *arena, EspValue value, EspRows *rows) {
  if (value.kind == ESP_VALUE_MAP) {
    add_table(arena, value.map, rows);
  } else if (is_scopes(value)) {
    gsize n = esp_value_n_parts(value), depth = 0;
    for (; depth < n && rows->n < ESP_MOST_ROWS; depth++) {
      esp_vec_push(arena, rows, (EspRow){ESP_ROW_HEADING, esp_arena_printf(arena, _("Depth %zu"), depth)});
      add_table(arena, esp_value_part(value, depth).map, rows);
    }
    esp_explain_more(arena, n - depth, rows);
  } else {
    add_tree(arena, value, rows);
  }
}
