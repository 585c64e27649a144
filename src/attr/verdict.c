#include "attr/verdict.h"

#include <gio/gio.h>

enum { MOST_UNFOLDED = 2000, MOST_TRIED = 100 };

/* A copy of the grammar whose equations need less. It is for the tests only: its code still expects every input. */
static const EspGrammar *without(EspArena *arena, const EspGrammar *grammar, EspDependency off, gboolean circulars) {
  if (off.rule == ESP_NONE && !(circulars && grammar->has_circulars))
    return grammar;
  EspGrammar *copy = esp_arena_copy(arena, grammar, sizeof *grammar);
  copy->rules.at = esp_arena_copy(arena, grammar->rules.at, grammar->rules.n * sizeof(EspRule));
  copy->has_circulars &= !circulars;
  for (guint32 r = 0; r < grammar->rules.n; r++) {
    EspRule *rule = &copy->rules.at[r];
    if (r == off.rule || circulars)
      rule->equations.at = esp_arena_copy(arena, rule->equations.at, rule->equations.n * sizeof(EspEquation));
    for (guint32 e = 0; e < rule->equations.n && (r == off.rule || circulars); e++) {
      EspNumbers kept = {0};
      ESP_EACH (read, &rule->equations.at[e].reads) {
        const EspAttribute *attribute = esp_slot_attribute(grammar, rule, *read);
        if (!(r == off.rule && e == off.equation && *read == off.slot) &&
            !(circulars && attribute != NULL && attribute->bottom != NULL))
          esp_vec_push(arena, &kept, *read);
      }
      rule->equations.at[e].reads = kept;
    }
  }
  return copy;
}

/* A run for the exact test, which leaves the caller some of the budget to say what is known. */
static EspRun *new_trial_run(const EspRun *run, double patience) {
  double left = (double)(run->deadline - g_get_monotonic_time()) / G_USEC_PER_SEC;
  guint32 megabytes = run->budget.megabytes - MIN(run->n_bytes >> 20, run->budget.megabytes);
  return esp_run_new((EspBudget){MIN(0.8 * left, patience > 0 ? patience : left), MAX(megabytes / 4 * 3, 1)},
                     run->cancellable);
}

static EspRung blame_cycle(EspRun *run, const EspInduction *test, const char *reason) {
  g_autoptr(EspArena) scratch = esp_run_scratch(run);
  const EspTrial *trial = &esp_vec_last(&test->trials);
  EspLinks cycle = esp_trial_path(scratch, test, trial, trial->on_cycle, trial->on_cycle),
           links = esp_links_unfold(scratch, test, &cycle, MOST_UNFOLDED);
  EspRung rung = {0};
  ESP_EACH (link, &links)
    esp_rung_blame(run->arena, &rung, reason, link->rule, link->equation);
  return rung;
}

static gboolean decide(EspRun *run, EspVerdict *verdict, const EspGrammar *meant, GError **error) {
  EspRung *rung = &verdict->rungs[ESP_RUNG_NONCIRCULAR];
  gboolean on_purpose = meant != verdict->strong->grammar && verdict->strong->cyclic;
  if ((verdict->strong_as_meant = on_purpose ? esp_test_strong(run, meant, error) : verdict->strong) == NULL)
    return FALSE;
  *rung = (EspRung){ESP_ANSWER_YES,
                    on_purpose ? _("Every cycle passes through a %circular attribute.") : _("No program has a cycle.")};
  if (!verdict->strong_as_meant->cyclic && !verdict->options.always_exact)
    return TRUE;

  g_autoptr(EspRun) trial_run = new_trial_run(run, verdict->options.patience);
  verdict->exact = esp_test_exact(trial_run, meant, NULL);
  if (verdict->exact == NULL) {
    if (verdict->strong_as_meant->cyclic)
      *rung = (EspRung){ESP_ANSWER_UNDECIDED, _("The exact test, which is exponential, ran out of time or memory.")};
    return !g_cancellable_is_cancelled(run->cancellable) || esp_run_afford(run, 0, error);
  }
  esp_arena_own(run->arena, g_steal_pointer(&trial_run), (GDestroyNotify)esp_run_free);
  if (!verdict->exact->cyclic)
    return TRUE;
  *rung = blame_cycle(run, verdict->exact, _("Some program has a cycle."));
  return esp_verdict_find_witness(run, verdict, error);
}

