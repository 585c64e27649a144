/* Writes a grammar in the native language. Every literal is quoted, so that no guess of the reader can change it. */
#include "base/text.h"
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

static void write_head(GString *out, const EspGrammar *grammar, EspSymbol head) {
  const EspSymbolInfo *info = esp_symbol(grammar, head);
  g_autoptr(GPtrArray) bodies = g_ptr_array_new_null_terminated(info->rules.n, g_free, TRUE);
  gsize width = strlen(info->name);
  ESP_EACH (r, &info->rules) {
    const EspRule *rule = &grammar->rules.at[*r];
    GString *body = g_string_new(rule->length > 0 ? "" : " ε");
    for (guint32 i = 0; i < rule->length; i++)
      write_symbol(g_string_append_c(body, ' '), grammar, rule->body[i]);
    width += body->len + 2;
    g_ptr_array_add(bodies, g_string_free(body, FALSE));
  }
  g_autofree char *bar =
      width <= WIDTH ? g_strdup(" |") : g_strdup_printf("\n%*s|", (int)g_utf8_strlen(info->name, -1) + 2, "");
  g_autofree char *all = g_strjoinv(bar, (char **)bodies->pdata);
  g_string_append_printf(out, "%s ->%s\n", info->name, all);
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
    return original->source->text;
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
