/* A table's conflicts, a step and a scene for each: its example, with the two trees if it is ambiguous. */
#include "base/text.h"
#include "figure/grid.h"
#include "views/tableau.h"
#include "views/twins.h"

enum { GAP = 16, LONGEST = 100 };

gboolean esp_clashes_prepare(EspShow *show, GError **error) {
  const EspTableau *tableau = show->data;
  show->n_steps = MAX(tableau->examples.n, 1);
  for (guint32 step = 2; step <= show->n_steps; step++)
    esp_vec_push(show->arena, &show->scenes, (EspScene){step});
  if (tableau->table->conflicts.n > tableau->examples.n)
    esp_show_notice(show, _("Of %u conflicts, the first %u are shown."), tableau->table->conflicts.n,
                    tableau->examples.n);
  return TRUE;
}

gboolean esp_clashes_draw(EspShow *show, guint32 scene, EspFigure *figure, GError **error) {
  const EspTableau *tableau = show->data;
  const EspTable *table = tableau->table;
  if (tableau->examples.n == 0) {
    esp_figure_add_text(figure, ESP_ROLE_PROSE, (EspPoint){0}, esp_word_table(figure->arena, table), (EspTag){0});
    return TRUE;
  }
  const EspExample *example = &tableau->examples.at[scene];
  const EspConflict *conflict = &table->conflicts.at[scene];
  EspTwin twins[] = {{_("One tree"), example->trees[0]}, {_("Another"), example->trees[1]}};
  if (example->trees[0] != NULL) {
    esp_twins_compare(figure->arena, twins);
    if (!esp_twins_draw(show, twins, figure, error))
      return FALSE;
    ESP_EACH (shape, &figure->shapes) /* they are not of the user's program */
      shape->tag = (EspTag){0};
  }
  guint32 first = figure->shapes.n;
  EspGrid grid = {figure};
  esp_grid_line(&grid, ESP_ROLE_VALUE,
                esp_arena_printf(figure->arena, _("Conflict %u of %u"), scene + 1, table->conflicts.n), (EspTag){0});
  esp_grid_add(&grid, ESP_ROLE_LINK, esp_conflict_kind(table, conflict),
               esp_cell_tag(table, conflict->row, conflict->terminal), .loose = TRUE);
  if (example->tokens != NULL) {
    esp_grid_line(&grid, ESP_ROLE_TOKEN,
                  example->tokens->list.n > 0 ? esp_shorten_text(figure->arena, example->tokens->source->text, LONGEST)
                                              : esp_show_empty(show),
                  (EspTag){0});
    esp_grid_add(&grid, ESP_ROLE_LINK, _("Parse it"), {ESP_TAG_ACTION, ESP_TABLEAU_TRY, scene}, .loose = TRUE);
  }
  if (example->trees[0] == NULL)
    esp_grid_line(&grid, ESP_ROLE_NOTE,
                  _("No program was found whose trees part here. A stronger table may have no conflict."), (EspTag){0});
  double height = esp_grid_draw(&grid, (EspPoint){0});
  esp_figure_move(figure, first, (EspPoint){0, -height - GAP});
  return TRUE;
}

void esp_clashes_frame(const EspShow *show, guint32 step, EspArena *arena, EspFrame *frame) {
  const EspTableau *tableau = show->data;
  frame->kind = step == 0 ? frame->kind : tableau->examples.n > 0 ? "conflict" : "result";
  frame->caption = esp_word_table(arena, tableau->table);
  if (step == 0 || tableau->examples.n == 0)
    return;
  const EspConflict *conflict = &tableau->table->conflicts.at[step - 1];
  frame->subject = esp_cell_tag(tableau->table, conflict->row, conflict->terminal);
  frame->caption = esp_arena_printf(arena, "%s. %s.", esp_word_conflict(arena, tableau->table, conflict),
                                    esp_word_example(arena, &tableau->examples.at[step - 1]));
}
