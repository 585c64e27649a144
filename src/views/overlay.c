#include "views/overlay.h"

#include "expr/format.h"

#include <math.h>

enum { MOST_INSTANCES = 60000, LONGEST_VALUE = 12 };
enum {
  BOX_HEIGHT = 36,
  BARE_HEIGHT = 26,
  NARROWEST = 34,
  PADDING = 6,
  GAP = 6,
  BETWEEN = 12,
  BAND = 50,
  BADGE_HEIGHT = 14
};

static const EspChoice directions[] = {
    {"to-use", N_("From a Value to Its Use")}, {"to-need", N_("From a Use to What It Needs")}, {0}};
const EspSwitch esp_arrows_switch = {"arrows", N_("Arrows"), ESP_CHOICES(directions), .keeps_steps = TRUE};
const EspSwitch esp_attributes_switch = {"attributes", N_("Only These Attributes"), ESP_SWITCH_TEXT,
                                         .keeps_steps = TRUE};

EspRole esp_instance_role(const EspGraph *graph, EspInstance instance) {
  const EspAttribute *attribute = esp_instance_attribute(graph, instance);
  if (attribute == NULL)
    return ESP_ROLE_OWN;
  return esp_instance_is_token(graph, instance) ? ESP_ROLE_GIVEN
         : attribute->inherited                 ? ESP_ROLE_INHERITED
                                                : ESP_ROLE_SYNTHESIZED;
}

static const char *value_text(EspArena *arena, const EspEvaluation *evaluation, EspInstance instance) {
  const EspEquation *equation = esp_instance_definition(evaluation->graph, instance).equation;
  EspValue value = evaluation->values[instance];
  if (value.kind == ESP_VALUE_NONE)
    return evaluation->machine != NULL ? "?" : NULL;
  if (equation != NULL && equation->kind == ESP_STATEMENT_CHECK)
    return value.boolean ? "✓" : "✗";
  return esp_value_brief(arena, value, LONGEST_VALUE);
}

/* Sizes the boxes of a node, and sets them out on either side of its anchor. A box that is not drawn has no width. */
static void plan_row(EspOverlay *overlay, guint32 place, const char *const *wanted, EspRect *boxes,
                     const char **values) {
  const EspGraph *graph = overlay->evaluation->graph;
  EspFigure *figure = overlay->plan.figure;
  EspPlaced *placed = &overlay->plan.places.at[place];
  guint32 node = overlay->plan.spots.at[place].node, first = graph->first[node];
  guint32 n_inherited = esp_symbol(graph->tree->grammar, esp_tree_node(graph->tree, node)->symbol)->n_inherited;
  for (guint32 i = 0; i < graph->first[node + 1] - first; i++) {
    EspInstance instance = first + (i < n_inherited ? n_inherited - 1 - i : i);
    const char *name = esp_instance_name(graph, instance);
    if (wanted != NULL && !g_strv_contains(wanted, name))
      continue;
    values[instance] = value_text(figure->arena, overlay->evaluation, instance);
    double width = values[instance] == NULL ? esp_figure_measure(figure, ESP_ROLE_PROSE, name).x
                                            : MAX(esp_figure_measure(figure, ESP_ROLE_NAME, name).x,
                                                  esp_figure_measure(figure, ESP_ROLE_VALUE, values[instance]).x);
    width = ceil(MAX(MAX(width, overlay->widest[instance]) + 2 * PADDING, NARROWEST));
    double *side = i < n_inherited ? &placed->left : &placed->right;
    *side += (*side > overlay->plan.spots.at[place].label_width / 2 ? BETWEEN : GAP) + width;
    boxes[instance] =
        (EspRect){i < n_inherited ? -*side : *side - width, -overlay->box_height / 2, width, overlay->box_height};
  }
}

static void draw_box(EspOverlay *overlay, EspInstance instance, EspRect box, const char *value) {
  const EspGraph *graph = overlay->evaluation->graph;
  EspFigure *figure = overlay->plan.figure;
  EspVertexShapes *shapes = &overlay->vertices[instance];
  EspTag tag = {ESP_TAG_INSTANCE, instance};
  EspPoint centre = esp_rect_centre(box);
  shapes->box = esp_figure_add_box(figure, esp_instance_role(graph, instance), box,
                                   value == NULL ? esp_instance_name(graph, instance) : NULL, tag);
  if (value == NULL)
    return;
  shapes->name = esp_figure_add_text(figure, ESP_ROLE_NAME, (EspPoint){centre.x, centre.y - 7.5},
                                     esp_instance_name(graph, instance), tag);
  shapes->value = esp_figure_add_text(figure, ESP_ROLE_VALUE, (EspPoint){centre.x, centre.y + 8}, value, tag);
}

/* The number stands on the outer corner of the box: arrows use the middle, and the tree's branches the inner side. */
static void draw_badge(EspOverlay *overlay, EspInstance instance, EspRect box, guint32 number) {
  EspFigure *figure = overlay->plan.figure;
  const char *text = esp_arena_printf(figure->arena, "%u", number);
  double width = MAX(esp_figure_measure(figure, ESP_ROLE_BADGE, text).x + 4, BADGE_HEIGHT);
  gboolean left = esp_instance_role(overlay->evaluation->graph, instance) == ESP_ROLE_INHERITED;
  EspRect badge = {left ? box.x - 9 : box.x + box.width + 10 - width, box.y - (left || width > 21 ? 9 : 6), width,
                   BADGE_HEIGHT};
  overlay->vertices[instance].badge =
      esp_figure_add_box(figure, ESP_ROLE_BADGE, badge, text, (EspTag){ESP_TAG_INSTANCE, instance});
}

