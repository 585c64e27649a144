/* “Why is this here?”, as rows of text for the inspector. */
#pragma once

#include "views/view.h"

typedef enum { ESP_ROW_TITLE, ESP_ROW_HEADING, ESP_ROW_TEXT, ESP_ROW_CODE } EspRowKind;

typedef struct {
  EspRowKind kind;
  const char *text;
  const char *detail; /* a second column, or NULL */
  EspTag link;        /* where a click leads */
} EspRow;
typedef ESP_VEC(EspRow) EspRows;

enum { ESP_MOST_ROWS = 200 }; /* in one list; then a row says how many more there are */

/* The figure, which may be NULL, tells which step made the subject. The first row is a title. */
EspRows esp_explain(EspArena *arena, const EspResults *results, const EspFigure *figure, EspTag subject);
/* One line, for a tooltip. */
const char *esp_explain_briefly(EspArena *arena, const EspResults *results, EspTag subject);

/* anatomy.c. A value by its shape: a term as a tree, a map as a table, a list of maps as a stack of scopes. */
void esp_explain_value(EspArena *arena, EspValue value, EspRows *rows);
void esp_explain_more(EspArena *arena, gsize n_more, EspRows *rows);
