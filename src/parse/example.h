/* Programs that show the conflicts of a table. */
#pragma once

#include "parse/table.h"
#include "parse/tree.h"

enum { ESP_LONGEST_EXAMPLE = 2000 }; /* tokens */

typedef struct {
  const EspTokens *tokens; /* NULL if it would be too long */
  gboolean whole; /* it is a sentence; else no sentence comes to the cell, and it stops at the cell's terminal */
  const EspTree *trees[2]; /* that part at the cell, if it is ambiguous */
  guint64 numbers[2];      /* of those trees, from 0 */
} EspExample;

typedef struct EspAtlas EspAtlas;

/* What the examples of one table share. It lives in the run's arena. The grammar is the one that the table was made of.
 */
EspAtlas *esp_atlas_new(EspRun *run, const EspGrammar *grammar, const EspTable *table);
/* The search for ambiguity looks at so many configurations. */
gboolean esp_conflict_example(EspAtlas *atlas, const EspConflict *conflict, guint32 patience, EspExample *example,
                              GError **error);
/* A fair share for each of so many conflicts. */
static inline guint32 esp_example_patience(guint32 n_conflicts) {
  return CLAMP(600000 / MAX(n_conflicts, 1), 3000, 100000);
}
