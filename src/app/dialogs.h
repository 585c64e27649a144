/* The questions that the window asks about files. Each calls back only if the user goes on. */
#pragma once

#include "app/window.h"

/* What to do next, as one of the window's actions. */
typedef struct {
  const char *action; /* or NULL */
  GVariant *target;   /* or NULL */
} EspSequel;

void esp_dialog_complain(EspWindow *window, const char *heading, const char *path, const GError *error);

typedef void (*EspFileChosen)(EspWindow *window, const char *path, void *data);
/* With a suggested name it asks where to save, and else what to open. The filter may be NULL. */
void esp_dialog_choose_file(EspWindow *window, const char *title, const char *near, const char *suggestion,
                            GtkFileFilter *filter, EspFileChosen chosen, void *data, GDestroyNotify free_data);

/* Saves, asking where if it must or if told to, and then does the sequel. */
void esp_dialog_save(EspWindow *window, EspSourceKind kind, gboolean elsewhere, EspSequel sequel);
/* Returns whether the document's text may be dropped. If not, it asks, and does the sequel again once it may. */
gboolean esp_dialog_may_drop(EspWindow *window, EspSourceKind kind, EspSequel sequel);
