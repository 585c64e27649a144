#include "app/editor.h"

#include "app/clipboard.h"
#include "app/findbar.h"
#include "app/veil.h"

enum { TAG_STEP, TAG_SELECTION, TAG_ERROR, TAG_WARNING, N_TAGS };

struct _EspEditor {
  AdwBin parent_instance;
  GtkTextView *view;
  GtkTextBuffer *buffer;
  EspFindBar *find_bar;
  GtkWidget *veil_notice;

  EspModel *model;
  EspSourceKind kind;
  GtkSourceLanguage *language;
  GtkTextTag *tags[N_TAGS];
  GtkTextMark *sight;        /* what to scroll to; a mark works before the lines have been measured */
  gboolean pointing, moving; /* the model is moving the cursor; the user is */
  EspTag selection;
};

G_DEFINE_FINAL_TYPE(EspEditor, esp_editor, ADW_TYPE_BIN)

GtkTextView *esp_editor_get_view(EspEditor *self) { return self->view; }
GtkTextBuffer *esp_editor_get_buffer(EspEditor *self) { return self->buffer; }
void esp_editor_find(EspEditor *self) { esp_find_bar_open(self->find_bar); }

static const EspSource *source_of(EspEditor *self) { return self->model->latest->workspace->sources[self->kind]; }

static GtkTextIter iter_at(EspEditor *self, guint32 offset) {
  EspPlace place = esp_source_place(source_of(self), offset);
  GtkTextIter iter;
  gtk_text_buffer_get_iter_at_line_offset(self->buffer, &iter, (int)place.line - 1, (int)place.column - 1);
  return iter;
}

static guint32 offset_of(EspEditor *self, const GtkTextIter *iter) {
  return esp_source_offset(source_of(self),
                           (EspPlace){gtk_text_iter_get_line(iter) + 1, gtk_text_iter_get_line_offset(iter) + 1});
}

static void clear_tag(EspEditor *self, int tag) {
  GtkTextIter start, end;
  gtk_text_buffer_get_bounds(self->buffer, &start, &end);
  esp_buffer_untag(self->tags[tag], start, &end);
}

static void scroll_to(EspEditor *self, const GtkTextIter *iter) {
  gtk_text_buffer_move_mark(self->buffer, self->sight, iter);
  gtk_text_view_scroll_to_mark(self->view, self->sight, 0.08, FALSE, 0, 0);
}

/* The editor that the user is in scrolls only if it must. */
static void light(EspEditor *self, int tag, EspSpan span, gboolean must_scroll) {
  clear_tag(self, tag);
  if (span.source != self->kind || !esp_model_is_current(self->model))
    return;
  GtkTextIter start = iter_at(self, span.start), end = iter_at(self, span.end);
  gtk_text_buffer_apply_tag(self->buffer, self->tags[tag], &start, &end);
  if (must_scroll || !gtk_widget_has_focus(GTK_WIDGET(self->view)))
    scroll_to(self, &start);
}

static void on_computed(EspEditor *self) {
  clear_tag(self, TAG_ERROR);
  clear_tag(self, TAG_WARNING);
  if (self->model->latest == NULL)
    return;
  ESP_EACH (diagnostic, &self->model->latest->workspace->run->diagnostics) {
    gboolean is_error = diagnostic->severity == ESP_SEVERITY_ERROR,
             empty = diagnostic->span.start == diagnostic->span.end;
    if (diagnostic->span.source != self->kind || diagnostic->severity == ESP_SEVERITY_NOTE || (empty && !is_error))
      continue;
    GtkTextIter start = iter_at(self, diagnostic->span.start), end = iter_at(self, diagnostic->span.end);
    if (empty && gtk_text_iter_ends_line(&end))
      gtk_text_iter_backward_char(&start);
    else if (empty)
      gtk_text_iter_forward_char(&end);
    gtk_text_buffer_apply_tag(self->buffer, self->tags[is_error ? TAG_ERROR : TAG_WARNING], &start, &end);
  }
}

static void on_stepped(EspEditor *self) { light(self, TAG_STEP, self->model->frame.spans[self->kind], FALSE); }

static void on_selected(EspEditor *self) {
  EspModel *model = self->model;
  light(self, TAG_SELECTION,
        model->selection.kind != ESP_TAG_NONE ? esp_subject_span(&model->results, model->selection, self->kind)
                                              : ESP_NO_SPAN,
        !self->moving && !esp_tag_equal(self->selection, model->selection));
  self->selection = model->selection;
}

static void on_pointed(EspEditor *self, const EspSpan *span) {
  if (span->source != self->kind)
    return;
  GtkTextIter start = iter_at(self, span->start);
  self->pointing = TRUE;
  gtk_text_buffer_place_cursor(self->buffer, &start);
  self->pointing = FALSE;
  gtk_widget_activate_action(GTK_WIDGET(self), "win.reveal", "u", self->kind);
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
  scroll_to(self, &start);
}

static void on_mark_set(EspEditor *self, const GtkTextIter *where, GtkTextMark *mark) {
  if (mark != gtk_text_buffer_get_insert(self->buffer) || self->pointing ||
      !gtk_widget_is_focus(GTK_WIDGET(self->view)) || !esp_model_is_current(self->model))
    return;
  self->moving = TRUE;
  esp_model_move_cursor(self->model, self->kind);
  self->moving = FALSE;
}

