/* Slides each label along its edge, to the nearest place where it covers no vertex and no earlier label. */
#include "base/index.h"
#include "figure/digraph.h"

#include <math.h>

enum { TILE = 64, N_SAMPLES = 24, N_LANES = 5 };

typedef struct {
  EspRect box;
  guint32 next;
} Claim;

typedef struct {
  EspArena *arena;
  EspIndex tiles;
  ESP_VEC(Claim) claims;
} Floor;

static int tile_of(double place) { return (int)floor(place / TILE); }

#define EACH_TILE(column, row, box)                                                                                    \
  for (int(column) = tile_of((box).x); (column) <= tile_of((box).x + (box).width); (column)++)                         \
    for (int(row) = tile_of((box).y); (row) <= tile_of((box).y + (box).height); (row)++)

static void claim(Floor *plan, EspRect box) {
  EACH_TILE(column, row, box) {
    guint32 *first = esp_index_slot(plan->arena, &plan->tiles, column, row, 0);
    esp_vec_push(plan->arena, &plan->claims, (Claim){box, *first});
    *first = plan->claims.n - 1;
  }
}

static gboolean is_free(const Floor *plan, EspRect box) {
  EACH_TILE(column, row, box) {
    for (guint32 c = esp_index_get(&plan->tiles, column, row, 0); c < plan->claims.n; c = plan->claims.at[c].next)
      if (esp_rects_meet(plan->claims.at[c].box, box))
        return FALSE;
  }
  return TRUE;
}

static EspRect box_at(const EspArc *arc, EspPoint centre) {
  return (EspRect){centre.x - arc->label.x / 2, centre.y - arc->label.y / 2, arc->label.x, arc->label.y};
}

/* If the edge itself has no room, the label goes above or below it. */
static EspPoint find_place(const Floor *plan, const EspArc *arc) {
  EspShape path = {.curve = arc->points, .n_pieces = arc->n_pieces};
  EspPoint best = arc->label_at;
  double least = is_free(plan, box_at(arc, best)) ? 0 : INFINITY;
  for (int lane = 0; lane < N_LANES && least == INFINITY; lane++)
    for (int i = 1; i < N_SAMPLES; i++) {
      EspPoint point = esp_path_point(&path, (double)i / N_SAMPLES);
      point.y += (lane % 2 == 0 ? lane : -lane - 1) * arc->label.y * 0.3;
      double distance = hypot(point.x - arc->label_at.x, point.y - arc->label_at.y);
      if (distance < least && is_free(plan, box_at(arc, point))) {
        least = distance;
        best = point;
      }
    }
  return best;
}

void esp_spread_labels(EspDigraph *graph) {
  g_autoptr(EspArena) scratch = esp_arena_new(NULL);
  Floor plan = {scratch};
  ESP_EACH (arc, &graph->arcs) {
    if (arc->label.x == 0)
      continue;
    for (guint32 v = plan.claims.n == 0 ? graph->vertices.n : 0; v-- > 0;)
      claim(&plan, graph->vertices.at[v].box);
    arc->label_at = find_place(&plan, arc);
    claim(&plan, box_at(arc, arc->label_at));
  }
}
