/* The LL(1) table (Aho et al., section 4.4.3): a rule stands under each terminal that its body can start with and, if
 * the body can be empty, under each that can follow its head. Rules that no program can use are left out. */
#pragma once

#include "grammar/grammar.h"

typedef struct {
  EspSymbol terminal;
  guint32 rule, other_rule;
} EspLlConflict;

typedef struct {
  const EspGrammar *grammar;
  guint32 *cells; /* the first rule that asked for each, or ESP_NONE */
  ESP_VEC(EspLlConflict) conflicts;
} EspLlTable;

const EspLlTable *esp_ll_table_new(EspRun *run, const EspGrammar *grammar, GError **error);

static inline guint32 *esp_ll_cell(const EspLlTable *table, EspSymbol nonterminal, EspSymbol terminal) {
  return &table->cells[(gsize)(nonterminal - table->grammar->n_terminals) * table->grammar->n_terminals + terminal];
}
