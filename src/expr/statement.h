/* The statements of a block { … }, as written: no name has a meaning yet. */
#pragma once

#include "expr/compiler.h"

typedef enum {
  ESP_STATEMENT_ATTRIBUTE,
  ESP_STATEMENT_LOCAL,
  ESP_STATEMENT_EFFECT,
  ESP_STATEMENT_CHECK,
} EspStatementKind;

typedef struct {
  EspStatementKind kind;
  /* The attribute or local that is defined; the function that an effect calls; for a check the symbol after `at`, or
   * no text. */
  EspLexeme subject;
  const char *check_kind;
  EspCode *code;
  EspSpan span;
} EspStatement;
typedef ESP_VEC(EspStatement) EspStatements;

/* Reads from the opening brace to the closing one, unless the lexer fails. */
EspStatements esp_read_block(EspLexer *lexer);
