/* FIRST and FOLLOW are each the closure of some seeds over a relation between nonterminals. Taking that relation's
 * strongly connected components in order (DeRemer and Pennello 1982, "Digraph") needs one set union per edge, where
 * iterating to a fixed point may need a round per symbol. */
#include "grammar/analysis.h"

#include "base/relation.h"

/* Which symbols derive a string of terminals or, without them, the empty string? Each rule counts the body symbols that
 * it still waits for (Knuth), so this is linear. */
static guint8 *find_deriving(EspArena *scratch, const EspGrammar *grammar, const EspRelation *uses,
                             gboolean terminals) {
  guint8 *derives = esp_arena_new0(scratch, guint8, grammar->symbols.n);
  guint32 *waiting = esp_arena_new0(scratch, guint32, grammar->rules.n);
  EspNumbers work = {0};

  for (EspSymbol terminal = 0; terminals && terminal < grammar->n_terminals; terminal++)
    esp_vec_push(scratch, &work, terminal);
  for (guint32 r = 0; r < grammar->rules.n; r++) {
    waiting[r] = grammar->rules.at[r].length;
    if (waiting[r] == 0)
      esp_vec_push(scratch, &work, grammar->rules.at[r].head);
  }
  while (work.n > 0) {
    EspSymbol symbol = esp_vec_pop(&work);
    if (derives[symbol])
      continue;
    derives[symbol] = TRUE;
    for (guint32 i = uses->first[symbol]; i < uses->first[symbol + 1]; i++)
      if (--waiting[uses->to[i]] == 0)
        esp_vec_push(scratch, &work, grammar->rules.at[uses->to[i]].head);
  }
  return derives;
}

static guint8 *find_reachable(EspArena *scratch, const EspGrammar *grammar, gboolean only_productive) {
  guint8 *reached = esp_arena_new0(scratch, guint8, grammar->symbols.n);
  EspNumbers work = {0};
  esp_vec_push(scratch, &work, grammar->start);
  while (work.n > 0) {
    EspSymbol symbol = esp_vec_pop(&work);
    if (reached[symbol])
      continue;
    reached[symbol] = TRUE;
    ESP_EACH (r, &esp_symbol(grammar, symbol)->rules) {
      const EspRule *rule = &grammar->rules.at[*r];
      for (guint32 i = 0; i < rule->length && (rule->productive || !only_productive); i++)
        esp_vec_push(scratch, &work, rule->body[i]);
    }
  }
  return reached;
}

static void find_useful(EspArena *scratch, EspGrammar *grammar) {
  EspPairs pairs = {0};
  for (EspItem item = 0; item < grammar->item_next.n; item++)
    if (grammar->item_next.at[item] != ESP_NONE)
      esp_vec_push(scratch, &pairs, (EspPair){grammar->item_next.at[item], grammar->item_rule.at[item]});
  EspRelation uses = esp_relation_new(scratch, grammar->symbols.n, &pairs);
  const guint8 *nullable = find_deriving(scratch, grammar, &uses, FALSE),
               *productive = find_deriving(scratch, grammar, &uses, TRUE);

  ESP_EACH (rule, &grammar->rules) {
    rule->productive = TRUE;
    for (guint32 i = 0; i < rule->length; i++)
      rule->productive &= productive[rule->body[i]];
  }
  const guint8 *reachable = find_reachable(scratch, grammar, FALSE), *usable = find_reachable(scratch, grammar, TRUE);
  ESP_EACH (rule, &grammar->rules)
    rule->usable = rule->productive && usable[rule->head];
  for (EspSymbol symbol = 0; symbol < grammar->symbols.n; symbol++) {
    grammar->symbols.at[symbol].nullable = nullable[symbol];
    grammar->symbols.at[symbol].productive = productive[symbol];
    grammar->symbols.at[symbol].reachable = reachable[symbol];
  }
}

