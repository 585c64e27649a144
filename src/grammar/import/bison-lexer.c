#include "grammar/import/bison-lexer.h"

#include "base/text.h"

/* Each of these returns the end of what starts at p, or NULL if that is never closed. */

static const char *skip_comment(const char *p) {
  if (p[0] != '/' || (p[1] != '/' && p[1] != '*'))
    return p;
  const char *close = p[1] == '*' ? strstr(p + 2, "*/") : NULL;
  return p[1] == '/' ? p + strcspn(p, "\n") : close != NULL ? close + 2 : NULL;
}

static const char *skip_quoted(const char *p) {
  const char *q = p + 1;
  while (*q != *p && *q != '\0' && *q != '\n')
    q += q[0] == '\\' && q[1] != '\0' ? 2 : 1;
  return *q == *p ? q + 1 : NULL;
}

/* A lone quote is let pass: it may part the digits of a number, or stand in an #error line. */
static const char *skip_code(const char *p, gboolean prologue) {
  for (guint32 depth = 0; p != NULL && *p != '\0';) {
    const char *quoted = *p == '"' || *p == '\'' ? skip_quoted(p) : NULL, *next = skip_comment(p);
    depth += (*p == '{') - (*p == '}');
    if (prologue ? g_str_has_prefix(p, "%}") : depth == 0)
      return p + 1 + prologue;
    p = quoted != NULL ? quoted : next != p ? next : p + 1;
  }
  return NULL;
}

static const char *skip_type(const char *p) {
  for (guint32 depth = 0; *p != '\0' && *p != '\n'; p++) {
    depth += (*p == '<') - (*p == '>' && p[-1] != '-');
    if (depth == 0)
      return p + 1;
  }
  return NULL;
}

static const char *skip_name(const char *p) {
  while (esp_is_word(g_utf8_get_char(p)) || *p == '.' || *p == '-')
    p = g_utf8_next_char(p);
  return p;
}

/* Moves *p past the escape that follows a backslash, and returns its character; 0 if it is none. */
static gunichar read_escape(const char **p) {
  static const char letters[] = "abfnrtv\\'\"?", meanings[] = "\a\b\f\n\r\t\v\\'\"?";
  char first = **p;
  if (strchr(letters, first) != NULL) {
    ++*p;
    return (gunichar)meanings[strchr(letters, first) - letters];
  }
  int base = strchr("xuU", first) != NULL ? 16 : 8, most = base == 8 ? 3 : first == 'u' ? 4 : 8;
  gunichar c = 0;
  for (*p += base == 16; most > 0 && g_ascii_isxdigit(**p) && g_ascii_xdigit_value(**p) < base; most--)
    c = c * base + g_ascii_xdigit_value(*(*p)++);
  return g_unichar_validate(c) ? c : 0;
}

static const char *unescape(EspArena *arena, const char *p, const char *end) {
  g_autoptr(GString) text = g_string_new(NULL);
  while (p < end) {
    gunichar c = g_utf8_get_char(p);
    p = g_utf8_next_char(p);
    if (c == '\\')
      c = read_escape(&p);
    if (c == 0)
      return NULL;
    g_string_append_unichar(text, c);
  }
  return esp_arena_strdup(arena, text->str);
}

static const char *find_end(const char *p, EspBisonKind *kind) {
  if (*p == '\'' || *p == '"') {
    *kind = *p == '"' ? ESP_BISON_STRING : ESP_BISON_CHARACTER;
    return skip_quoted(p);
  }
  if (*p == '{' || g_str_has_prefix(p, "%{") || g_str_has_prefix(p, "%?{")) {
    *kind = p[0] == '%' && p[1] == '{' ? ESP_BISON_PROLOGUE : ESP_BISON_CODE;
    return skip_code(strchr(p, '{'), *kind == ESP_BISON_PROLOGUE);
  }
  if (*p == '%' && (p[1] == '%' || g_ascii_isalpha(p[1]))) {
    *kind = p[1] == '%' ? ESP_BISON_SEPARATOR : ESP_BISON_DIRECTIVE;
    return p[1] == '%' ? p + 2 : skip_name(p + 1);
  }
  if (*p == '<') {
    *kind = ESP_BISON_TYPE;
    return skip_type(p);
  }
  if (*p == '[') {
    *kind = ESP_BISON_LABEL;
    p = skip_name(p + 1 + strspn(p + 1, " \t"));
    p += strspn(p, " \t");
    return *p == ']' ? p + 1 : NULL;
  }
  if (*p == '-' || skip_name(p) == p) {
    *kind = ESP_BISON_SIGN;
    return g_utf8_next_char(p);
  }
  *kind = g_ascii_isdigit(*p) ? ESP_BISON_NUMBER : ESP_BISON_NAME;
  return skip_name(p);
}

/* It has no text if it is wrong. */
static EspBisonLexeme read_lexeme(const EspDraft *draft, const char *p) {
  EspRun *run = draft->run;
  const char *text = draft->source->text;
  EspBisonLexeme lexeme = {0};
  const char *end = skip_comment(p) == NULL ? NULL : find_end(p, &lexeme.kind);
  if (end == NULL) {
    int length = *p == '%' || *p == '/' ? 2 : 1;
    esp_error(run, esp_import_span(p - text, p - text + length), _("This “%.*s” is never closed"), length, p);
    return lexeme;
  }
  lexeme.span = esp_import_span(p - text, end - text);
  if (lexeme.kind == ESP_BISON_CHARACTER || lexeme.kind == ESP_BISON_STRING)
    lexeme.text = unescape(run->arena, p + 1, end - 1);
  else if (lexeme.kind == ESP_BISON_CODE || lexeme.kind == ESP_BISON_PROLOGUE)
    lexeme.text = "";
  else
    lexeme.text = esp_arena_strndup(run->arena, p, end - p);
  if (lexeme.text == NULL)
    esp_error(run, lexeme.span, _("A backslash in these quotes stands for no character"));
  else if (lexeme.kind == ESP_BISON_CHARACTER && g_utf8_strlen(lexeme.text, -1) != 1)
    esp_error(run, lexeme.span, _("Single quotes hold one character. Longer text stands in double quotes"));
  return lexeme;
}

gboolean esp_bison_lex(const EspDraft *draft, EspBisonLexemes *lexemes, GError **error) {
  EspRun *run = draft->run;
  const char *text = draft->source->text, *p = text;
  guint32 n_separators = 0, end = 0;
  while (*p != '\0') {
    const char *next = g_str_has_prefix(p, "#line ") ? p + strcspn(p, "\n") : skip_comment(p);
    if (next != p ? next != NULL : esp_is_space(g_utf8_get_char(p)) || *p == ',') {
      p = next != p ? next : g_utf8_next_char(p);
      continue;
    }
    EspBisonLexeme lexeme = read_lexeme(draft, p);
    n_separators += lexeme.kind == ESP_BISON_SEPARATOR;
    if (lexeme.text == NULL || n_separators == 2)
      break;
    if (!esp_run_spend(run, 16 + lexeme.span.end - lexeme.span.start, error))
      return FALSE;
    if (lexeme.kind != ESP_BISON_LABEL) /* only actions use them */
      esp_vec_push(run->arena, lexemes, lexeme);
    end = lexeme.span.end;
    p = text + end;
  }
  esp_vec_push(run->arena, lexemes, (EspBisonLexeme){ESP_BISON_END, "", esp_import_span(end, end)});
  return TRUE;
}
