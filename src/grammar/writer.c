/* Writes a grammar in the native language. Every literal is quoted, so that no guess of the reader can change it. */
#include "base/text.h"
#include "grammar/import/import.h"
#include "grammar/transform.h"

enum { WIDTH = 48 }; /* a head whose bodies take more gets a line for each */

static void write_symbol(GString *out, const EspGrammar *grammar, EspSymbol symbol) {
  const EspSymbolInfo *info = esp_symbol(grammar, symbol);
  gboolean plain = TRUE;
  for (const char *p = info->name; *p != '\0'; p++)
    plain &= *p != '\'' && *p != '\\' && !g_ascii_iscntrl(*p);
  if (!esp_is_terminal(grammar, symbol) || info->pattern != NULL)
    g_string_append(out, info->name);
  else if (plain)
    g_string_append_printf(out, "'%s'", info->name);
  else
    esp_append_quoted(out, info->name, strlen(info->name));
}

/* A terminal that no rule has any more must still be a token, or another might match its text. */
static void write_tokens(EspArena *scratch, GString *out, const EspGrammar *grammar) {
  guint8 *used = esp_arena_new0(scratch, guint8, grammar->symbols.n);
  ESP_EACH (next, &grammar->item_next)
    used[*next != ESP_NONE ? *next : ESP_END] = TRUE;
  g_string_append(out, grammar->lexicon.ignore_case ? "%ignorecase\n" : "");
  ESP_EACH (pattern, &grammar->lexicon.patterns)
    if (pattern->terminal == ESP_END)
      g_string_append_printf(out, "%%skip /%s/\n", pattern->text);
    else
      g_string_append_printf(out, "%%token %s /%s/\n", esp_symbol(grammar, pattern->terminal)->name, pattern->text);
  for (EspSymbol terminal = 1; terminal < grammar->n_terminals; terminal++) {
    const EspSymbolInfo *info = esp_symbol(grammar, terminal);
    if (used[terminal] || !info->literal)
      continue;
    g_string_append(out, "%token ");
    write_symbol(out, grammar, terminal);
    if (info->pattern != NULL)
      g_string_append_printf(out, " /%s|%s/", info->pattern, info->name);
    g_string_append_c(out, '\n');
  }
  g_string_append(out, out->len > 0 ? "\n" : "");
}

/* Returns a terminal for each level, to stand for it after %prec. In an imported grammar every level has one. */
static const EspSymbol *write_precedence(EspArena *scratch, GString *out, const EspGrammar *grammar) {
  static const char *const directives[] = {[ESP_ASSOCIATE_LEFT] = "%left",
                                           [ESP_ASSOCIATE_RIGHT] = "%right",
                                           [ESP_ASSOCIATE_NEVER] = "%nonassoc",
                                           [ESP_ASSOCIATE_UNSAID] = "%precedence"};
  EspNumbers *levels = esp_arena_new0(scratch, EspNumbers, grammar->n_terminals + 1);
  EspSymbol *examples = esp_arena_new0(scratch, EspSymbol, grammar->n_terminals);
  for (EspSymbol terminal = 1; terminal < grammar->n_terminals; terminal++)
    esp_vec_push(scratch, &levels[esp_symbol(grammar, terminal)->precedence.level], terminal);
  for (guint32 level = 1; levels[level].n > 0; level++) {
    examples[level] = levels[level].at[0];
    g_string_append(out, directives[esp_symbol(grammar, examples[level])->precedence.associativity]);
    ESP_EACH (terminal, &levels[level])
      write_symbol(g_string_append_c(out, ' '), grammar, *terminal);
    g_string_append(out, levels[level + 1].n > 0 ? "\n" : "\n\n");
  }
  return examples;
}

static void write_body(GString *out, const EspGrammar *grammar, const EspRule *rule, const EspSymbol *levels) {
  guint32 implied = 0;
  g_string_append(out, rule->length > 0 ? "" : " ε");
  for (guint32 i = 0; i < rule->length; i++) {
    write_symbol(g_string_append_c(out, ' '), grammar, rule->body[i]);
    implied = esp_is_terminal(grammar, rule->body[i]) ? esp_symbol(grammar, rule->body[i])->precedence.level : implied;
  }
  if (levels == NULL || rule->precedence == implied)
    return;
  if (rule->precedence > 0)
    write_symbol(g_string_append(out, " %prec "), grammar, levels[rule->precedence]);
  else
    g_string_append(out, " %prec <no precedence>");
}

