/* The table of evaluators, what they all answer, and the one routine by which they compute an instance. */
#pragma once

#include "attr/graph.h"

/* The subject of each step is an instance. */
typedef enum {
  ESP_SORT_OPEN,    /* the cause needs it, or is ESP_NONE */
  ESP_SORT_KNOWN,   /* the cause needs it, and it is done or given */
  ESP_SORT_CYCLE,   /* the cause needs it, and it is still open */
  ESP_SORT_READY,   /* it joins the queue; the cause was the last that it waited for, or is ESP_NONE */
  ESP_SORT_STUCK,   /* the queue is empty, but it and others still wait; the cause is their number */
  ESP_SORT_COMPUTE, /* it has its value */
  ESP_SORT_FAULT,   /* its equation went wrong */
  ESP_SORT_BLOCK,   /* it gets no value, since the cause has none */
  ESP_N_SORT_STEPS,
} EspSortStep;

/* A failed check or a fault. */
typedef struct {
  EspInstance instance;
  EspSpan span;
  const char *kind, *message;
} EspFinding;

typedef struct {
  const EspGraph *graph;
  EspValue *values;
  EspNumbers order;             /* the instances that got a value, but for those of tokens */
  ESP_VEC(EspFinding) findings; /* in program order */
  EspNumbers output;            /* the effects that have a value, in post-order */

  /* Each edge that closed a cycle leads from an instance to an open one that it needs; `caller` leads back to that. */
  EspPairs closings;
  EspInstance *caller;

  EspMachine *machine;
  ESP_VEC(EspValue) inputs;
} EspEvaluation;

typedef struct {
  const char *id, *title;
  gboolean (*evaluate)(EspRun *run, EspEvaluation *evaluation, GError **error);
} EspEvaluator;

extern const EspEvaluator esp_evaluators[];

/* A cycle, a failed check and a fault are results, and are also reported as diagnostics. */
const EspEvaluation *esp_evaluate(EspRun *run, const EspEvaluator *evaluator, const EspGraph *graph, GError **error);

static inline gboolean esp_evaluation_is_clean(const EspEvaluation *evaluation) {
  return evaluation->findings.n == 0 && evaluation->closings.n == 0;
}

gboolean esp_evaluation_fails_a_check(const EspEvaluation *evaluation);
/* One of the cycles found: each instance is needed by the next, and the last by the first. */
EspNumbers esp_evaluation_cycle(EspArena *arena, const EspEvaluation *evaluation, guint32 index);
/* The instance's failed check or fault, or NULL. */
const EspFinding *esp_evaluation_finding(const EspEvaluation *evaluation, EspInstance instance);

/* For evaluators. Gives the instance its value, unless an argument has none or the equation goes wrong. */
gboolean esp_evaluation_compute(EspRun *run, EspEvaluation *evaluation, EspInstance instance, GError **error);

gboolean esp_dfs_evaluate(EspRun *run, EspEvaluation *evaluation, GError **error);
gboolean esp_kahn_evaluate(EspRun *run, EspEvaluation *evaluation, GError **error);
