/* Graphviz can be neither cancelled nor shared between threads, so it runs in a child process that can be killed. */
#include "base/install.h"
#include "figure/layout.h"

#include <gio/gio.h>

#define PATIENCE 2.0 /* seconds */

typedef struct {
  GSubprocess *child;
  GBytes *answer;
  gboolean finished;
} Exchange;

static void on_finished(GObject *child, GAsyncResult *result, void *data) {
  Exchange *exchange = data;
  g_subprocess_communicate_finish(exchange->child, result, &exchange->answer, NULL, NULL);
  exchange->finished = TRUE;
}

static gboolean wake(void *data) { return G_SOURCE_CONTINUE; }

static GBytes *ask(EspRun *run, GSubprocess *child, const GString *dot, double seconds) {
  g_autoptr(GMainContext) context = g_main_context_new();
  g_autoptr(GMainContextPusher) pusher = g_main_context_pusher_new(context);
  g_autoptr(GBytes) question = g_bytes_new(dot->str, dot->len);
  g_autoptr(GSource) ticks = g_timeout_source_new(20);
  g_autoptr(GTimer) timer = g_timer_new();
  g_autoptr(GCancellable) despair = g_cancellable_new();
  Exchange exchange = {child};

  g_source_set_callback(ticks, wake, NULL, NULL);
  g_source_attach(ticks, context);
  g_subprocess_communicate_async(child, question, despair, on_finished, &exchange);
  while (!exchange.finished) {
    g_main_context_iteration(context, TRUE);
    if (g_timer_elapsed(timer, NULL) > seconds || !esp_run_afford(run, 0, NULL))
      g_subprocess_force_exit(child);
    if (g_timer_elapsed(timer, NULL) > seconds + 1) /* under load, word of the child's end may never come */
      g_cancellable_cancel(despair);
  }
  g_source_destroy(ticks);
  (void)pusher;
  return exchange.answer;
}

/* helper.c has the format. */
static gboolean read_answer(EspArena *arena, GBytes *answer, const EspDrawing *drawing) {
  const EspPoint *pairs = g_bytes_get_data(answer, NULL), *end = pairs + g_bytes_get_size(answer) / sizeof *pairs;
  if (pairs == end || pairs->x < drawing->n_centres || pairs->x >= (double)(end - pairs))
    return FALSE;
  memcpy(drawing->centres, pairs + 1, drawing->n_centres * sizeof *pairs);
  for (const EspPoint *edge = pairs + 1 + (gsize)pairs->x; end - edge >= 2 + (gssize)(edge < end ? edge->y : 0);
       edge += 2 + (gsize)edge->y)
    if (edge->x < drawing->n_routes)
      drawing->routes[(gsize)edge->x] =
          (EspRoute){edge[1], esp_arena_copy(arena, edge + 2, (gsize)edge->y * sizeof *edge), (guint32)edge->y};
  return TRUE;
}

gboolean esp_graphviz_place(EspRun *run, const GString *dot, gboolean asked, const EspDrawing *drawing,
                            GError **error) {
  g_autofree char *helper = esp_install_layout_helper();
  g_autoptr(GSubprocess) child = g_subprocess_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE |
                                                      G_SUBPROCESS_FLAGS_STDERR_SILENCE,
                                                  error, helper, NULL);
  if (child == NULL)
    return FALSE;
  g_autoptr(GBytes) answer = ask(run, child, dot, asked ? run->budget.seconds : PATIENCE);
  if (!esp_run_afford(run, 0, error))
    return FALSE;
  return (answer != NULL && g_subprocess_get_successful(child) && read_answer(run->arena, answer, drawing)) ||
         esp_fail(error, ESP_ERROR_LIMIT, _("Graphviz could not place the figure"));
}