/* Rules of one head. The levels are NULL if precedence is left out. */
static void write_group(GString *out, const EspGrammar *grammar, const EspNumbers *rules, const EspSymbol *levels) {
  const char *head = esp_symbol(grammar, grammar->rules.at[rules->at[0]].head)->name;
  g_autoptr(GPtrArray) bodies = g_ptr_array_new_null_terminated(rules->n, g_free, TRUE);
  gsize width = strlen(head);
  ESP_EACH (r, rules) {
    GString *body = g_string_new(NULL);
    write_body(body, grammar, &grammar->rules.at[*r], levels);
    width += body->len + 2;
    g_ptr_array_add(bodies, g_string_free(body, FALSE));
  }
  g_autofree char *bar =
      width <= WIDTH ? g_strdup(" |") : g_strdup_printf("\n%*s|", (int)g_utf8_strlen(head, -1) + 2, "");
  g_autofree char *all = g_strjoinv(bar, (char **)bodies->pdata);
  g_string_append_printf(out, "%s ->%s\n", head, all);
}

static void write_head(GString *out, const EspGrammar *grammar, EspSymbol head) {
  write_group(out, grammar, &esp_symbol(grammar, head)->rules, NULL);
}

/* The rules keep their numbers, which settle conflicts between reductions. */
static const char *write_imported(EspArena *arena, const EspGrammar *grammar) {
  g_autoptr(EspArena) scratch = esp_arena_new(NULL);
  GString *out = g_string_new(NULL);
  gboolean has_bare_capital = FALSE; /* only a compact grammar can have a nonterminal without rules */
  for (EspSymbol symbol = grammar->n_terminals; symbol < grammar->symbols.n; symbol++)
    has_bare_capital |= esp_symbol(grammar, symbol)->rules.n == 0;
  g_string_append(out, has_bare_capital ? "%compact yes\n" : "");
  if (grammar->start != grammar->rules.at[0].head)
    g_string_append_printf(out, "%%start %s\n", esp_symbol(grammar, grammar->start)->name);
  write_tokens(scratch, out, grammar);
  const EspSymbol *levels = write_precedence(scratch, out, grammar);
  EspNumbers group = {0};
  for (guint32 r = 0; r < grammar->rules.n; r++) {
    esp_vec_push(scratch, &group, r);
    if (r + 1 == grammar->rules.n || grammar->rules.at[r + 1].head != grammar->rules.at[r].head) {
      write_group(out, grammar, &group, levels);
      group.n = 0;
    }
  }
  return esp_arena_take(arena, out);
}

static void write_rules(EspArena *scratch, GString *out, const EspRewriting *rewriting) {
  const EspGrammar *grammar = rewriting->result;
  const char *start = esp_symbol(grammar, grammar->start)->name;
  if (grammar->rules.n == 0) {
    gboolean normal = FALSE;
    ESP_EACH (pass, &rewriting->passes)
      normal |= (*pass)->kind == ESP_PASS_LONG;
    g_string_append_printf(out, "// %s\n%s -> %s %s\n", _("The grammar has no sentences."), start,
                           normal ? start : "'x'", start);
    return;
  }
  guint8 *written = esp_arena_new0(scratch, guint8, grammar->symbols.n);
  write_head(out, grammar, grammar->start);
  written[grammar->start] = TRUE;
  /* A′ stays beside A, and the other new symbols come last. */
  for (gboolean helpers = FALSE; helpers <= TRUE; helpers++)
    ESP_EACH (rule, &grammar->rules)
      if (!written[rule->head] && (helpers || rule->head < rewriting->original->symbols.n ||
                                   g_str_has_suffix(esp_symbol(grammar, rule->head)->name, "'"))) {
        write_head(out, grammar, rule->head);
        written[rule->head] = TRUE;
      }
}

const char *esp_rewriting_text(EspArena *arena, const EspRewriting *rewriting) {
  const EspGrammar *original = rewriting->original;
  if (rewriting->passes.n == 0)
    return esp_importer_for(original->source->name) != NULL ? write_imported(arena, original) : original->source->text;
  g_autoptr(EspArena) scratch = esp_arena_new(NULL);
  GString *out = g_string_new(NULL);
  write_tokens(scratch, out, rewriting->result);
  write_rules(scratch, out, rewriting);
  g_string_append(out, original->samples.n > 0 ? "\n" : "");
  ESP_EACH (sample, &original->samples) {
    if (!sample->accept && (original->has_equations || original->has_precedence)) /* these may be what rejects it */
      continue;
    esp_append_quoted(g_string_append(out, sample->accept ? "%sample " : "%reject "), sample->text,
                      strlen(sample->text));
    g_string_append_c(out, '\n');
  }
  return esp_arena_take(arena, out);
}