static gboolean on_tooltip(EspEditor *self, int x, int y, gboolean by_keyboard, GtkTooltip *tooltip) {
  GtkTextIter iter;
  gtk_text_view_window_to_buffer_coords(self->view, GTK_TEXT_WINDOW_WIDGET, x, y, &x, &y);
  if (self->model->latest == NULL || self->model->edited ||
      !gtk_text_view_get_iter_at_location(self->view, &iter, x, y))
    return FALSE;
  guint32 offset = offset_of(self, &iter);
  ESP_EACH (diagnostic, &self->model->latest->workspace->run->diagnostics)
    if (diagnostic->span.source == self->kind && diagnostic->span.start <= offset &&
        offset < MAX(diagnostic->span.end, diagnostic->span.start + 1)) {
      g_autofree char *message = esp_abridge(diagnostic->message, ESP_LONGEST_MESSAGE);
      gtk_tooltip_set_text(tooltip, message);
      return TRUE;
    }
  return FALSE;
}

static GdkRGBA rgba(guint32 rgb, float alpha) {
  EspColour colour = esp_colour(rgb);
  return (GdkRGBA){(float)colour.red, (float)colour.green, (float)colour.blue, alpha};
}

static void follow_theme(EspEditor *self) {
  const EspTheme *theme = esp_current_theme();
  const GdkRGBA colours[N_TAGS] = {rgba(theme->focus, 0.45F), rgba(theme->glows[ESP_GLOW_SELECTED], 0.25F),
                                   rgba(theme->hues[ESP_HUE_RED].line, 1), rgba(theme->hues[ESP_HUE_AMBER].line, 1)};
  for (int tag = 0; tag < N_TAGS; tag++)
    g_object_set(self->tags[tag], tag < TAG_ERROR ? "background-rgba" : "underline-rgba", &colours[tag], NULL);
  gtk_source_buffer_set_style_scheme(
      GTK_SOURCE_BUFFER(self->buffer),
      gtk_source_style_scheme_manager_get_scheme(
          gtk_source_style_scheme_manager_get_default(),
          adw_style_manager_get_dark(adw_style_manager_get_default()) ? "Adwaita-dark" : "Adwaita"));
}

/* The highlighter cannot pause within a line, however long. */
static void choose_language(EspEditor *self) {
  gtk_source_buffer_set_language(GTK_SOURCE_BUFFER(self->buffer),
                                 gtk_widget_get_visible(self->veil_notice) ? NULL : self->language);
}

void esp_editor_set_language(EspEditor *self, const char *id) {
  self->language = gtk_source_language_manager_get_language(gtk_source_language_manager_get_default(), id);
  choose_language(self);
}

void esp_editor_bind(EspEditor *self, EspModel *model, EspSourceKind kind) {
  self->model = model;
  self->kind = kind;
  esp_listen(self->veil_notice, "notify::visible", choose_language, self);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 kind == ESP_SOURCE_GRAMMAR ? _("Grammar") : _("Program"), -1);
  esp_listen(model, "computed", on_computed, self);
  esp_listen(model, "stepped", on_stepped, self);
  esp_listen(model, "selected", on_selected, self);
  esp_listen(model, "pointed", on_pointed, self);
  esp_listen(self->buffer, "mark-set", on_mark_set, self);
  esp_listen(self->view, "query-tooltip", on_tooltip, self);
}

static gboolean thaw(void *adjustment) {
  g_object_thaw_notify(adjustment);
  return G_SOURCE_REMOVE;
}

/* A text view may measure its lines as it paints, when it is too late to lay out its scroll bars, and GTK then warns.
 * So they hear of it after the frame. */
static void esp_editor_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
  GtkScrollable *view = GTK_SCROLLABLE(ESP_EDITOR(widget)->view);
  GtkAdjustment *adjustments[] = {gtk_scrollable_get_hadjustment(view), gtk_scrollable_get_vadjustment(view)};
  for (gsize i = 0; i < G_N_ELEMENTS(adjustments); i++) {
    g_object_freeze_notify(G_OBJECT(adjustments[i]));
    g_idle_add_full(G_PRIORITY_HIGH, thaw, g_object_ref(adjustments[i]), g_object_unref);
  }
  GTK_WIDGET_CLASS(esp_editor_parent_class)->snapshot(widget, snapshot);
}

static void esp_editor_class_init(EspEditorClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  widget_class->snapshot = esp_editor_snapshot;
  g_type_ensure(GTK_SOURCE_TYPE_VIEW);
  g_type_ensure(ESP_TYPE_FIND_BAR);
  gtk_widget_class_set_template_from_resource(widget_class, ESP_RESOURCES "/editor.ui");
  gtk_widget_class_bind_template_child(widget_class, EspEditor, view);
  gtk_widget_class_bind_template_child(widget_class, EspEditor, find_bar);
  gtk_widget_class_bind_template_child(widget_class, EspEditor, veil_notice);
}

static void esp_editor_init(EspEditor *self) {
  GtkTextIter start;
  gtk_widget_init_template(GTK_WIDGET(self));
  self->buffer = gtk_text_view_get_buffer(self->view);
  for (int tag = 0; tag < N_TAGS; tag++)
    self->tags[tag] = gtk_text_buffer_create_tag(self->buffer, NULL, tag < TAG_ERROR ? NULL : "underline",
                                                 PANGO_UNDERLINE_ERROR, NULL);
  gtk_text_buffer_get_start_iter(self->buffer, &start);
  self->sight = gtk_text_buffer_create_mark(self->buffer, NULL, &start, TRUE);
  gtk_source_buffer_set_highlight_matching_brackets(GTK_SOURCE_BUFFER(self->buffer), FALSE);
  esp_veil_long_lines(self->buffer, self->veil_notice);
  esp_clipboard_keep_plain(self->view);
  esp_find_bar_bind(self->find_bar, self->view);
  esp_listen(adw_style_manager_get_default(), "notify::dark", follow_theme, self);
  esp_listen(adw_style_manager_get_default(), "notify::high-contrast", follow_theme, self);
  follow_theme(self);
}
