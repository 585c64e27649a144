/* A dependency graph drawn over its tree, in its finished state. A node is one row: its inherited attributes, its
 * symbol, then its synthesized attributes and the rule's own vertices. */
#pragma once

#include "views/treeplan.h"

extern const EspSwitch esp_arrows_switch;

/* Shapes; ESP_NONE for what is not drawn. */
typedef struct {
  guint32 box, name, value, badge;
  guint32 first_arrow, n_arrows; /* those of its arguments, which follow each other */
} EspVertexShapes;

typedef struct EspOverlay {
  EspTreePlan plan;
  const EspEvaluation *evaluation;
  EspVertexShapes *vertices; /* per instance */
  double *widest;            /* per instance, of the values that it had on the way to a fixed point */
  double box_height;         /* lower if there are no values to show */
} EspOverlay;

gboolean esp_overlay_draw(EspOverlay *overlay, EspShow *show, EspFigure *figure, const EspEvaluation *evaluation,
                          GError **error);
/* Adds, where the value stands, one that the instance had earlier. Returns the shape, or ESP_NONE. */
guint32 esp_overlay_add_change(const EspOverlay *overlay, const EspChange *change);
/* The shape of the edge, or ESP_NONE. */
guint32 esp_overlay_arrow(const EspOverlay *overlay, EspInstance needed, EspInstance user);
EspRole esp_instance_role(const EspGraph *graph, EspInstance instance);

/* arrows.c. The boxes must have their places. */
void esp_overlay_draw_arrows(EspOverlay *overlay, const EspRect *boxes);
