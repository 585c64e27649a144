/* Counting trees. A node's count is the sum over its packs of the product of their two branches' counts, taken children
 * first: linear in the forest. If the root reaches a cycle there are infinitely many, and they are counted size by
 * size, upwards from each node's smallest tree, which Knuth's generalisation of Dijkstra's algorithm finds (Knuth
 * 1977). */
#include "parse/census.h"

#include "base/heap.h"
#include "base/relation.h"

#include <gmp.h>

#define HUGE_SIZE ((guint64)1 << 40) /* no tree this large fits in memory, so sizes may saturate */

/* Children never end after their parents, so this keeps them first. Parsers make packs from left to right, and counting
 * in that order finds them in the cache. */
static void sort_by_ends(EspArena *scratch, EspCensus *census) {
  const EspForest *forest = census->forest;
  EspPairs pairs = {0};
  ESP_EACH (node, &census->order)
    esp_vec_push(scratch, &pairs, (EspPair){forest->nodes.at[*node].end, *node});
  const guint32 *sorted = esp_relation_new(scratch, forest->nodes.at[forest->root].end + 1, &pairs).to;
  for (guint32 i = 0; i < census->order.n; i++)
    census->order.at[i] = sorted[i];
}

/* A depth-first search from the root, which lists the nodes children first and notices a cycle. */
gboolean esp_census_find_order(EspRun *run, EspCensus *census, GError **error) {
  enum { UNSEEN, OPEN, DONE };
  g_autoptr(EspArena) scratch = esp_run_scratch(run);
  EspForest *forest = census->forest;
  esp_forest_unfold(run->arena, forest);
  guint8 *marks = esp_arena_new0(scratch, guint8, forest->nodes.n);
  EspPairs stack = {0}; /* a node, and the pack to look at next */

  if (census->order.n == 0)
    esp_vec_push(scratch, &stack, (EspPair){forest->root, forest->nodes.at[forest->root].packs});
  while (stack.n > 0) {
    EspPair *top = &esp_vec_last(&stack);
    marks[top->from] = top->to == ESP_NONE ? DONE : OPEN;
    if (top->to == ESP_NONE) {
      esp_vec_push(run->arena, &census->order, esp_vec_pop(&stack).from);
      continue;
    }
    const EspPack *pack = &forest->packs.at[top->to];
    guint8 left = esp_branch_is_node(pack->left) ? marks[pack->left] : DONE;
    guint8 right = esp_branch_is_node(pack->right) ? marks[pack->right] : DONE;
    census->infinite |= left == OPEN || right == OPEN;
    EspBranch unseen = left == UNSEEN ? pack->left : pack->right;
    if (left == UNSEEN || right == UNSEEN)
      esp_vec_push(scratch, &stack, (EspPair){unseen, forest->nodes.at[unseen].packs});
    else
      top->to = pack->next;
    if (!esp_run_check(run, error))
      return FALSE;
  }
  sort_by_ends(scratch, census);
  return TRUE;
}

static guint64 branch_size(const EspCensus *census, EspBranch branch) {
  return esp_branch_is_node(branch) ? census->sizes[branch] : branch != ESP_NONE;
}

static guint64 pack_size(const EspCensus *census, EspBranch node, const EspPack *pack) {
  guint64 own = census->forest->nodes.at[node].symbol != ESP_NONE;
  return MIN(own + branch_size(census, pack->left) + branch_size(census, pack->right), HUGE_SIZE);
}

guint64 esp_census_slack(const EspCensus *census, EspBranch node, const EspPack *pack) {
  return census->infinite ? pack_size(census, node, pack) - census->sizes[node] : 0;
}

static gboolean find_sizes(EspRun *run, EspCensus *census, GError **error) {
  g_autoptr(EspArena) scratch = esp_run_scratch(run);
  const EspForest *forest = census->forest;
  guint32 *owners = esp_arena_new0(scratch, guint32, forest->packs.n);
  guint8 *unsettled = esp_arena_new0(scratch, guint8, forest->packs.n);
  EspPairs uses = {0};
  EspHeap heap = {0};

  census->sizes = esp_arena_new0(run->arena, guint64, forest->nodes.n);
  ESP_EACH (node, &census->order)
    ESP_EACH_PACK (pack, forest, *node) {
      guint32 p = pack - forest->packs.at;
      owners[p] = *node;
      unsettled[p] = esp_branch_is_node(pack->left) + esp_branch_is_node(pack->right);
      if (esp_branch_is_node(pack->left))
        esp_vec_push(scratch, &uses, (EspPair){pack->left, p});
      if (esp_branch_is_node(pack->right))
        esp_vec_push(scratch, &uses, (EspPair){pack->right, p});
      if (unsettled[p] == 0)
        esp_heap_push(scratch, &heap, pack_size(census, *node, pack), *node);
      if (!esp_run_check(run, error))
        return FALSE;
    }
  EspRelation users = esp_relation_new(scratch, forest->nodes.n, &uses);
  for (census->order.n = 0; heap.n > 0;) {
    EspHeapEntry least = esp_heap_pop(&heap);
    if (census->sizes[least.value] != 0)
      continue;
    census->sizes[least.value] = least.key;
    census->order.at[census->order.n++] = least.value;
    ESP_EACH_RELATED (p, &users, least.value)
      if (--unsettled[*p] == 0)
        esp_heap_push(scratch, &heap, pack_size(census, owners[*p], &forest->packs.at[*p]), owners[*p]);
    if (!esp_run_spend(run, 16, error))
      return FALSE;
  }
  return TRUE;
}

