#include "app/veil.h"

enum { LONGEST = 1000, MARGIN = 100 }; /* characters */

static GtkTextTag *veil_of(GtkTextBuffer *buffer) {
  return gtk_text_tag_table_lookup(gtk_text_buffer_get_tag_table(buffer), "veil");
}

void esp_buffer_untag(GtkTextTag *tag, GtkTextIter from, const GtkTextIter *to) {
  while ((gtk_text_iter_has_tag(&from, tag) || gtk_text_iter_forward_to_tag_toggle(&from, tag)) &&
         gtk_text_iter_compare(&from, to) < 0) {
    GtkTextIter end = from;
    gtk_text_iter_forward_to_tag_toggle(&end, tag);
    if (gtk_text_iter_compare(&end, to) > 0)
      end = *to;
    gtk_text_buffer_remove_tag(gtk_text_iter_get_buffer(to), tag, &from, &end);
    from = end;
  }
}

static int line_start(GtkTextBuffer *buffer, int line) {
  GtkTextIter start;
  gtk_text_buffer_get_iter_at_line(buffer, &start, line);
  return gtk_text_iter_get_offset(&start);
}

/* Not gtk_text_iter_get_chars_in_line, which is wrong for an iterator that has outlived a change of tags. */
static gboolean is_long(GtkTextBuffer *buffer, int line) {
  return line_start(buffer, line + 1) - line_start(buffer, line) > LONGEST;
}

static void set_veiled(GtkTextBuffer *buffer, int from, int to, gboolean veiled) {
  GtkTextIter start, end;
  gtk_text_buffer_get_iter_at_offset(buffer, &start, from);
  gtk_text_buffer_get_iter_at_offset(buffer, &end, to);
  if (veiled)
    gtk_text_buffer_apply_tag(buffer, veil_of(buffer), &start, &end);
  else
    esp_buffer_untag(veil_of(buffer), start, &end);
}

/* The last two characters always show, since the line's end may be that long and must not be hidden. */
static void veil_line(GtkTextBuffer *buffer, int line) {
  int start = line_start(buffer, line), next = line_start(buffer, line + 1), end = next - 2, cursor;
  if (end - start <= LONGEST) {
    set_veiled(buffer, start, next, FALSE);
    return;
  }
  g_object_get(buffer, "cursor-position", &cursor, NULL);
  int first = cursor > next ? start : CLAMP(cursor - LONGEST / 2, start, end - LONGEST);
  set_veiled(buffer, start, first, TRUE);
  set_veiled(buffer, first, first + LONGEST, FALSE);
  set_veiled(buffer, first + LONGEST, end, TRUE);
  set_veiled(buffer, end, next, FALSE);
}

static void show_notice(GtkTextBuffer *buffer, GtkWidget *notice) {
  GtkTextIter start;
  gtk_text_buffer_get_start_iter(buffer, &start);
  gtk_widget_set_visible(notice, gtk_text_iter_forward_to_tag_toggle(&start, veil_of(buffer)));
}

static void on_inserted(GtkTextBuffer *buffer, const GtkTextIter *end, const char *text, int size, GtkWidget *notice) {
  int last = gtk_text_iter_get_line(end), first = gtk_text_iter_get_offset(end) - (int)g_utf8_strlen(text, size);
  GtkTextIter probe;
  gtk_text_buffer_get_iter_at_offset(buffer, &probe, first);
  set_veiled(buffer, first, gtk_text_iter_get_offset(end), FALSE);
  /* Strides of this length miss no long line. */
  for (int line; (line = gtk_text_iter_get_line(&probe)) < last;) {
    veil_line(buffer, line);
    gtk_text_buffer_get_iter_at_offset(buffer, &probe, line_start(buffer, line + 1) + LONGEST);
  }
  veil_line(buffer, last);
  show_notice(buffer, notice);
}

static void on_deleted(GtkTextBuffer *buffer, const GtkTextIter *start, const GtkTextIter *end, GtkWidget *notice) {
  veil_line(buffer, gtk_text_iter_get_line(start));
  show_notice(buffer, notice);
}

/* The stretch moves only when the cursor nears its edge, or the text would jump at every click. */
static void on_mark_set(GtkTextBuffer *buffer, const GtkTextIter *where, GtkTextMark *mark) {
  if (mark != gtk_text_buffer_get_insert(buffer) || !is_long(buffer, gtk_text_iter_get_line(where)))
    return;
  GtkTextIter from = *where, to = *where;
  gtk_text_iter_backward_chars(&from, MARGIN);
  gtk_text_iter_forward_chars(&to, MARGIN);
  if (gtk_text_iter_has_tag(&from, veil_of(buffer)) ||
      (gtk_text_iter_forward_to_tag_toggle(&from, veil_of(buffer)) && gtk_text_iter_compare(&from, &to) < 0))
    veil_line(buffer, gtk_text_iter_get_line(where));
}

void esp_veil_long_lines(GtkTextBuffer *buffer, GtkWidget *notice) {
  gtk_text_buffer_create_tag(buffer, "veil", "invisible", TRUE, NULL);
  g_signal_connect_object(buffer, "insert-text", G_CALLBACK(on_inserted), notice, G_CONNECT_AFTER);
  g_signal_connect_object(buffer, "delete-range", G_CALLBACK(on_deleted), notice, G_CONNECT_AFTER);
  g_signal_connect(buffer, "mark-set", G_CALLBACK(on_mark_set), NULL);
}
