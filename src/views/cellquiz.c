/* What goes in this CYK cell? It is asked before the cell's first move, and any symbol that ends up there is right. */
#include "views/filling.h"
#include "views/quiz.h"

enum { MOST_MEMBERS = 4, MOST_LISTED = 8 };

static gboolean same_cell(const EspMove *a, const EspMove *b) { return a->first == b->first && a->end == b->end; }

static void ask(const EspShow *show, guint32 step, EspArena *arena, EspQuestion *question) {
  const EspFilling *filling = show->data;
  const EspGrammar *grammar = filling->cyk.table->grammar;
  if (step >= filling->moves.n || (step > 0 && same_cell(&filling->moves.at[step], &filling->moves.at[step - 1])))
    return;
  const EspMove *move = &filling->moves.at[step];
  guint32 n = grammar->symbols.n - grammar->n_terminals;
  question->prompt = esp_arena_printf(arena, _("What goes in the cell for %s? Name any one symbol."),
                                      esp_word_stretch(show, arena, move->first, move->end));
  question->subject = esp_phrase_tag(ESP_NONE, move->first, move->end);
  /* Of many symbols, some members and some others; which others changes from cell to cell. */
  for (int round = 0; round < 2; round++)
    for (guint32 i = 0; i < n; i++) {
      EspSymbol symbol = grammar->n_terminals + (step + i) % n;
      if (esp_stretches_has(filling->cyk.table, symbol, move->first, move->end) == (round == 0) || n < ESP_MOST_GUESSES)
        esp_question_offer(arena, question, round == 0 ? MOST_MEMBERS : ESP_MOST_GUESSES - 1,
                           esp_phrase_tag(symbol, move->first, move->end), esp_symbol(grammar, symbol)->title);
    }
  esp_question_sort(question);
  esp_question_offer(arena, question, ESP_MOST_GUESSES, (EspTag){0}, _("Nothing"));
}

/* Names the rule whose body gets furthest, and the symbol at which it fails. */
static EspRuling refute(const EspShow *show, EspTag cell, EspArena *arena) {
  const EspStretches *table = ((const EspFilling *)show->data)->cyk.table;
  const EspGrammar *grammar = table->grammar;
  const char *head = esp_symbol(grammar, cell.c)->title, *stretch = esp_word_stretch(show, arena, cell.a, cell.b);
  guint32 best = ESP_NONE, dot = 0, place = cell.a;
  ESP_EACH (r, &esp_symbol(grammar, cell.c)->rules) {
    const EspRule *rule = &grammar->rules.at[*r];
    const EspBits *prefixes = esp_stretches_prefixes(arena, table, grammar, rule, cell.a, cell.b);
    for (guint32 d = 0; d < rule->length && rule->length > 1; d++)
      ESP_EACH_BIT (k, prefixes + (gsize)d * table->n_words, cell.a, cell.b)
        if (best == ESP_NONE || d > dot || (d == dot && k > place)) {
          best = *r;
          dot = d;
          place = k;
        }
  }
  if (cell.b == cell.a + 1 && ((const EspFilling *)show->data)->cyk.form != NULL)
    return esp_wrong(arena, _("No rule of %s has %s as its body."), head, stretch);
  if (best == ESP_NONE && ((const EspFilling *)show->data)->cyk.form != NULL)
    return esp_wrong(arena, _("%s has no rule that joins two symbols, so it cannot derive %s."), head, stretch);
  if (best == ESP_NONE)
    return esp_wrong(arena, _("No rule of %s has two symbols or more, and none derives %s from one."), head, stretch);
  const EspRule *rule = &grammar->rules.at[best];
  return esp_wrong(arena,
                   dot + 1 == rule->length
                       ? _("No rule of %s fits %s. For %s, %s would have to derive %s.")
                       : _("No rule of %s fits %s. For %s, %s would have to derive a first part of %s."),
                   head, stretch, esp_word_plain_rule(show, arena, grammar, best),
                   esp_symbol(grammar, rule->body[dot])->title, esp_word_stretch(show, arena, place, cell.b));
}

static EspRuling judge(const EspShow *show, guint32 step, EspTag answer, EspArena *arena) {
  const EspFilling *filling = show->data;
  const EspStretches *table = filling->cyk.table;
  const EspGrammar *grammar = table->grammar;
  const EspMove *move = &filling->moves.at[step];
  const char *stretch = esp_word_stretch(show, arena, move->first, move->end);
  g_autoptr(GString) members = g_string_new(NULL);
  guint32 n = 0;
  for (EspSymbol symbol = grammar->n_terminals; symbol < grammar->symbols.n; symbol++)
    if (esp_stretches_has(table, symbol, move->first, move->end))
      esp_list_add(members, n++, MOST_LISTED, esp_symbol(grammar, symbol)->title);
  if (answer.kind == ESP_TAG_NONE && n > 0)
    return esp_wrong(arena, _("The cell is not empty: the body of some rule fits %s."), stretch);
  if (answer.kind != ESP_TAG_NONE && !esp_stretches_has(table, answer.c, move->first, move->end))
    return refute(show, answer, arena);
  EspRuling ruling = n == 0 ? esp_right(arena, _("No rule’s body fits %s."), stretch)
                            : esp_right(arena, _("The cell for %s holds %s."), stretch, members->str);
  for (ruling.step = step; ruling.step < filling->moves.n && same_cell(move, &filling->moves.at[ruling.step]);)
    ruling.step++;
  return ruling;
}

const EspQuiz esp_cell_quiz = {ask, judge};
