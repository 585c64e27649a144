#include "parse/ll.h"

static gboolean predicts(const EspGrammar *grammar, const EspRule *rule, EspSymbol terminal) {
  for (guint32 i = 0; i < rule->length; i++) {
    const EspSymbolInfo *symbol = esp_symbol(grammar, rule->body[i]);
    if (esp_is_terminal(grammar, rule->body[i]))
      return rule->body[i] == terminal;
    if (esp_bits_has(symbol->first, terminal) || !symbol->nullable)
      return esp_bits_has(symbol->first, terminal);
  }
  return esp_bits_has(esp_symbol(grammar, rule->head)->follow, terminal);
}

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
      if (!predicts(grammar, rule, terminal))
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
