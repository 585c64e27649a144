/* Cuts, copies and pastes plain text. GTK's own way leaves out what is veiled, brings the tags along, and builds a
 * second buffer for whatever is pasted. */
#pragma once

#include <gtk/gtk.h>

void esp_clipboard_keep_plain(GtkTextView *view);
