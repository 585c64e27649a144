#include "app/clipboard.h"

static void on_copy(GtkTextView *view, const char *signal) {
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(view);
  GtkTextIter start, end;
  g_signal_stop_emission_by_name(view, signal);
  if (!gtk_text_buffer_get_selection_bounds(buffer, &start, &end))
    return;
  g_autofree char *text = gtk_text_buffer_get_text(buffer, &start, &end, TRUE);
  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(view)), text);
  if (g_str_equal(signal, "cut-clipboard"))
    gtk_text_buffer_delete_selection(buffer, TRUE, TRUE);
}

static void on_read(GObject *clipboard, GAsyncResult *result, void *data) {
  g_autoptr(GtkTextView) view = data;
  g_autofree char *text = gdk_clipboard_read_text_finish(GDK_CLIPBOARD(clipboard), result, NULL);
  if (text == NULL || gtk_widget_get_root(GTK_WIDGET(view)) == NULL)
    return;
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(view);
  gtk_text_buffer_begin_user_action(buffer);
  gtk_text_buffer_delete_selection(buffer, TRUE, TRUE);
  gtk_text_buffer_insert_at_cursor(buffer, valid, -1);
  gtk_text_buffer_end_user_action(buffer);
  gtk_text_view_scroll_to_mark(view, gtk_text_buffer_get_insert(buffer), 0, FALSE, 0, 0);
}

static void on_paste(GtkTextView *view) {
  g_signal_stop_emission_by_name(view, "paste-clipboard");
  gdk_clipboard_read_text_async(gtk_widget_get_clipboard(GTK_WIDGET(view)), NULL, on_read, g_object_ref(view));
}

void esp_clipboard_keep_plain(GtkTextView *view) {
  g_signal_connect(view, "copy-clipboard", G_CALLBACK(on_copy), "copy-clipboard");
  g_signal_connect(view, "cut-clipboard", G_CALLBACK(on_copy), "cut-clipboard");
  g_signal_connect(view, "paste-clipboard", G_CALLBACK(on_paste), NULL);
}
