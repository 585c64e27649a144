#include "app/dialogs.h"

typedef struct {
  EspWindow *window;
  EspFileChosen chosen;
  void *data;
  GDestroyNotify free_data;
} Choosing;

typedef struct {
  EspWindow *window;
  EspSourceKind kind;
  EspSequel sequel;
} Errand;

void esp_dialog_complain(EspWindow *window, const char *heading, const char *path, const GError *error) {
  g_autofree char *name = g_filename_display_name(path);
  GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(window), heading, NULL);
  adw_message_dialog_format_body(
      ADW_MESSAGE_DIALOG(dialog),
      g_error_matches(error, ESP_ERROR, ESP_ERROR_ENCODING)
          ? _("%s\n\n%s. If it is text, save it as UTF-8, or start Espalier with --encoding.")
          : _("%s\n\n%s."),
      name, error->message);
  adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
  gtk_window_present(GTK_WINDOW(dialog));
}

static void on_chosen(GtkFileChooser *chooser, int response, Choosing *choosing) {
  g_autoptr(GFile) file = response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
  if (file != NULL && g_file_peek_path(file) != NULL)
    choosing->chosen(choosing->window, g_file_peek_path(file), choosing->data);
  if (choosing->free_data != NULL)
    choosing->free_data(choosing->data);
  g_free(choosing);
  g_object_unref(chooser);
}

void esp_dialog_choose_file(EspWindow *window, const char *title, const char *near, const char *suggestion,
                            GtkFileFilter *filter, EspFileChosen chosen, void *data, GDestroyNotify free_data) {
  GtkFileChooser *chooser = GTK_FILE_CHOOSER(gtk_file_chooser_native_new(
      title, GTK_WINDOW(window), suggestion != NULL ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN, NULL,
      NULL));
  if (near != NULL) {
    g_autoptr(GFile) file = g_file_new_for_path(near);
    g_autoptr(GFile) folder = g_file_get_parent(file);
    gtk_file_chooser_set_current_folder(chooser, folder, NULL);
  }
  if (suggestion != NULL)
    gtk_file_chooser_set_current_name(chooser, suggestion);
  if (filter != NULL) {
    g_autoptr(GtkFileFilter) all = gtk_file_filter_new();
    gtk_file_filter_set_name(all, _("All Files"));
    gtk_file_filter_add_pattern(all, "*");
    gtk_file_chooser_add_filter(chooser, filter);
    gtk_file_chooser_add_filter(chooser, all);
  }
  g_signal_connect(chooser, "response", G_CALLBACK(on_chosen),
                   g_memdup2(&(Choosing){window, chosen, data, free_data}, sizeof(Choosing)));
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(chooser), TRUE);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(chooser));
}

static Errand *errand_new(EspWindow *window, EspSourceKind kind, EspSequel sequel) {
  if (sequel.target != NULL)
    g_variant_ref(sequel.target);
  return g_memdup2(&(Errand){window, kind, sequel}, sizeof(Errand));
}

static void errand_free(void *data) {
  Errand *errand = data;
  g_clear_pointer(&errand->sequel.target, g_variant_unref);
  g_free(errand);
}

static void go_on(const Errand *errand) {
  if (errand->sequel.action != NULL)
    g_action_group_activate_action(G_ACTION_GROUP(errand->window), errand->sequel.action, errand->sequel.target);
}

static void save_to(EspWindow *window, const char *path, void *data) {
  const Errand *errand = data;
  g_autoptr(GError) error = NULL;
  if (esp_document_save(window->documents[errand->kind], path, &error))
    go_on(errand);
  else
    esp_dialog_complain(window, _("The File Was Not Saved"), path, error);
}

void esp_dialog_save(EspWindow *window, EspSourceKind kind, gboolean elsewhere, EspSequel sequel) {
  EspDocument *document = window->documents[kind];
  gboolean is_grammar = kind == ESP_SOURCE_GRAMMAR;
  g_autofree char *name = esp_document_suggest_name(document);
  if (document->path != NULL && !elsewhere)
    save_to(window, document->path, &(Errand){window, kind, sequel});
  else
    esp_dialog_choose_file(window, is_grammar ? _("Save Grammar") : _("Save Program"), document->path, name, NULL,
                           save_to, errand_new(window, kind, sequel), errand_free);
}

/* “Discard” is an answer to one question. If the sequel fails, or asks another that is cancelled, the text is still
 * there and still unsaved. */
static void on_answered(AdwMessageDialog *dialog, const char *response, Errand *errand) {
  EspWindow *window = errand->window;
  guint consents = GPOINTER_TO_UINT(g_object_get_data(G_OBJECT(dialog), "consents"));
  g_object_ref(window);
  gtk_window_set_transient_for(GTK_WINDOW(dialog), NULL); /* the sequel may close the window */
  window->consents = consents | (g_str_equal(response, "discard") ? 1U << errand->kind : 0);
  if (g_str_equal(response, "discard"))
    go_on(errand);
  else if (g_str_equal(response, "save"))
    esp_dialog_save(window, errand->kind, FALSE, errand->sequel);
  window->consents = 0;
  g_object_unref(window);
}

gboolean esp_dialog_may_drop(EspWindow *window, EspSourceKind kind, EspSequel sequel) {
  EspDocument *document = window->documents[kind];
  if (!esp_document_is_unsaved(document) || (window->consents & 1U << kind) != 0 ||
      (document->path == NULL && gtk_text_buffer_get_char_count(document->buffer) == 0))
    return TRUE;
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(adw_message_dialog_new(
      GTK_WINDOW(window), kind == ESP_SOURCE_GRAMMAR ? _("Save the Grammar?") : _("Save the Program?"),
      _("Its changes will be lost unless they are saved.")));
  Errand *errand = errand_new(window, kind, sequel);
  adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "discard", _("_Discard"), "save", _("_Save"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response(dialog, "save");
  adw_message_dialog_set_close_response(dialog, "cancel");
  g_object_set_data_full(G_OBJECT(dialog), "errand", errand, errand_free);
  g_object_set_data(G_OBJECT(dialog), "consents", GUINT_TO_POINTER(window->consents));
  g_signal_connect(dialog, "response", G_CALLBACK(on_answered), errand);
  gtk_window_present(GTK_WINDOW(dialog));
  return FALSE;
}