/* Adds to each symbol's set the sets of all that it is related to. Returns the relation's components. */
static EspComponents close_sets(EspArena *scratch, const EspGrammar *grammar, const EspPairs *pairs, EspBits **sets) {
  gsize n_words = esp_bits_words(grammar->n_terminals);
  EspRelation relation = esp_relation_new(scratch, grammar->symbols.n, pairs);
  EspComponents components = esp_relation_components(scratch, &relation);

  for (guint32 c = 0; c < components.n && sets != NULL; c++) {
    const guint32 *members = components.members.to + components.members.first[c];
    guint32 n = components.members.first[c + 1] - components.members.first[c];
    for (guint32 m = 0; m < n; m++)
      for (guint32 i = relation.first[members[m]]; i < relation.first[members[m] + 1]; i++)
        esp_bits_unite(sets[members[0]], sets[relation.to[i]], n_words);
    for (guint32 m = 1; m < n; m++)
      esp_bits_unite(sets[members[m]], sets[members[0]], n_words);
  }
  return components;
}

static void find_first(EspArena *scratch, EspGrammar *grammar, EspBits **first) {
  EspPairs starts_with = {0}, derives_alone = {0};
  ESP_EACH (rule, &grammar->rules) {
    guint32 n_solid = 0;
    for (guint32 i = 0; i < rule->length; i++) {
      if (n_solid == 0 && esp_is_terminal(grammar, rule->body[i]))
        esp_bits_add(first[rule->head], rule->body[i]);
      else if (n_solid == 0)
        esp_vec_push(scratch, &starts_with, (EspPair){rule->head, rule->body[i]});
      n_solid += !esp_symbol(grammar, rule->body[i])->nullable;
    }
    for (guint32 i = 0; i < rule->length; i++)
      if (n_solid == (esp_symbol(grammar, rule->body[i])->nullable ? 0 : 1))
        esp_vec_push(scratch, &derives_alone, (EspPair){rule->head, rule->body[i]});
  }
  EspComponents left = close_sets(scratch, grammar, &starts_with, first),
                alone = close_sets(scratch, grammar, &derives_alone, NULL);
  for (EspSymbol symbol = grammar->n_terminals; symbol < grammar->symbols.n; symbol++) {
    grammar->symbols.at[symbol].left_recursive = left.cyclic[left.of[symbol]];
    grammar->symbols.at[symbol].cyclic = alone.cyclic[alone.of[symbol]];
  }
}

static void find_follow(EspArena *scratch, const EspGrammar *grammar, EspBits **follow) {
  gsize n_words = esp_bits_words(grammar->n_terminals);
  EspBits *after = esp_arena_new0(scratch, EspBits, n_words); /* FIRST of the rest of the body */
  EspPairs ends = {0};

  esp_bits_add(follow[grammar->start], ESP_END);
  ESP_EACH (rule, &grammar->rules) {
    gboolean at_end = TRUE;
    memset(after, 0, n_words * sizeof *after);
    for (guint32 i = rule->length; i-- > 0;) {
      const EspSymbolInfo *info = esp_symbol(grammar, rule->body[i]);
      gboolean terminal = esp_is_terminal(grammar, rule->body[i]);
      if (!terminal)
        esp_bits_unite(follow[rule->body[i]], after, n_words);
      if (!terminal && at_end)
        esp_vec_push(scratch, &ends, (EspPair){rule->body[i], rule->head});
      if (!info->nullable)
        memset(after, 0, n_words * sizeof *after);
      at_end &= info->nullable;
      if (terminal)
        esp_bits_add(after, rule->body[i]);
      else
        esp_bits_unite(after, info->first, n_words);
    }
  }
  close_sets(scratch, grammar, &ends, follow);
}

gboolean esp_grammar_analyse(EspRun *run, EspGrammar *grammar, GError **error) {
  g_autoptr(EspArena) scratch = esp_run_scratch(run);
  gsize n_words = esp_bits_words(grammar->n_terminals);
  if (!esp_run_afford(run, 2 * sizeof(EspBits) * n_words * (grammar->symbols.n - grammar->n_terminals), error))
    return FALSE;

  EspBits **first = esp_arena_new0(scratch, EspBits *, grammar->symbols.n),
          **follow = esp_arena_new0(scratch, EspBits *, grammar->symbols.n);
  for (EspSymbol symbol = grammar->n_terminals; symbol < grammar->symbols.n; symbol++) {
    first[symbol] = grammar->symbols.at[symbol].first = esp_arena_new0(run->arena, EspBits, n_words);
    follow[symbol] = grammar->symbols.at[symbol].follow = esp_arena_new0(run->arena, EspBits, n_words);
  }
  find_useful(scratch, grammar);
  find_first(scratch, grammar, first);
  find_follow(scratch, grammar, follow);
  return TRUE;
}