gboolean esp_census_add_layer(EspRun *run, EspCensus *census, GError **error) {
  guint64 excess = census->layers.n, *layer = esp_arena_new0(run->arena, guint64, census->forest->nodes.n);
  esp_vec_push(run->arena, &census->layers, layer);
  ESP_EACH (node, &census->order)
    ESP_EACH_PACK (pack, census->forest, *node) {
      guint64 slack = esp_census_slack(census, *node, pack);
      for (guint64 left = 0; left + slack <= excess; left++) {
        guint64 ways = esp_count_product(esp_census_at(census, pack->left, left),
                                         esp_census_at(census, pack->right, excess - slack - left));
        if (!g_uint64_checked_add(&layer[*node], layer[*node], ways))
          layer[*node] = ESP_MANY;
      }
      if (layer[*node] == ESP_MANY)
        break;
      if (!esp_run_spend(run, 1 + excess, error))
        return FALSE;
    }
  return TRUE;
}

EspCensus *esp_census_new(EspRun *run, EspForest *forest, GError **error) {
  EspCensus *census = esp_arena_new0(run->arena, EspCensus, 1);
  *census = (EspCensus){forest, .count = 1};
  if (!forest->packed)
    return census;
  if (!esp_census_find_order(run, census, error) || (census->infinite && !find_sizes(run, census, error)) ||
      !esp_census_add_layer(run, census, error))
    return NULL;
  census->count = census->infinite ? ESP_MANY : census->layers.at[0][forest->root];
  return census;
}

typedef struct {
  mpz_t *counts, one;
  guint32 *n_users; /* a count is freed after its last use, or a long program would keep a long number per token */
} Exact;

static mpz_srcptr exact_of(const Exact *exact, EspBranch branch) {
  return esp_branch_is_node(branch) ? exact->counts[branch] : exact->one;
}

static void release(Exact *exact, EspBranch branch) {
  if (esp_branch_is_node(branch) && --exact->n_users[branch] == 0)
    mpz_realloc2(exact->counts[branch], 0);
}

static gboolean count_exactly(EspRun *run, const EspCensus *census, Exact *exact, GError **error) {
  ESP_EACH (pack, &census->forest->packs) {
    if (esp_branch_is_node(pack->left))
      exact->n_users[pack->left]++;
    if (esp_branch_is_node(pack->right))
      exact->n_users[pack->right]++;
  }
  ESP_EACH (node, &census->order)
    ESP_EACH_PACK (pack, census->forest, *node) {
      __builtin_prefetch(&census->forest->packs.at[MIN(pack->next, census->forest->packs.n - 1)]);
      /* Empty rules can square a count at each node, so ask before GMP takes the memory. */
      gsize n_limbs = mpz_size(exact_of(exact, pack->left)) + mpz_size(exact_of(exact, pack->right));
      if (!(n_limbs > 1024 ? esp_run_afford(run, n_limbs * 1024, error) : esp_run_spend(run, n_limbs, error)))
        return FALSE;
      mpz_addmul(exact->counts[*node], exact_of(exact, pack->left), exact_of(exact, pack->right));
      release(exact, pack->left);
      release(exact, pack->right);
    }
  return TRUE;
}

const char *esp_census_exact_count(EspRun *run, const EspCensus *census, GError **error) {
  if (census->count < ESP_MANY)
    return esp_arena_printf(run->arena, "%" G_GUINT64_FORMAT, census->count);
  g_autoptr(EspArena) scratch = esp_run_scratch(run);
  const EspForest *forest = census->forest;
  Exact exact = {esp_arena_new0(scratch, mpz_t, forest->nodes.n),
                 .n_users = esp_arena_new0(scratch, guint32, forest->nodes.n)};
  char *digits = NULL;

  mpz_init_set_ui(exact.one, 1);
  ESP_EACH (node, &census->order)
    mpz_init(exact.counts[*node]);
  if (count_exactly(run, census, &exact, error))
    digits = mpz_get_str(esp_arena_alloc(run->arena, mpz_sizeinbase(exact.counts[forest->root], 10) + 2), 10,
                         exact.counts[forest->root]);
  ESP_EACH (node, &census->order)
    mpz_clear(exact.counts[*node]);
  mpz_clear(exact.one);
  return digits;
}

const char *esp_census_title(EspRun *run, const EspCensus *census, GError **error) {
  enum { MOST_DIGITS = 12 };
  const char *digits = census->infinite ? "∞" : esp_census_exact_count(run, census, error);
  if (digits == NULL || strlen(digits) <= MOST_DIGITS)
    return digits;
  return esp_arena_printf(run->arena, "%c.%.2s…×10^%zu", digits[0], digits + 1, strlen(digits) - 1);
}
