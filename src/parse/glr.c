/* Generalised LR (Lang 1974; Tomita 1985). At a conflict the parser takes every action. Its stacks share one graph,
 * with one node per state and position, and all wait for each other at each shift. While there is one stack and no
 * conflict it is a plain LR parser, which looks for no sharing (McPeak and Necula 2004). */
#include "parse/reducer.h"

/* Returns the node beneath the rule's body; or ESP_NONE if there are several paths. */
static guint32 pop(EspGlr *glr, guint32 node, guint32 length) {
  while (glr->branches.n < length)
    esp_vec_push(glr->scratch, &glr->branches, 0);
  for (; length > 0; length--) {
    const EspGssEdge *edge = &glr->gss->edges.at[glr->gss->nodes.at[node].edges];
    if (edge->next != ESP_NONE)
      return ESP_NONE;
    glr->branches.at[length - 1] = edge->branch;
    node = edge->to;
  }
  return node;
}

/* Makes a level's reductions as plain LR, and leaves its one head as the level. If it meets a choice, or reduces for so
 * long that it may be in a loop, it takes them back. */
static gboolean reduce_plainly(EspGlr *glr) {
  EspGss *gss = glr->gss;
  const EspTable *table = glr->table;
  guint32 n_edges = gss->edges.n, n_phrases = glr->forest != NULL ? glr->forest->nodes.n : 0,
          n_packs = glr->forest != NULL ? glr->forest->packs.n : 0;
  for (guint32 lowest = glr->level, n_idle = 0; n_idle <= table->n_rows; n_idle++) {
    guint32 head = gss->nodes.n - 1;
    EspAction action = *esp_table_cell(table, gss->nodes.at[head].state, glr->ahead);
    if (esp_action_kind(action) == ESP_ACTION_SHIFT || esp_table_accepts(table, action)) {
      glr->level = head;
      return TRUE;
    }
    const EspRule *rule =
        esp_action_kind(action) == ESP_ACTION_RULE ? &table->grammar->rules.at[esp_action_number(action)] : NULL;
    guint32 origin = rule != NULL ? pop(glr, head, rule->length) : ESP_NONE;
    if (origin == ESP_NONE)
      break;
    n_idle = origin < lowest ? 0 : n_idle;
    lowest = MIN(lowest, origin);
    EspBranch branch = glr->forest != NULL
                           ? esp_forest_add_rule(glr->run->arena, glr->forest, rule, glr->branches.at, gss->position)
                           : ESP_NONE;
    esp_glr_add_edge(glr, esp_glr_add_node(glr, esp_table_goto(table, gss->nodes.at[origin].state, rule->head)), origin,
                     branch);
  }
  gss->nodes.n = glr->level + 1;
  gss->edges.n = n_edges;
  glr->node_of[gss->nodes.at[glr->level].state] = glr->level;
  if (glr->forest != NULL) {
    glr->forest->nodes.n = n_phrases;
    glr->forest->packs.n = n_packs;
  }
  return FALSE;
}

/* The shift or the acceptance in a node's cell, or 0. */
static EspAction way_on(const EspGlr *glr, guint32 node) {
  EspNumbers actions = esp_table_actions(glr->table, glr->gss->nodes.at[node].state, glr->ahead);
  if (actions.n > 0 && esp_action_kind(actions.at[0]) == ESP_ACTION_SHIFT)
    return actions.at[0];
  return actions.n > 0 && esp_table_accepts(glr->table, esp_vec_last(&actions)) ? esp_vec_last(&actions) : 0;
}

