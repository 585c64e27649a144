/* Each window has a file NAME.ini, and holds a lock on NAME.lock for as long as it lives. The system drops the lock
 * when the process dies, however that happens, so a copy whose lock can be had has lost its owner. */
#include "app/recovery.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/file.h>
#include <unistd.h>

enum { VERSION = 1, DELAY = 700 /* ms */ };

static const char *const groups[ESP_N_SOURCES] = {"grammar", "program"};

typedef struct {
  char *path, *lock_path;
  int lock;
} Copy;

struct EspRecovery {
  EspDocument *documents[ESP_N_SOURCES];
  Copy own, found;
  GKeyFile *found_keys;
  guint timer;
};

static char *folder_path(void) { return g_build_filename(g_get_user_state_dir(), "espalier", "unsaved", NULL); }

static void release(Copy *copy, gboolean remove) {
  if (copy->path != NULL && remove) {
    g_unlink(copy->path);
    g_unlink(copy->lock_path);
  }
  if (copy->path != NULL && copy->lock >= 0)
    close(copy->lock);
  g_clear_pointer(&copy->path, g_free);
  g_clear_pointer(&copy->lock_path, g_free);
}

static gboolean claim(Copy *copy, const char *name) {
  g_autofree char *folder = folder_path();
  g_mkdir_with_parents(folder, 0700);
  *copy = (Copy){g_strdup_printf("%s/%s.ini", folder, name), g_strdup_printf("%s/%s.lock", folder, name)};
  copy->lock = open(copy->lock_path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
  if (copy->lock < 0 || flock(copy->lock, LOCK_EX | LOCK_NB) != 0)
    release(copy, FALSE);
  return copy->path != NULL;
}

static gboolean write_copy(EspRecovery *recovery) {
  g_autoptr(GKeyFile) keys = g_key_file_new();
  g_autofree char *name = g_uuid_string_random();
  gboolean needed = FALSE;
  g_key_file_set_integer(keys, "espalier", "version", VERSION);
  for (int source = 0; source < ESP_N_SOURCES; source++) {
    EspDocument *document = recovery->documents[source];
    g_autofree char *text = esp_buffer_text(document->buffer);
    g_autofree char *uri = document->path != NULL ? g_filename_to_uri(document->path, NULL, NULL) : NULL;
    g_autofree char *escaped = g_uri_escape_string(text, G_URI_RESERVED_CHARS_ALLOWED_IN_PATH "{}|\"<>[]", TRUE);
    g_key_file_set_string(keys, groups[source], "text", escaped);
    g_key_file_set_boolean(keys, groups[source], "unsaved", esp_document_is_unsaved(document));
    if (uri != NULL)
      g_key_file_set_string(keys, groups[source], "uri", uri);
    if (document->name != NULL)
      g_key_file_set_string(keys, groups[source], "name", document->name);
    needed |= esp_document_is_unsaved(document);
  }
  if (!needed)
    release(&recovery->own, TRUE);
  return !needed || ((recovery->own.path != NULL || claim(&recovery->own, name)) &&
                     g_key_file_save_to_file(keys, recovery->own.path, NULL));
}

static gboolean on_due(void *data) {
  EspRecovery *recovery = data;
  recovery->timer = 0;
  if (!write_copy(recovery))
    g_message("Unsaved text cannot be kept under %s", g_get_user_state_dir());
  return G_SOURCE_REMOVE;
}

static void on_changed(EspRecovery *recovery) {
  if (recovery->timer == 0)
    recovery->timer = g_timeout_add(DELAY, on_due, recovery);
}

EspRecovery *esp_recovery_new(EspDocument *const documents[ESP_N_SOURCES]) {
  EspRecovery *recovery = g_new0(EspRecovery, 1);
  for (int source = 0; source < ESP_N_SOURCES; source++) {
    recovery->documents[source] = documents[source];
    g_signal_connect_swapped(documents[source], "changed", G_CALLBACK(on_changed), recovery);
    g_signal_connect_swapped(documents[source]->buffer, "changed", G_CALLBACK(on_changed), recovery);
  }
  return recovery;
}

void esp_recovery_free(EspRecovery *recovery) {
  for (int source = 0; source < ESP_N_SOURCES; source++) {
    g_signal_handlers_disconnect_by_data(recovery->documents[source], recovery);
    g_signal_handlers_disconnect_by_data(recovery->documents[source]->buffer, recovery);
  }
  g_clear_handle_id(&recovery->timer, g_source_remove);
  g_clear_pointer(&recovery->found_keys, g_key_file_unref);
  release(&recovery->own, TRUE);
  release(&recovery->found, FALSE);
  g_free(recovery);
}

gboolean esp_recovery_find(EspRecovery *recovery) {
  g_autofree char *path = folder_path();
  g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
  for (const char *file; folder != NULL && (file = g_dir_read_name(folder)) != NULL;) {
    g_autofree char *name = g_str_has_suffix(file, ".ini") ? g_strndup(file, strlen(file) - strlen(".ini")) : NULL;
    g_autoptr(GKeyFile) keys = g_key_file_new();
    if (name == NULL || !claim(&recovery->found, name))
      continue;
    /* A copy from a later version is left for that version. */
    if (g_key_file_load_from_file(keys, recovery->found.path, G_KEY_FILE_NONE, NULL) &&
        g_key_file_get_integer(keys, "espalier", "version", NULL) == VERSION) {
      recovery->found_keys = g_steal_pointer(&keys);
      return TRUE;
    }
    release(&recovery->found, FALSE);
  }
  return FALSE;
}

static void restore_document(EspDocument *document, GKeyFile *keys, const char *group) {
  g_autofree char *escaped = g_key_file_get_string(keys, group, "text", NULL);
  g_autofree char *bytes = g_uri_unescape_string(escaped, NULL);
  g_autofree char *text = g_utf8_make_valid(bytes != NULL ? bytes : "", -1);
  g_autofree char *name = g_key_file_get_string(keys, group, "name", NULL);
  g_autofree char *uri = g_key_file_get_string(keys, group, "uri", NULL);
  g_autofree char *path = uri != NULL ? g_filename_from_uri(uri, NULL, NULL) : NULL;
  if (path == NULL || !esp_document_open(document, path, NULL, NULL))
    esp_document_begin(document, name, text);
  if (g_key_file_get_boolean(keys, group, "unsaved", NULL)) {
    esp_buffer_replace(document->buffer, text);
    gtk_text_buffer_set_modified(document->buffer, TRUE);
  }
}

void esp_recovery_settle(EspRecovery *recovery, gboolean restore) {
  for (int source = 0; source < ESP_N_SOURCES && restore; source++)
    restore_document(recovery->documents[source], recovery->found_keys, groups[source]);
  release(&recovery->found, !restore || write_copy(recovery));
  g_clear_pointer(&recovery->found_keys, g_key_file_unref);
}
