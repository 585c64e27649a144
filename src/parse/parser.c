#include "parse/parser.h"

#include "parse/cyk.h"
#include "parse/glr.h"
#include "parse/unger.h"

enum { MOST_CELLS_UNASKED = 16000000 };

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

static const EspTable *use_table(EspRun *run, EspParse *parse, EspParseOptions options, EspTableKind kind,
                                 GError **error) {
  const EspTable *table = esp_tables_get(run, options.tables, parse->grammar, kind, error);
  parse->table = table != NULL && table->settlements.n > 0 ? table : NULL;
  return table;
}

static gboolean parse_by_glr(EspRun *run, EspParse *parse, EspParseOptions options, GError **error) {
  g_autoptr(EspArena) scratch = esp_run_scratch(run);
  const EspTable *table = use_table(run, parse, options, ESP_LALR, error);
  const EspGss *gss = table != NULL ? esp_glr(run, scratch, table, parse->tokens, parse->forest, error) : NULL;
  parse->accepted = gss != NULL && gss->accepting != ESP_NONE;
  return gss != NULL;
}

static gboolean parse_by_table(EspRun *run, EspParse *parse, EspParseOptions options, EspTableKind kind,
                               GError **error) {
  EspDrive drive = {use_table(run, parse, options, kind, error), parse->tokens, parse->forest};
  if (drive.table == NULL)
    return FALSE;
  guint32 n = drive.table->conflicts.n;
  if (n > 0)
    return esp_fail(error, ESP_ERROR_INAPPLICABLE,
                    ngettext("The %s table has %u conflict. %s. “table --kind %s --explain” shows a program for it, "
                             "and the parser “glr” takes any grammar",
                             "The %s table has %u conflicts. %s. “table --kind %s --explain” shows a program for each, "
                             "and the parser “glr” takes any grammar",
                             n),
                    esp_table_names[kind].title, n,
                    esp_word_conflict(run->arena, drive.table, drive.table->conflicts.at), esp_table_names[kind].id);
  gboolean finished = esp_drive(run, &drive, error);
  parse->accepted = drive.accepted;
  return finished;
}

#define BY_TABLE(name, kind)                                                                                           \
  static gboolean name(EspRun *run, EspParse *parse, EspParseOptions options, GError **error) {                        \
    return parse_by_table(run, parse, options, kind, error);                                                           \
  }
BY_TABLE(parse_by_ll1, ESP_LL1)
BY_TABLE(parse_by_lr0, ESP_LR0)
BY_TABLE(parse_by_slr, ESP_SLR)
BY_TABLE(parse_by_lalr, ESP_LALR)
BY_TABLE(parse_by_lr1, ESP_LR1)

/* Only Earley has a chart to give, and it needs no table, which for some grammars is huge. */
static gboolean parse_as_fits(EspRun *run, EspParse *parse, EspParseOptions options, GError **error) {
  const EspTable **table = &options.tables->of[ESP_LALR];
  if (*table == NULL && !options.chart && !parse->grammar->has_precedence)
    *table = esp_table_new(run, parse->grammar, ESP_LALR, MOST_CELLS_UNASKED, NULL);
  if (!parse->grammar->has_precedence && (options.chart || *table == NULL))
    return parse_by_earley(run, parse, options, error);
  return use_table(run, parse, options, ESP_LALR, error) != NULL &&
         ((*table)->conflicts.n == 0 ? parse_by_lalr : parse_by_glr)(run, parse, options, error);
}

const EspParser esp_parsers[] = {
    {"auto", N_("Automatic"), parse_as_fits, TRUE},
    {"earley", N_("Earley"), parse_by_earley},
    {"glr", N_("GLR"), parse_by_glr, TRUE},
    {"cyk", N_("CYK"), parse_by_cyk},
    {"unger", N_("Unger"), parse_by_unger},
    {"valiant", N_("Valiant"), parse_by_valiant},
    {"ll1", "LL(1)", parse_by_ll1},
    {"lr0", "LR(0)", parse_by_lr0, TRUE},
    {"slr", "SLR(1)", parse_by_slr, TRUE},
    {"lalr", "LALR(1)", parse_by_lalr, TRUE},
    {"lr1", "LR(1)", parse_by_lr1, TRUE},
    {0},
};

void esp_parser_mention_precedence(EspRun *run, const EspParser *parser, const EspGrammar *grammar) {
  if (grammar->has_precedence && !parser->heeds_precedence)
    esp_warn(run, grammar->precedence_span, _("%s ignores precedence, and works on the rules as written"),
             _(parser->title));
}

const EspParse *esp_parse(EspRun *run, const EspParser *parser, const EspGrammar *grammar, const EspTokens *tokens,
                          EspParseOptions options, GError **error) {
  EspParse *parse = esp_arena_new0(run->arena, EspParse, 1);
  *parse = (EspParse){grammar, tokens};
  EspTables own = {0};
  options.tables = options.tables != NULL ? options.tables : &own;
  esp_parser_mention_precedence(run, parser, grammar);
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