/* Says whether there is another level. */
static gboolean shift(EspGlr *glr) {
  EspGss *gss = glr->gss;
  guint32 first = glr->level, end = glr->level = gss->nodes.n;
  gss->position++;
  glr->first_edge = gss->edges.n;
  for (guint32 node = first; node < end; node++) {
    EspAction action = way_on(glr, node);
    if (esp_action_kind(action) == ESP_ACTION_RULE)
      gss->accepting = gss->nodes.at[node].edges;
    if (esp_action_kind(action) != ESP_ACTION_SHIFT)
      continue;
    guint32 edge =
        esp_glr_add_edge(glr, esp_glr_node(glr, esp_action_number(action)), node, (gss->position - 1) | ESP_LEAF);
    esp_step(glr->run, ESP_GLR_SHIFT, edge, 0);
    if (glr->did != NULL)
      glr->did(glr, node, ESP_NONE, edge);
  }
  gss->position -= gss->nodes.n == end;
  return gss->nodes.n > end;
}

/* Tries each terminal on a copy of the nodes that the last shift made. */
static gboolean find_expected(EspGlr *glr, guint32 first, guint32 end, GError **error) {
  EspGss *gss = glr->gss;
  guint32 n_nodes = gss->nodes.n, n_edges = gss->edges.n, n_terminals = glr->table->grammar->n_terminals;
  gboolean good = TRUE;
  EspTrace *trace = g_steal_pointer(&glr->run->trace);
  glr->forest = NULL;
  glr->did = NULL;
  glr->holding = NULL;
  for (guint32 i = 1; i <= n_terminals && good; i++) {
    glr->ahead = i % n_terminals; /* the end comes last */
    glr->level = gss->nodes.n;
    for (guint32 node = first; node < end; node++) {
      guint32 copy = esp_glr_add_node(glr, gss->nodes.at[node].state);
      gss->nodes.at[copy].edges = gss->nodes.at[node].edges;
    }
    good = esp_glr_reduce(glr, error);
    guint32 node = glr->level;
    while (node < gss->nodes.n && way_on(glr, node) == 0)
      node++;
    if (node < gss->nodes.n)
      esp_vec_push(glr->run->arena, &gss->expected, glr->ahead);
  }
  gss->nodes.n = n_nodes;
  gss->edges.n = n_edges;
  glr->run->trace = trace;
  return good;
}

EspGlr esp_glr_new(EspRun *run, EspArena *arena, EspArena *scratch, const EspTable *table, EspForest *forest) {
  EspRegister *known = esp_arena_copy(scratch, &(EspRegister){run->arena, scratch}, sizeof *known);
  EspGss *gss = esp_arena_copy(arena, &(EspGss){.accepting = ESP_NONE}, sizeof *gss);
  return (EspGlr){run,
                  arena,
                  scratch,
                  table,
                  forest,
                  known,
                  gss,
                  .node_of = esp_arena_nones(scratch, table->n_rows),
                  .reduce = esp_glr_reduce};
}

gboolean esp_glr_parse(EspGlr *glr, const EspTokens *tokens, GError **error) {
  EspGss *gss = glr->gss;
  guint32 first, end;
  esp_glr_add_node(glr, 0);
  do {
    first = glr->level;
    end = gss->nodes.n;
    glr->ahead = esp_terminal_at(tokens, gss->position);
    gboolean plain = end == first + 1 && glr->run->trace == NULL && glr->did == NULL && glr->ahead != ESP_NONE &&
                     reduce_plainly(glr);
    glr->run->n_steps += plain ? gss->nodes.n - end : 0;
    if (!(plain ? esp_run_spend(glr->run, 4 * (gsize)(gss->nodes.n - first), error) : glr->reduce(glr, error)))
      return FALSE;
  } while (shift(glr));
  if (gss->accepting != ESP_NONE && glr->forest != NULL)
    glr->forest->root = gss->edges.at[gss->accepting].branch;
  return gss->accepting != ESP_NONE || glr->table->settlements.n == 0 || find_expected(glr, first, end, error);
}

const EspGss *esp_glr(EspRun *run, EspArena *arena, const EspTable *table, const EspTokens *tokens, EspForest *forest,
                      GError **error) {
  g_autoptr(EspArena) scratch = esp_run_scratch(run);
  EspGlr glr = esp_glr_new(run, arena, scratch, table, forest);
  return esp_glr_parse(&glr, tokens, error) ? glr.gss : NULL;
}
