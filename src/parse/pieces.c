/* Cuts the input into pieces, and puts the pieces' forests together. */
#include "parse/parallel.h"

guint32 esp_count_threads(EspParallelism options) {
  guint32 n = options.cuts.n > 0      ? options.cuts.n + 1
              : options.n_threads > 0 ? options.n_threads
                                      : g_get_num_processors();
  return MIN(n, ESP_MOST_THREADS);
}

EspNumbers esp_cut_input(EspArena *arena, EspParallelism options, guint32 n_tokens) {
  EspNumbers edges = {0};
  guint32 n = esp_count_threads(options);
  esp_vec_push(arena, &edges, 0);
  for (guint32 i = 1; i < n; i++) {
    guint32 cut = options.cuts.n > 0 ? options.cuts.at[i - 1] : (guint32)((guint64)n_tokens * i / n);
    if (cut > esp_vec_last(&edges) && cut < n_tokens)
      esp_vec_push(arena, &edges, cut);
  }
  esp_vec_push(arena, &edges, n_tokens);
  return edges;
}

static gboolean copy_part(EspWorker *worker, void *data, GError **error) {
  const EspHarvest *harvest = data;
  guint32 p = worker->number;
  EspForestNode *node = harvest->whole->nodes.at + harvest->nodes[p];
  EspPack *pack = harvest->whole->packs.at + harvest->packs[p];
  ESP_EACH (old, &harvest->parts[p].nodes)
    *node++ = (EspForestNode){old->symbol, old->first, old->end, old->packs + harvest->packs[p]};
  ESP_EACH (old, &harvest->parts[p].packs)
    *pack++ = (EspPack){old->item, esp_harvested(harvest, p, old->left), esp_harvested(harvest, p, old->right),
                        old->next != ESP_NONE ? old->next + harvest->packs[p] : ESP_NONE};
  return TRUE;
}

gboolean esp_harvest(EspRun *run, EspCrew *crew, EspHarvest *harvest, GError **error) {
  EspForest *whole = harvest->whole;
  guint64 n_nodes = 0, n_packs = 0;
  if (whole == NULL)
    return TRUE;
  for (guint32 p = 0; p < harvest->n; p++) {
    harvest->nodes[p] = n_nodes;
    harvest->packs[p] = n_packs;
    n_nodes += harvest->parts[p].nodes.n;
    n_packs += harvest->parts[p].packs.n;
    whole->packed |= harvest->parts[p].packed;
  }
  if (n_packs >= ESP_LEAF / 2)
    return esp_fail(error, ESP_ERROR_LIMIT, _("The forest would pass the limit of %u nodes"), ESP_LEAF / 2);
  if (!esp_run_afford(run, n_nodes * sizeof(EspForestNode) + n_packs * sizeof(EspPack), error))
    return FALSE;
  esp_vec_resize(run->arena, &whole->nodes, n_nodes);
  esp_vec_resize(run->arena, &whole->packs, n_packs);
  return esp_crew_do(crew, copy_part, harvest, error);
}
