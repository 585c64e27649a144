/* The arrows of a dependency graph. Each is one curve inside the band between the two rows of the rule that made it: it
 * uses the bottom of a parent's box and the top of a child's, so it can cut no box. */
#include "views/overlay.h"

#include <math.h>

#define SPREAD 9.0 /* between the ends that share a side of a box */

typedef struct {
  EspInstance instance;
  gboolean below;
  double towards; /* the sort key among those on the same side */
  guint32 number; /* twice its arrow's, plus one at the user */
} End;

static int compare_ends(const void *left, const void *right, void *data) {
  const End *a = left, *b = right;
  if (a->instance != b->instance || a->below != b->below)
    return a->instance != b->instance ? ESP_COMPARE(a->instance, b->instance) : a->below - b->below;
  return ESP_COMPARE(a->towards, b->towards);
}

/* Ends are ordered as their arrows leave: arcs to the left (the nearest outermost), crossings, then arcs to the right.
 */
static End make_end(const EspGraph *graph, const EspRect *boxes, guint32 context, EspInstance here, EspInstance there,
                    guint32 number) {
  gboolean below = graph->node[here] == context, same_row = below == (graph->node[there] == context);
  double dx = esp_rect_centre(boxes[there]).x - esp_rect_centre(boxes[here]).x;
  return (End){here, below, !same_row ? dx : dx < 0 ? -1e9 - dx : 1e9 - dx, number};
}

static void shape_curve(EspPoint curve[4], gboolean below, double band) {
  EspPoint from = curve[0], to = curve[3];
  double dx = to.x - from.x, dy = to.y - from.y;
  if (fabs(dy) > 1) {
    curve[1] = (EspPoint){from.x + 0.02 * dx, from.y + 0.72 * dy};
    curve[2] = (EspPoint){to.x - 0.1 * dx, to.y - 0.56 * dy};
    return;
  }
  double out = MIN(0.86 * band, 17 + 0.16 * fabs(dx)) * (below ? 1 : -1), wide = fabs(dx) < 2 * SPREAD ? -dx : 0;
  curve[1] = (EspPoint){from.x + wide, from.y + out};
  curve[2] = (EspPoint){to.x - wide, to.y + out};
}

void esp_overlay_draw_arrows(EspOverlay *overlay, const EspRect *boxes) {
  g_autoptr(EspArena) scratch = esp_arena_new(NULL);
  const EspGraph *graph = overlay->evaluation->graph;
  const EspTreePlan *plan = &overlay->plan;
  gboolean reversed = g_str_equal(esp_show_setting(plan->show, &esp_arrows_switch), "to-need");
  ESP_VEC(End) ends = {0};
  EspPairs edges = {0};
  for (EspInstance user = 0; user < graph->count; user++)
    for (guint32 i = 0, needed; boxes[user].width > 0 && (needed = esp_instance_argument(graph, user, i)) != ESP_NONE;
         i++) {
      guint32 context = esp_instance_definition(graph, user).node;
      if (boxes[needed].width == 0)
        continue;
      esp_vec_push(scratch, &ends, make_end(graph, boxes, context, needed, user, 2 * edges.n));
      esp_vec_push(scratch, &ends, make_end(graph, boxes, context, user, needed, 2 * edges.n + 1));
      esp_vec_push(scratch, &edges, (EspPair){needed, user});
    }

  EspPoint *points = esp_arena_new0(scratch, EspPoint, ends.n);
  esp_vec_sort(&ends, compare_ends, NULL);
  for (guint32 first = 0, n = 1; first < ends.n; first += n) {
    const End *end = &ends.at[first];
    EspRect box = boxes[end->instance];
    for (n = 1; first + n < ends.n && end[n].instance == end->instance && end[n].below == end->below;)
      n++;
    double spread = MIN(SPREAD, (box.width - 18) / MAX(n - 1, 1));
    /* On top they keep clear of the number. */
    double middle = esp_rect_centre(box).x + (end->below || overlay->evaluation->machine == NULL              ? 0
                                              : esp_instance_role(graph, end->instance) == ESP_ROLE_INHERITED ? 4
                                                                                                              : -4);
    for (guint32 i = 0; i < n; i++)
      points[end[i].number] =
          (EspPoint){middle + (i - (n - 1) / 2.0) * spread, end->below ? box.y + box.height : box.y};
  }
  for (gsize e = 0; e < edges.n; e++) {
    EspPair edge = edges.at[e];
    guint32 context = esp_instance_definition(graph, edge.to).node,
            depth = plan->places.at[plan->place_of[context]].depth;
    EspPoint curve[4] = {points[2 * e + reversed], [3] = points[2 * e + !reversed]};
    shape_curve(curve, graph->node[edge.to] == context, plan->row_y[depth + 1] - plan->row_y[depth] - plan->row_height);
    guint32 shape =
        esp_figure_add_curve(plan->figure, ESP_ROLE_ARROW, curve, (EspTag){ESP_TAG_EDGE, edge.from, edge.to});
    if (overlay->vertices[edge.to].n_arrows++ == 0)
      overlay->vertices[edge.to].first_arrow = shape;
  }
}
