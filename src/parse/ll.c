#include "parse/ll.h"

const EspLlTable *esp_ll_table_new(EspRun *run, const EspGrammar *grammar, GError **error) {
  gsize n_cells = (gsize)(grammar->symbols.n - grammar->n_terminals) * grammar->n_terminals;
  if (!esp_run_afford(run, n_cells * sizeof(guint32), error))
    return NULL;
  EspLlTable *table = esp_arena_new0(run->arena, EspLlTable, 1);
  *table = (EspLlTable){grammar, esp_arena_nones(run->arena, n_cells)};
  for (guint32 r = 0; r < grammar->rules.n; r++) {
    const EspRule *rule = &grammar->rules.at[r];
    for (EspSymbol terminal = 0; terminal < grammar->n_terminals && rule->usable; terminal++) {
      guint32 *cell = esp_ll_cell(table, rule->head, terminal);
      if (!esp_item_admits(grammar, rule->first_item, terminal))
        continue;
      if (*cell != ESP_NONE)
        esp_vec_push(run->arena, &table->conflicts, (EspLlConflict){terminal, *cell, r});
      else
        *cell = r;
    }
    if (!esp_run_spend(run, grammar->n_terminals, error))
      return NULL;
  }
  return table;
}