const EspVerdict *esp_verdict_new(EspRun *run, const EspGrammar *grammar, EspVerdictOptions options, GError **error) {
  EspVerdict *verdict = esp_arena_new0(run->arena, EspVerdict, 1);
  const EspGrammar *tested = without(run->arena, grammar, options.off, FALSE);
  *verdict = (EspVerdict){grammar, options};
  if ((verdict->order = esp_test_ordered(run, tested, error)) == NULL ||
      (verdict->strong = esp_test_strong(run, tested, error)) == NULL)
    return NULL;
  verdict->rungs[ESP_RUNG_S] = esp_test_s_attributed(run, tested);
  verdict->rungs[ESP_RUNG_L] = esp_test_l_attributed(run, tested);
  if (!esp_run_check(run, error))
    return NULL;
  verdict->rungs[ESP_RUNG_ORDERED] = verdict->order->rung;
  verdict->rungs[ESP_RUNG_STRONG] =
      verdict->strong->cyclic
          ? blame_cycle(run, verdict->strong, _("With one graph for all subtrees of a symbol, a rule has a cycle."))
          : (EspRung){ESP_ANSWER_YES, _("Even with all subtrees of a symbol merged, no rule has a cycle.")};
  return decide(run, verdict, without(run->arena, tested, ESP_NO_DEPENDENCY, TRUE), error) ? verdict : NULL;
}

EspDependency esp_edge_dependency(const EspGraph *graph, EspInstance needed, EspInstance user) {
  EspDefinition definition = esp_instance_definition(graph, user);
  const guint32 *slot = definition.equation->reads.at;
  while (esp_graph_slot(graph, definition.node, *slot) != needed)
    slot++;
  return (EspDependency){definition.rule - graph->tree->grammar->rules.at,
                         definition.equation - definition.rule->equations.at, *slot};
}

static EspAnswer would_mend(const EspRun *run, const EspVerdict *verdict, EspDependency dependency, double patience) {
  g_autoptr(EspRun) trial_run = new_trial_run(run, patience);
  const EspGrammar *grammar = without(trial_run->arena, verdict->exact->grammar, dependency, FALSE);
  const EspInduction *test = esp_test_strong(trial_run, grammar, NULL);
  if (test != NULL && test->cyclic)
    test = esp_test_exact(trial_run, grammar, NULL);
  return test == NULL ? ESP_ANSWER_UNDECIDED : test->cyclic ? ESP_ANSWER_NO : ESP_ANSWER_YES;
}

/* Those that mend come first. Of those, one that runs against the flow is the likelier mistake, and one that %copy
 * supplied or that the cycle takes again and again is likelier to be honest plumbing. */
static int compare_suspects(const void *left, const void *right, void *data) {
  static const int ranks[] = {[ESP_ANSWER_YES] = 0, [ESP_ANSWER_UNDECIDED] = 1, [ESP_ANSWER_NO] = 2};
  const EspSuspect *a = left, *b = right;
  if (a->mends != b->mends)
    return ranks[a->mends] - ranks[b->mends];
  if (a->backward != b->backward)
    return b->backward - a->backward;
  return a->copied != b->copied ? a->copied - b->copied : ESP_COMPARE(a->n_times, b->n_times);
}

const EspSuspects *esp_verdict_suspects(EspRun *run, const EspVerdict *verdict, GError **error) {
  const EspWitness *witness = verdict->witness;
  EspSuspects *suspects = esp_arena_new0(run->arena, EspSuspects, 1);
  for (guint32 i = 0; witness != NULL && i < witness->cycle.n; i++) {
    EspDependency dependency =
        esp_edge_dependency(witness->graph, witness->cycle.at[i], witness->cycle.at[(i + 1) % witness->cycle.n]);
    guint32 s = 0;
    while (s < suspects->n && memcmp(&suspects->at[s].dependency, &dependency, sizeof dependency) != 0)
      s++;
    if (s == suspects->n)
      esp_vec_push(
          run->arena, suspects,
          (EspSuspect){dependency,
                       .copied = verdict->grammar->rules.at[dependency.rule].equations.at[dependency.equation].copied});
    suspects->at[s].n_times++;
    ESP_EACH (blamed, &verdict->rungs[ESP_RUNG_L].blame)
      suspects->at[s].backward |= blamed->from == dependency.rule && blamed->to == dependency.equation;
  }
  double patience = verdict->options.patience > 0 ? verdict->options.patience : run->budget.seconds / 2;
  for (guint32 s = 0; s < MIN(suspects->n, MOST_TRIED); s++)
    suspects->at[s].mends =
        would_mend(run, verdict, suspects->at[s].dependency, patience / MIN(suspects->n, MOST_TRIED));
  esp_vec_sort(suspects, compare_suspects, NULL);
  return esp_run_afford(run, 0, error) ? suspects : NULL;
}
