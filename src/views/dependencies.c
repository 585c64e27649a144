/* The dependencies view: the graph over the tree, and an evaluator's way through it. */
#include "base/text.h"
#include "views/sort.h"

/* Lighting a cycle costs its length, so of many only the first and the chosen one get a step of their own. */
enum { MOST_CYCLE_STEPS = 20, MOST_LISTED = 14, LIST_GAP = 44, LIST_ROW = 23 };

static const EspSwitch cycle_switch = {"cycle", N_("Cycle"), ESP_SWITCH_PAGE};

static void add_act(EspShow *show, EspSort *sort, EspStep step) {
  EspAct act = sort->acts.n > 0 ? esp_vec_last(&sort->acts) : (EspAct){0};
  gboolean finishes = step.kind == ESP_SORT_COMPUTE || step.kind == ESP_SORT_FAULT || step.kind == ESP_SORT_BLOCK;
  if (step.kind == ESP_SORT_READY)
    esp_vec_push(show->arena, &sort->queue, step.subject);
  act = (EspAct){step, act.n_computed + (step.kind == ESP_SORT_COMPUTE), sort->queue.n, act.n_taken + finishes};
  if (step.kind == ESP_ACT_RESULT)
    act = (EspAct){step, sort->evaluation->order.n};
  if (step.kind == ESP_SORT_COMPUTE || step.kind == ESP_SORT_FAULT || step.kind == ESP_ACT_CYCLE)
    esp_vec_push(show->arena, &show->milestones, sort->acts.n);
  esp_vec_push(show->arena, &sort->acts, act);
}

static gboolean choose_cycle(EspShow *show, EspSort *sort, GError **error) {
  guint32 n = sort->evaluation->closings.n;
  guint64 page = esp_show_page(show, &cycle_switch);
  if (page > 0 && page >= n)
    return esp_fail(error, ESP_ERROR_USAGE, _("There is no cycle %llu: the search found %u"),
                    (unsigned long long)page + 1, n);
  sort->cycle = n > 0 ? page : ESP_NONE;
  if (n > 1)
    esp_vec_push(
        show->arena, &show->pagers,
        (EspPager){cycle_switch.id, esp_arena_printf(show->arena, _("cycle %u of %u"), sort->cycle + 1, n), page, n});
  return TRUE;
}

static gboolean prepare(EspShow *show, GError **error) {
  const EspGrammar *grammar = esp_workspace_sound_grammar(show->workspace, error);
  if (grammar != NULL && !grammar->has_equations)
    return esp_fail(error, ESP_ERROR_INAPPLICABLE,
                    _("This grammar has no equations, so nothing depends on anything. Add some after a rule, as in “E "
                      "-> E1 + T { E.val = E1.val + T.val }”, or look at the parse tree"));
  EspSort *sort = show->data = esp_arena_new0(show->arena, EspSort, 1);
  if (grammar == NULL || esp_show_tree(show, error) == NULL ||
      (sort->evaluation = esp_workspace_evaluation(show->workspace, error)) == NULL || !choose_cycle(show, sort, error))
    return FALSE;

  const EspTrace *trace = &show->workspace->stages[ESP_STAGE_EVALUATION].trace;
  guint32 cycle = 0;
  add_act(show, sort, (EspStep){ESP_ACT_START});
  ESP_EACH (step, &trace->steps) {
    add_act(show, sort, *step);
    if (step->kind == ESP_SORT_CYCLE && (cycle < MOST_CYCLE_STEPS || cycle == sort->cycle))
      add_act(show, sort, (EspStep){ESP_ACT_CYCLE, cycle});
    cycle += step->kind == ESP_SORT_CYCLE;
  }
  add_act(show, sort, (EspStep){ESP_ACT_RESULT});
  show->n_steps = sort->acts.n - 1;
  show->pseudocode = _(esp_sort_script(show)->pseudocode);
  if (trace->truncated)
    show->notice = esp_arena_printf(
        show->arena, _("Only the first %u steps are recorded. The last step shows the whole result."), ESP_TRACE_CAP);
  return TRUE;
}

/* Each instance is pale until the step that finishes it, which is the last unless the trace says otherwise. */
static void cue_instance(const EspOverlay *overlay, EspInstance instance, guint32 finished) {
  const EspEvaluation *evaluation = overlay->evaluation;
  const EspVertexShapes *shapes = &overlay->vertices[instance];
  EspFigure *figure = overlay->plan.figure;
  EspLook look = evaluation->values[instance].kind == ESP_VALUE_NONE ? ESP_LOOK_GHOST : ESP_LOOK_NORMAL;
  esp_figure_cue(figure, shapes->box, look, finished, ESP_NONE);
  esp_figure_cue(figure, shapes->value, look, finished, ESP_NONE);
  esp_figure_cue(figure, shapes->box, ESP_LOOK_WAITING, 0, finished);
  esp_figure_cue(figure, shapes->name, ESP_LOOK_WAITING, 0, finished);
  esp_figure_reveal(figure, shapes->value, finished);
  esp_figure_reveal(figure, shapes->badge, finished);
  for (guint32 i = 0; i < shapes->n_arrows; i++)
    esp_figure_cue(figure, shapes->first_arrow + i, ESP_LOOK_WAITING, 0, finished);
}