static void add_keys(const EspOverlay *overlay) {
  static const struct {
    EspRole role;
    const char *meaning;
  } keys[] = {{ESP_ROLE_INHERITED, N_("inherited")},    {ESP_ROLE_SYNTHESIZED, N_("synthesized")},
              {ESP_ROLE_GIVEN, N_("from the scanner")}, {ESP_ROLE_OWN, N_("local, check or effect")},
              {ESP_ROLE_ARROW, N_("is needed by")},     {ESP_ROLE_BADGE, N_("order")}};
  EspFigure *figure = overlay->plan.figure;
  gboolean present[ESP_N_ROLES] = {0},
           reversed = g_str_equal(esp_show_setting(overlay->plan.show, &esp_arrows_switch), "to-need");
  ESP_EACH (shape, &figure->shapes)
    present[shape->role] |= shape->tag.kind == ESP_TAG_INSTANCE || shape->tag.kind == ESP_TAG_EDGE;
  for (gsize i = 0; i < G_N_ELEMENTS(keys); i++)
    if (present[keys[i].role])
      esp_figure_add_key(figure, keys[i].role, ESP_LOOK_NORMAL,
                         keys[i].role == ESP_ROLE_ARROW && reversed ? _("needs") : _(keys[i].meaning));
}

gboolean esp_overlay_draw(EspOverlay *overlay, EspShow *show, EspFigure *figure, const EspEvaluation *evaluation,
                          GError **error) {
  g_autoptr(EspArena) scratch = esp_run_scratch(show->workspace->run);
  const EspGraph *graph = evaluation->graph;
  const char *filter = esp_show_setting(show, &esp_attributes_switch);
  g_auto(GStrv) wanted = filter[strspn(filter, ", ")] != '\0' ? g_strsplit_set(filter, ", ", -1) : NULL;
  EspRect *boxes = esp_arena_new0(scratch, EspRect, graph->count);
  const char **values = esp_arena_new0(scratch, const char *, graph->count);
  guint32 most_nodes = (guint64)MOST_INSTANCES * graph->tree->nodes.n / MAX(graph->count, graph->tree->nodes.n);

  *overlay = (EspOverlay){esp_tree_plan(show, figure, graph->tree, most_nodes), evaluation,
                          esp_arena_new0(figure->arena, EspVertexShapes, graph->count)};
  EspTreePlan *plan = &overlay->plan;
  overlay->box_height = evaluation->machine != NULL ? BOX_HEIGHT : BARE_HEIGHT;
  overlay->widest = esp_arena_new0(figure->arena, double, graph->count);
  ESP_EACH (change, &evaluation->history)
    overlay->widest[change->instance] =
        MAX(overlay->widest[change->instance],
            esp_figure_measure(figure, ESP_ROLE_VALUE, esp_value_brief(scratch, change->value, LONGEST_VALUE)).x);
  for (guint32 place = 0; place < plan->places.n; place++) {
    if (plan->spots.at[place].node != ESP_NONE)
      plan_row(overlay, place, (const char *const *)wanted, boxes, values);
    if (!esp_run_spend(show->workspace->run, 256, error))
      return FALSE;
  }
  if (!esp_tree_plan_draw(plan, overlay->box_height, BAND, ESP_ROLE_FAINT_BRANCH, error))
    return FALSE;
  for (EspInstance instance = 0; instance < graph->count; instance++) {
    EspPoint anchor = boxes[instance].width > 0 ? esp_tree_plan_anchor(plan, plan->place_of[graph->node[instance]])
                                                : (EspPoint){0, 0};
    overlay->vertices[instance] = (EspVertexShapes){ESP_NONE, ESP_NONE, ESP_NONE, ESP_NONE};
    boxes[instance].x += anchor.x;
    boxes[instance].y += anchor.y;
  }
  esp_overlay_draw_arrows(overlay, boxes);
  for (EspInstance instance = 0; instance < graph->count; instance++) {
    if (boxes[instance].width > 0)
      draw_box(overlay, instance, boxes[instance], values[instance]);
    if (!esp_run_spend(show->workspace->run, 64, error))
      return FALSE;
  }
  for (guint32 i = 0; i < evaluation->order.n; i++)
    if (boxes[evaluation->order.at[i]].width > 0)
      draw_badge(overlay, evaluation->order.at[i], boxes[evaluation->order.at[i]], i + 1);
  add_keys(overlay);
  return TRUE;
}

guint32 esp_overlay_arrow(const EspOverlay *overlay, EspInstance needed, EspInstance user) {
  const EspVertexShapes *shapes = &overlay->vertices[user];
  for (guint32 shape = shapes->first_arrow; shape < shapes->first_arrow + shapes->n_arrows; shape++)
    if (overlay->plan.figure->shapes.at[shape].tag.a == needed)
      return shape;
  return ESP_NONE;
}

guint32 esp_overlay_add_change(const EspOverlay *overlay, const EspChange *change) {
  EspFigure *figure = overlay->plan.figure;
  guint32 value = overlay->vertices[change->instance].value;
  if (value == ESP_NONE)
    return ESP_NONE;
  return esp_figure_add_text(figure, ESP_ROLE_VALUE, esp_rect_centre(figure->shapes.at[value].box),
                             esp_value_brief(figure->arena, change->value, LONGEST_VALUE),
                             figure->shapes.at[value].tag);
}
