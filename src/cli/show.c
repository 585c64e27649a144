/* espalier-cli steps and export: what the window would show. */
#include "base/table.h"
#include "cli/command.h"
#include "figure/export.h"
#include "views/view.h"

#include <signal.h>

static const EspChoice engines[] = {
    [ESP_ENGINE_AUTO] = {"auto"}, [ESP_ENGINE_GRAPHVIZ] = {"graphviz"}, [ESP_ENGINE_BUILTIN] = {"builtin"}, {0}};

static EspShow *open_show(EspJob *job, GError **error) {
  const EspArguments *arguments = &job->arguments;
  const EspView *view = esp_view_find(arguments->view != NULL ? arguments->view : "", error);
  const EspChoice *engine = view != NULL ? ESP_TABLE_FIND(engines, "--layout", arguments->layout, error) : NULL;
  if (engine == NULL)
    return NULL;
  g_autoptr(GHashTable) settings = esp_view_read_settings(view, arguments->settings, error);
  /* A table can be named as the commands “table” and “parse” name it. */
  const char *kind =
      arguments->kind != NULL ||
              ESP_TABLE_FIND(esp_table_names, "", arguments->parser != NULL ? arguments->parser : "", NULL) == NULL
          ? arguments->kind
          : arguments->parser;
  if (kind != NULL && settings != NULL && ESP_TABLE_FIND(esp_table_names, "--kind", kind, error) == NULL)
    return NULL;
  if (kind != NULL && settings != NULL && !g_hash_table_contains(settings, "kind"))
    g_hash_table_insert(settings, (char *)"kind", g_strdup(kind));
  return settings != NULL ? esp_show_new(job->workspace, view, settings, (EspEngine)(engine - engines), error) : NULL;
}

static void note_omissions(EspJob *job, const EspShow *show) {
  if (show->notice != NULL)
    esp_note(job->workspace->run,
             ((EspSpan){job->workspace->sources[ESP_SOURCE_PROGRAM] != NULL ? ESP_SOURCE_PROGRAM : ESP_SOURCE_GRAMMAR,
                        0, 0}),
             "%s", show->notice);
}

gboolean esp_command_steps(EspJob *job, GError **error) {
  const EspShow *show = open_show(job, error);
  if (show == NULL)
    return FALSE;
  if (job->arguments.json)
    esp_json_open(job->out, "steps", '[');
  for (guint32 step = 1; step <= show->n_steps; step++) {
    g_autoptr(EspArena) scratch = esp_arena_new(NULL);
    EspFrame frame = esp_show_frame(show, step, scratch);
    if (!esp_run_afford(job->workspace->run, job->out->len, error))
      return FALSE;
    if (!job->arguments.json) {
      g_string_append_printf(job->out, "%4u  %-8s %s\n", step, frame.kind, frame.caption);
      continue;
    }
    esp_json_open(job->out, NULL, '{');
    esp_json_string(job->out, "kind", frame.kind);
    esp_json_string(job->out, "caption", frame.caption);
    esp_json_close(job->out, '}');
  }
  if (job->arguments.json)
    esp_json_close(job->out, ']');
  note_omissions(job, show);
  return TRUE;
}

gboolean esp_command_export(EspJob *job, GError **error) {
  const EspArguments *arguments = &job->arguments;
  if (arguments->output == NULL)
    return esp_fail(error, ESP_ERROR_USAGE, _("Name the file to write, with -o"));
  const EspExporter *exporter = esp_exporter_for(arguments->output, error);
  const EspTheme *theme = exporter != NULL ? ESP_TABLE_FIND(esp_themes, "--theme", arguments->theme, error) : NULL;
  EspShow *show = theme != NULL ? open_show(job, error) : NULL;
  guint64 step = show != NULL ? show->n_steps : 0;
  if (show == NULL || !esp_argument_number("--step", arguments->step, 0, show->n_steps, &step, error))
    return FALSE;

  signal(SIGPIPE, SIG_IGN); /* the layout's process may be gone before it has read the graph */
  EspPage page = {esp_show_figure(show, step, error), step, theme, esp_show_page_lines(show, step, job->arena)};
  if (page.figure == NULL || !esp_export(exporter, &page, arguments->output, error))
    return FALSE;
  if (arguments->json)
    esp_json_string(job->out, "layout",
                    engines[page.figure->by_graphviz ? ESP_ENGINE_GRAPHVIZ : ESP_ENGINE_BUILTIN].id);
  note_omissions(job, show);
  return TRUE;
}