static void cue_cycle(const EspOverlay *overlay, guint32 index, guint32 step) {
  g_autoptr(EspArena) scratch = esp_arena_new(NULL);
  EspFigure *figure = overlay->plan.figure;
  EspNumbers cycle = esp_evaluation_cycle(scratch, overlay->evaluation, index);
  for (guint32 i = 0; i < cycle.n; i++) {
    const EspVertexShapes *shapes = &overlay->vertices[cycle.at[i]];
    esp_figure_cue(figure, shapes->box, ESP_LOOK_ALERT, step, step + 1);
    esp_figure_cue(figure, shapes->name, ESP_LOOK_ALERT, step, step + 1);
    esp_figure_cue(figure, esp_overlay_arrow(overlay, cycle.at[i], cycle.at[(i + 1) % cycle.n]), ESP_LOOK_ALERT, step,
                   step + 1);
  }
  esp_vec_push(figure->arena, &figure->spotlights, step);
}

static void cue_act(const EspOverlay *overlay, EspStep act, guint32 step, const guint32 *finished) {
  EspFigure *figure = overlay->plan.figure;
  const EspVertexShapes *shapes = &overlay->vertices[act.subject];
  gboolean opens = act.kind == ESP_SORT_OPEN || act.kind == ESP_SORT_READY;
  if (opens) {
    esp_figure_cue(figure, shapes->box, ESP_LOOK_OPEN, step, finished[act.subject]);
    esp_figure_cue(figure, shapes->name, ESP_LOOK_NORMAL, step, finished[act.subject]);
  }
  if (opens || step == finished[act.subject])
    esp_figure_focus(figure, shapes->box, step);
  for (guint32 i = 0; i < shapes->n_arrows && act.kind == ESP_SORT_COMPUTE; i++)
    esp_figure_focus(figure, shapes->first_arrow + i, step);
  if (act.cause == ESP_NONE || act.kind == ESP_SORT_STUCK)
    return;

  gboolean towards = act.kind == ESP_SORT_READY || act.kind == ESP_SORT_BLOCK;
  guint32 arrow = esp_overlay_arrow(overlay, towards ? act.cause : act.subject, towards ? act.subject : act.cause);
  esp_figure_cue(figure, arrow, act.kind == ESP_SORT_CYCLE ? ESP_LOOK_ALERT : ESP_LOOK_NORMAL, step,
                 act.kind == ESP_SORT_CYCLE ? step + 1 : ESP_NONE);
  esp_figure_focus(figure, arrow, step);
}

/* Beside the graph: each edge of the cycle, with the equation that made it. */
static void list_cycle(const EspOverlay *overlay, guint32 index, EspPoint at, const EspNumbers *steps) {
  const EspGraph *graph = overlay->evaluation->graph;
  const EspGrammar *grammar = graph->tree->grammar;
  EspFigure *figure = overlay->plan.figure;
  EspNumbers cycle = esp_evaluation_cycle(figure->arena, overlay->evaluation, index);
  guint32 first =
      esp_figure_add_line_of_text(figure, ESP_ROLE_VALUE, at, _("The cycle’s edges, and their equations"), (EspTag){0});
  double column = 0;
  for (guint32 i = 0; i < 2 * MIN(cycle.n, MOST_LISTED); i++) {
    guint32 row = i % MIN(cycle.n, MOST_LISTED);
    EspTag edge = {ESP_TAG_EDGE, cycle.at[row], cycle.at[(row + 1) % cycle.n]};
    EspDefinition definition = esp_instance_definition(graph, edge.b);
    const char *text =
        i == row ? esp_arena_printf(figure->arena, "%s → %s",
                                    esp_word_instance(figure->arena, graph, edge.a, definition.node),
                                    esp_word_instance(figure->arena, graph, edge.b, definition.node))
                 : esp_arena_printf(
                       figure->arena, _("line %u:  %s"),
                       esp_source_place(grammar->source, definition.equation->span.start).line,
                       esp_shorten_text(figure->arena,
                                        esp_word_equation(figure->arena, grammar, definition.rule, definition.equation),
                                        40));
    guint32 shape = esp_figure_add_line_of_text(
        figure, ESP_ROLE_LINK, (EspPoint){at.x + (i == row ? 0 : column + LIST_ROW), at.y + (row + 1.2) * LIST_ROW},
        text, edge);
    column = i == row ? MAX(column, figure->shapes.at[shape].box.width) : column;
  }
  if (cycle.n > MOST_LISTED)
    esp_figure_add_line_of_text(figure, ESP_ROLE_LINK, (EspPoint){at.x, at.y + (MOST_LISTED + 1.2) * LIST_ROW},
                                esp_arena_printf(figure->arena, _("… all %u edges"), cycle.n),
                                (EspTag){ESP_TAG_CYCLE, index});
  for (guint32 shape = first; shape < figure->shapes.n; shape++) {
    const EspShape *line = &figure->shapes.at[shape];
    esp_figure_reveal(figure, shape, ESP_NONE);
    ESP_EACH (step, steps)
      esp_figure_cue(figure, shape, shape == first || line->box.x == at.x ? ESP_LOOK_ALERT : ESP_LOOK_NORMAL, *step,
                     *step + 1);
  }
}

