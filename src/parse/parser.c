#include "parse/parser.h"

static gboolean parse_by_earley(EspRun *run, EspParse *parse, EspParseOptions options, GError **error) {
  g_autoptr(EspArena) scratch = esp_run_scratch(run);
  EspEarleyOptions earley = {.look_ahead = options.chart ? 0 : ESP_NONE};
  const EspChart *chart = esp_earley(run, options.chart ? run->arena : scratch, parse->grammar, parse->tokens, earley,
                                     parse->forest, error);
  if (chart == NULL)
    return FALSE;
  parse->accepted = chart->accepted && esp_chart_last_set(chart) == parse->tokens->list.n;
  parse->earley = options.chart ? chart : NULL;
  return TRUE;
}

const EspParser esp_parsers[] = {
    {"auto", N_("Automatic"), parse_by_earley},
    {"earley", N_("Earley"), parse_by_earley},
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
