/* Pango lays a line out whole, which takes seconds for a megabyte. So all of a long line but a stretch round the cursor
 * is made invisible. The text itself stays as it is. */
#pragma once

#include <gtk/gtk.h>

/* The notice is visible while anything is veiled. */
void esp_veil_long_lines(GtkTextBuffer *buffer, GtkWidget *notice);
/* Only where the tag is, since GTK lays out anew all the lines that it is taken from. */
void esp_buffer_untag(GtkTextTag *tag, GtkTextIter from, const GtkTextIter *to);
