#include "support.h"

EspWorkspace *esp_test_workspace(const char *grammar, const char *program, EspOptions options) {
  options.budget.seconds = 600; /* no test may fail because the machine is slow */
  EspWorkspace *workspace = esp_workspace_new(options, NULL);
  esp_workspace_set_text(workspace, ESP_SOURCE_GRAMMAR, "grammar", grammar);
  if (program != NULL)
    esp_workspace_set_text(workspace, ESP_SOURCE_PROGRAM, "program", program);
  return workspace;
}

char *esp_test_read(const char *path) {
  g_autofree char *full = g_test_build_filename(G_TEST_DIST, path, NULL);
  char *text = NULL;
  g_assert_true(g_file_get_contents(full, &text, NULL, NULL));
  return text;
}

static int compare_names(const void *a, const void *b) { return strcmp(*(char *const *)a, *(char *const *)b); }

GStrv esp_test_list(const char *folder) {
  g_autofree char *full = g_test_build_filename(G_TEST_DIST, folder, NULL);
  g_autoptr(GDir) dir = g_dir_open(full, 0, NULL);
  GPtrArray *names = g_ptr_array_new();
  for (const char *name; (name = g_dir_read_name(dir)) != NULL;)
    g_ptr_array_add(names, g_strdup(name));
  g_assert_cmpuint(names->len, >, 0);
  g_ptr_array_sort(names, compare_names);
  g_ptr_array_add(names, NULL);
  return (GStrv)g_ptr_array_free(names, FALSE);
}

char *esp_test_repeat(const char *before, const char *text, guint times, const char *after) {
  GString *whole = g_string_new(before);
  for (guint i = 0; i < times; i++)
    g_string_append(whole, text);
  return g_string_free(g_string_append(whole, after), FALSE);
}

char *esp_test_tree_text(const EspTree *tree) {
  GString *text = g_string_new(NULL);
  esp_tree_write(tree, text);
  return g_string_free(text, FALSE);
}
