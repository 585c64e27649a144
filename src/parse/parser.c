#include "parse/parser.h"

#include "parse/cyk.h"
#include "parse/unger.h"

static gboolean parse_by_earley(EspRun *run, EspParse *parse, EspParseOptions options, GError **error) {
  g_autoptr(EspArena) scratch = esp_run_scratch(run);
  EspEarleyOptions earley = {.look_ahead = options.chart ? 0 : ESP_NONE, .leo = !options.chart};
  const EspChart *chart = esp_earley(run, options.chart ? run->arena : scratch, parse->grammar, parse->tokens, earley,
                                     parse->forest, error);
  if (chart == NULL)
    return FALSE;
  parse->accepted = chart->accepted && esp_chart_last_set(chart) == parse->tokens->list.n;
  parse->earley = options.chart ? chart : NULL;
  return TRUE;
}

static gboolean take_table(EspRun *run, EspParse *parse, const EspStretches *table, GError **error) {
  parse->accepted = table->n > 0 ? esp_stretches_has(table, parse->grammar->start, 0, table->n)
                                 : esp_symbol(parse->grammar, parse->grammar->start)->nullable;
  return !parse->accepted || parse->forest == NULL ||
         (parse->forest->root = esp_forest_rebuild(run, parse->forest, table, parse->grammar->start, 0, error)) !=
             ESP_NONE;
}

static gboolean fill_table(EspRun *run, EspParse *parse, EspParseOptions options, gboolean (*fill)(EspCyk *, GError **),
                           GError **error) {
  const EspNormalForm *form = esp_normal_form(run, parse->grammar, error);
  EspCyk cyk;
  if (form == NULL || !esp_cyk_init(&cyk, run, form, parse->grammar, parse->tokens, error) || !fill(&cyk, error))
    return FALSE;
  parse->stretches = options.chart ? cyk.table : NULL;
  return take_table(run, parse, cyk.table, error);
}

static gboolean parse_by_cyk(EspRun *run, EspParse *parse, EspParseOptions options, GError **error) {
  return fill_table(run, parse, options, esp_cyk_by_rows, error);
}

static gboolean parse_by_valiant(EspRun *run, EspParse *parse, EspParseOptions options, GError **error) {
  return fill_table(run, parse, options, esp_valiant, error);
}

static gboolean parse_by_unger(EspRun *run, EspParse *parse, EspParseOptions options, GError **error) {
  const EspUnger *unger = esp_unger(run, parse->grammar, parse->tokens, (EspUngerOptions){TRUE, TRUE}, error);
  return unger != NULL && (!unger->accepted || take_table(run, parse, unger->table, error));
}

const EspParser esp_parsers[] = {
    {"auto", N_("Automatic"), parse_by_earley},
    {"earley", N_("Earley"), parse_by_earley},
    {"cyk", N_("CYK"), parse_by_cyk},
    {"unger", N_("Unger"), parse_by_unger},
    {"valiant", N_("Valiant"), parse_by_valiant},
    {0},
};

const EspParse *esp_parse(EspRun *run, const EspParser *parser, const EspGrammar *grammar, const EspTokens *tokens,
                          EspParseOptions options, GError **error) {
  EspParse *parse = esp_arena_new0(run->arena, EspParse, 1);
  *parse = (EspParse){grammar, tokens};
  if (!options.recognize) {
    parse->forest = esp_arena_new0(run->arena, EspForest, 1);
    *parse->forest = (EspForest){grammar, tokens};
  }
  if (!parser->parse(run, parse, options, error))
    return NULL;
  parse->accepted &= !tokens->stuck;
  if (parse->accepted)
    return parse;

  parse->forest = NULL;
  if (!esp_parse_explain_rejection(run, parse, error))
    return NULL;
  esp_error(run, parse->rejection.span, "%s", parse->rejection.message);
  return parse;
}
