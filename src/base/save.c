/* Not g_file_replace_contents: after a write that fails, it still puts the stump in place of the old file. */
#include "base/save.h"

#include <gio/gio.h>
#include <stdlib.h>

gboolean esp_save(const char *path, const void *bytes, gsize size, GError **error) {
  g_autofree char *target = realpath(path, NULL); /* GIO would write through a link in place */
  g_autoptr(GFile) file = g_file_new_for_path(target != NULL ? target : path);
  gboolean existed = g_file_query_exists(file, NULL);
  g_autoptr(GFileOutputStream) stream = g_file_replace(file, NULL, FALSE, G_FILE_CREATE_NONE, NULL, error);
  if (stream == NULL)
    return FALSE;
  if (g_output_stream_write_all(G_OUTPUT_STREAM(stream), bytes, size, NULL, NULL, error))
    return g_output_stream_close(G_OUTPUT_STREAM(stream), NULL, error);

  g_autoptr(GCancellable) abandon = g_cancellable_new();
  g_cancellable_cancel(abandon);
  g_output_stream_close(G_OUTPUT_STREAM(stream), abandon, NULL);
  if (!existed)
    g_file_delete(file, NULL, NULL);
  return FALSE;
}