static void cue_cycles(const EspOverlay *overlay, const EspSort *sort) {
  EspFigure *figure = overlay->plan.figure;
  EspNumbers chosen_steps = {0};
  for (guint32 step = 0; step < sort->acts.n; step++) {
    EspStep act = sort->acts.at[step].step;
    guint32 cycle = act.kind == ESP_ACT_CYCLE ? act.subject : act.kind == ESP_ACT_RESULT ? sort->cycle : ESP_NONE;
    if (cycle != ESP_NONE)
      cue_cycle(overlay, cycle, step);
    if (cycle == sort->cycle)
      esp_vec_push(figure->arena, &chosen_steps, step);
  }
  guint32 box = overlay->vertices[sort->evaluation->closings.at[sort->cycle].to].box;
  if (box != ESP_NONE)
    figure->home = esp_rect_centre(figure->shapes.at[box].box);
  list_cycle(overlay, sort->cycle, (EspPoint){figure->bounds.x + figure->bounds.width + LIST_GAP, 0}, &chosen_steps);
}

static gboolean draw(EspShow *show, guint32 scene, EspFigure *figure, GError **error) {
  g_autoptr(EspArena) scratch = esp_run_scratch(show->workspace->run);
  const EspSort *sort = show->data;
  const EspEvaluation *evaluation = sort->evaluation;
  EspOverlay overlay;
  if (!esp_overlay_draw(&overlay, show, figure, evaluation, error))
    return FALSE;

  guint32 *finished = esp_arena_new0(scratch, guint32, evaluation->graph->count), n_lacking = 0;
  for (guint32 step = 1; step < sort->acts.n; step++)
    if (sort->acts.at[step].n_taken > sort->acts.at[step - 1].n_taken)
      finished[sort->acts.at[step].step.subject] = step;
  for (EspInstance instance = 0; instance < evaluation->graph->count; instance++) {
    if (finished[instance] == 0 && !esp_instance_is_token(evaluation->graph, instance))
      finished[instance] = show->n_steps;
    n_lacking += evaluation->values[instance].kind == ESP_VALUE_NONE;
    cue_instance(&overlay, instance, finished[instance]);
  }
  for (guint32 step = 1; step < sort->acts.n; step++)
    if (sort->acts.at[step].step.kind < ESP_N_SORT_STEPS)
      cue_act(&overlay, sort->acts.at[step].step, step, finished);
  ESP_EACH (finding, &evaluation->findings)
    esp_figure_cue(figure, overlay.vertices[finding->instance].box, ESP_LOOK_ALERT, finished[finding->instance],
                   ESP_NONE);
  if (sort->cycle != ESP_NONE)
    cue_cycles(&overlay, sort);

  esp_figure_add_key(figure, ESP_ROLE_GIVEN, ESP_LOOK_WAITING, _("waiting"));
  esp_figure_add_key(figure, ESP_ROLE_GIVEN, ESP_LOOK_OPEN, _(esp_sort_script(show)->open));
  esp_figure_add_key(figure, ESP_ROLE_GIVEN, ESP_LOOK_NORMAL, _("done"));
  if (n_lacking > 0)
    esp_figure_add_key(figure, ESP_ROLE_GIVEN, ESP_LOOK_GHOST, _("no value"));
  if (!esp_evaluation_is_clean(evaluation))
    esp_figure_add_key(figure, ESP_ROLE_GIVEN, ESP_LOOK_ALERT, sort->cycle != ESP_NONE ? _("cycle") : _("error"));
  return TRUE;
}

static const EspSwitch *const switches[] = {
    &esp_evaluator_switch, &esp_arrows_switch, &esp_attributes_switch, &esp_empty_switch,
    &esp_tree_switch,      &cycle_switch,      &esp_fold_switch,       NULL};
const EspView esp_dependencies_view = {"dependencies", N_("Dependencies"), switches, FALSE, prepare,
                                       draw,           esp_sort_frame};
