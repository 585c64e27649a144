/* The state of a GLR parse, shared by glr.c and reducer.c. */
#pragma once

#include "parse/glr.h"

/* The question: where do the paths end that lead down from a node, over the symbols before an item's dot? */
typedef struct {
  guint32 node;
  EspItem item;
  guint32 level;          /* in which it was first asked; after that its answers are all there */
  guint32 finds, waiters; /* lists */
} EspSearch;

typedef struct {
  guint32 origin; /* the node at the far end */
  EspBranch branch;
  guint32 edge, rest; /* the first such path: its top edge, and the find beneath that or ESP_NONE */
  guint32 next;
} EspFind;

/* A search that goes on over an edge. In the queue, `find` is one answer from beneath it, or ESP_NONE for all. */
typedef struct {
  guint32 search, edge, find;
} EspErrand;

typedef struct {
  guint32 value, next;
} EspLink;

typedef struct {
  EspRun *run;
  EspArena *arena, *scratch;
  const EspTable *table;
  EspForest *forest;
  EspGss *gss;
  guint32 level; /* the first node at the current position */
  EspSymbol ahead;
  guint32 *node_of; /* per state: its node, if that is in this level */
  EspNumbers branches;

  ESP_VEC(EspSearch) searches;
  ESP_VEC(EspFind) finds;
  ESP_VEC(EspErrand) waiters, queue; /* a waiter's `find` is the next waiter */
  ESP_VEC(EspLink) links;
  EspNumbers asked; /* per node of this level: a list of its searches */
  EspIndex search_of, find_of, partials, partial_packs;
  EspIndex edge_of, phrases, packs; /* of this level */
} EspGlr;

/* Makes all the reductions of this level's nodes, and of those that they add. */
gboolean esp_glr_reduce(EspGlr *glr, GError **error);

static inline guint32 esp_glr_add_node(EspGlr *glr, guint32 state) {
  esp_vec_push(glr->arena, &glr->gss->nodes, (EspGssNode){state, glr->gss->position, ESP_NONE});
  return glr->node_of[state] = glr->gss->nodes.n - 1;
}

/* This level's node for a state, which is made if need be. */
static inline guint32 esp_glr_node(EspGlr *glr, guint32 state) {
  guint32 node = glr->node_of[state];
  return node >= glr->level && node < glr->gss->nodes.n && glr->gss->nodes.at[node].state == state
             ? node
             : esp_glr_add_node(glr, state);
}

static inline guint32 esp_glr_add_edge(EspGlr *glr, guint32 from, guint32 to, EspBranch branch) {
  esp_vec_push(glr->arena, &glr->gss->edges, (EspGssEdge){from, to, glr->gss->nodes.at[from].edges, branch});
  return glr->gss->nodes.at[from].edges = glr->gss->edges.n - 1;
}
