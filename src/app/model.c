#include "app/model.h"

#include "base/table.h"
#include "views/offers.h"

enum { TYPING_PAUSE = 120, PATIENCE = 200 }; /* ms */
enum { COMPUTED, STEPPED, SELECTED, BUSY, PINNED, JUDGED, STAGED, POINTED, OFFERED, N_SIGNALS };

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(EspModel, esp_model, G_TYPE_OBJECT)

char *esp_buffer_text(GtkTextBuffer *buffer) {
  GtkTextIter start, end;
  gtk_text_buffer_get_bounds(buffer, &start, &end);
  return gtk_text_buffer_get_text(buffer, &start, &end, TRUE);
}

void esp_buffer_replace(GtkTextBuffer *buffer, const char *text) {
  GtkTextIter start, end;
  gtk_text_buffer_begin_user_action(buffer);
  gtk_text_buffer_get_bounds(buffer, &start, &end);
  gtk_text_buffer_delete(buffer, &start, &end);
  gtk_text_buffer_insert(buffer, &start, text, -1);
  gtk_text_buffer_end_user_action(buffer);
}

static void set_busy(EspModel *self, gboolean busy) {
  g_clear_handle_id(&self->busy_timer, g_source_remove);
  self->busy = busy;
  g_signal_emit(self, signals[BUSY], 0);
}

static gboolean on_impatient(void *self) {
  set_busy(self, TRUE);
  return G_SOURCE_REMOVE;
}

static void move_to(EspModel *self, guint32 step) {
  EspShow *show = self->shown != NULL ? self->shown->show : NULL;
  g_clear_pointer(&self->frame_arena, esp_arena_free);
  self->frame_arena = esp_arena_new(NULL);
  self->step = show != NULL ? MIN(step, show->n_steps) : 0;
  if (show != NULL)
    esp_run_renew(show->workspace->run);
  self->figure = show != NULL ? esp_show_figure(show, self->step, NULL) : NULL;
  self->frame = self->figure != NULL ? esp_show_frame(show, self->step, self->frame_arena)
                                     : (EspFrame){.line = ESP_NONE, .spans = {ESP_NO_SPAN, ESP_NO_SPAN}};
  self->question =
      self->figure != NULL && self->predicting ? esp_show_ask(show, self->step, self->frame_arena) : (EspQuestion){0};
  if (self->step != self->judged_step)
    g_clear_pointer(&self->feedback, g_free);
}

static gboolean keeps_old_figure(const EspModel *self, const EspOutcome *outcome) {
  gboolean invalid =
      outcome->show != NULL ? outcome->show->stand_in : g_error_matches(outcome->error, ESP_ERROR, ESP_ERROR_INVALID);
  return invalid && self->figure != NULL && self->shown->view == outcome->view &&
         self->shown->show->view == outcome->view;
}

static void on_changed(EspModel *self, GtkTextBuffer *buffer);

static void take_sample(EspModel *self, const EspOutcome *outcome) {
  GtkTextBuffer *program = self->buffers[ESP_SOURCE_PROGRAM];
  g_signal_handlers_block_by_func(program, on_changed, self);
  esp_buffer_replace(program, outcome->workspace->sources[ESP_SOURCE_PROGRAM]->text);
  gtk_text_buffer_set_modified(program, FALSE);
  g_signal_handlers_unblock_by_func(program, on_changed, self);
  self->wants_sample = FALSE;
}

static void on_computed(GObject *object, GAsyncResult *result, void *data) {
  EspModel *self = ESP_MODEL(object);
  EspOutcome *outcome = esp_outcome_finish(result);
  if (outcome != self->pending)
    return;
  self->pending = NULL;
  g_clear_object(&self->cancellable);
  if (self->wants_sample && esp_results(outcome->workspace).grammar != NULL)
    take_sample(self, outcome);

  /* The widgets still point into these until they have heard. */
  G_GNUC_UNUSED g_autoptr(EspOutcome) old_latest = self->latest;
  gboolean keeps = keeps_old_figure(self, outcome);
  G_GNUC_UNUSED g_autoptr(EspOutcome) old_shown = keeps ? NULL : self->shown;
  self->latest = esp_outcome_ref(outcome);
  self->view = outcome->view;
  self->edited = FALSE;
  if (!keeps) {
    self->shown = esp_outcome_ref(outcome);
    self->results = outcome->show != NULL ? esp_show_results(outcome->show) : esp_results(outcome->workspace);
    if (self->selection.kind == ESP_TAG_OWN)
      self->selection = (EspTag){0};
    /* The finished picture has all the answers. */
    gboolean asks = self->predicting && outcome->show != NULL && esp_show_has_questions(outcome->show);
    move_to(self, asks && self->wanted_step == ESP_NONE ? 0 : self->wanted_step);
  }
  if (self->wanted_selection.kind != ESP_TAG_NONE)
    self->selection = self->wanted_selection;
  self->wanted_selection = (EspTag){0};
  if (!esp_subject_exists(&self->results, self->selection))
    self->selection = (EspTag){0};
  set_busy(self, FALSE);
  for (int signal = COMPUTED; signal <= SELECTED; signal++)
    g_signal_emit(self, signals[signal], 0);
}

static void abandon(EspModel *self) {
  g_clear_handle_id(&self->pause_timer, g_source_remove);
  g_cancellable_cancel(self->cancellable);
  g_clear_object(&self->cancellable);
  self->pending = NULL;
}

static void compute(EspModel *self) {
  abandon(self);
  g_clear_pointer(&self->feedback, g_free);
  if (self->predicting)
    g_hash_table_insert(self->settings, (char *)esp_predict_switch.id, g_strdup("yes"));
  self->cancellable = g_cancellable_new();
  self->pending = esp_outcome_new(esp_buffer_text(self->buffers[ESP_SOURCE_GRAMMAR]),
                                  self->wants_sample ? NULL : esp_buffer_text(self->buffers[ESP_SOURCE_PROGRAM]),
                                  self->view, self->settings);
  self->pending->importer = self->importer;
  esp_outcome_compute(self->pending, self, self->cancellable, on_computed);
  if (self->busy_timer == 0)
    self->busy_timer = g_timeout_add(PATIENCE, on_impatient, self);
}

static gboolean on_pause(void *self) {
  compute(self);
  return G_SOURCE_REMOVE;
}

/* Pages, folds and the selection are numbers, which mean something else in another tree. */
static void forget_numbers(EspModel *self, gboolean same_forest) {
  for (const EspView *const *view = esp_views; *view != NULL; view++)
    for (const EspSwitch *const *option = (*view)->switches; *option != NULL; option++)
      if ((*option)->kind >= ESP_SWITCH_PAGE && !(same_forest && (*option)->outlives_tree))
        g_hash_table_remove(self->settings, (*option)->id);
  self->wanted_step = ESP_NONE;
  self->wanted_selection = (EspTag){0};
  esp_model_select(self, (EspTag){0});
}

static void on_changed(EspModel *self, GtkTextBuffer *buffer) {
  self->edited = TRUE;
  self->wants_sample &= buffer != self->buffers[ESP_SOURCE_PROGRAM];
  forget_numbers(self, FALSE);
  abandon(self);
  self->pause_timer = g_timeout_add(TYPING_PAUSE, on_pause, self);
}

void esp_model_begin(EspModel *self, const EspView *view, guint32 step, gboolean with_sample) {
  G_GNUC_UNUSED g_autoptr(EspOutcome) old_latest = g_steal_pointer(&self->latest);
  G_GNUC_UNUSED g_autoptr(EspOutcome) old_shown = g_steal_pointer(&self->shown);
  self->results = (EspResults){0};
  self->selection = (EspTag){0};
  self->view = view;
  self->wants_sample = with_sample;
  for (const EspView *const *each = esp_views; *each != NULL; each++)
    for (const EspSwitch *const *option = (*each)->switches; *option != NULL; option++)
      if ((*option)->kind == ESP_SWITCH_TEXT)
        g_hash_table_remove(self->settings, (*option)->id);
  esp_model_pin(self, "");
  move_to(self, 0);
  for (int signal = COMPUTED; signal <= SELECTED; signal++)
    g_signal_emit(self, signals[signal], 0);
  forget_numbers(self, FALSE);
  self->wanted_step = step;
  compute(self);
}

void esp_model_stop(EspModel *self) { g_cancellable_cancel(self->cancellable); }

void esp_model_set_view(EspModel *self, const EspView *view) {
  if (view == self->view)
    return;
  self->view = view;
  self->wanted_step = self->magnification > 0 ? 0 : ESP_NONE;
  compute(self);
}

const char *esp_model_get_switch(EspModel *self, const EspSwitch *option) {
  return g_hash_table_lookup(self->settings, option->id);
}

static void remember(EspModel *self, const EspSwitch *option, const char *value) {
  g_autoptr(GVariant) stored = g_settings_get_value(self->store, "switches");
  g_autoptr(GVariantDict) switches = g_variant_dict_new(stored);
  g_variant_dict_insert(switches, option->id, "s", value);
  g_settings_set_value(self->store, "switches", g_variant_dict_end(switches));
}

static void recall(EspModel *self) {
  g_autoptr(GVariant) stored = g_settings_get_value(self->store, "switches");
  const char *value;
  for (const EspView *const *view = esp_views; *view != NULL; view++)
    for (const EspSwitch *const *option = (*view)->switches; *option != NULL; option++)
      if ((*option)->kind == ESP_SWITCH_CHOICE && g_variant_lookup(stored, (*option)->id, "&s", &value) &&
          esp_table_find((*option)->choices, (*option)->row_size, "", value, NULL) != NULL)
        g_hash_table_insert(self->settings, (char *)(*option)->id, g_strdup(value));
}

void esp_model_set_switch(EspModel *self, const EspSwitch *option, const char *value) {
  /* The switches that only redraw leave the player where it is. */
  gboolean midway = self->figure != NULL && self->step < self->shown->show->n_steps;
  self->wanted_step = midway && option->keeps_steps ? self->step : ESP_NONE;
  if (option == &esp_tree_switch)
    forget_numbers(self, TRUE);
  if (!option->keeps_steps)
    g_hash_table_remove(self->settings, esp_picks_switch.id);
  for (const EspSwitch *const *other = option->resets; other != NULL && *other != NULL; other++)
    g_hash_table_remove(self->settings, (*other)->id);
  if (option->kind == ESP_SWITCH_CHOICE)
    remember(self, option, value);
  g_hash_table_insert(self->settings, (char *)option->id, g_strdup(value));
  compute(self);
}

static void copy_setting(void *id, void *value, void *settings) { g_hash_table_insert(settings, id, g_strdup(value)); }

void esp_model_preset(EspModel *self, GHashTable *settings) {
  g_hash_table_foreach(settings, copy_setting, self->settings);
  compute(self);
}

void esp_model_toggle_fold(EspModel *self, guint32 node) {
  const char *old = esp_model_get_switch(self, &esp_fold_switch);
  g_autoptr(GString) folds = g_string_new(old != NULL ? old : ",");
  g_autofree char *entry = g_strdup_printf(",%u,", node);
  if (g_string_replace(folds, entry, ",", 1) == 0)
    g_string_append(folds, entry + 1);
  esp_model_set_switch(self, &esp_fold_switch, folds->str);
}

void esp_model_set_step(EspModel *self, guint32 step) {
  if (self->latest == NULL)
    self->wanted_step = step;
  if (self->figure == NULL || MIN(step, self->shown->show->n_steps) == self->step)
    return;
  move_to(self, step);
  g_signal_emit(self, signals[STEPPED], 0);
}

void esp_model_present(EspModel *self, double magnification) {
  if (magnification > 0 && self->magnification == 0) {
    self->wanted_step = 0;
    esp_model_select(self, (EspTag){0});
    esp_model_set_step(self, 0);
  }
  self->magnification = magnification;
  g_signal_emit(self, signals[STAGED], 0);
}

void esp_model_select(EspModel *self, EspTag tag) {
  tag = esp_subject_exists(&self->results, tag) ? tag : (EspTag){0};
  if (esp_tag_equal(tag, self->selection))
    return;
  self->selection = tag;
  g_signal_emit(self, signals[SELECTED], 0);
}

void esp_model_pin(EspModel *self, const char *name) {
  char *copy = *name != '\0' ? g_strdup(name) : NULL;
  g_free(self->pinned);
  self->pinned = copy;
  g_signal_emit(self, signals[PINNED], 0);
}

static GtkTextIter cursor_of(EspModel *self, EspSourceKind kind) {
  GtkTextIter cursor;
  gtk_text_buffer_get_iter_at_mark(self->buffers[kind], &cursor, gtk_text_buffer_get_insert(self->buffers[kind]));
  return cursor;
}

static guint32 cursor_line(EspModel *self) {
  GtkTextIter cursor = cursor_of(self, ESP_SOURCE_PROGRAM);
  return gtk_text_iter_get_line(&cursor) + 1;
}

static gboolean is_blank(const GtkTextIter *iter) {
  return gtk_text_iter_is_end(iter) || g_unichar_isspace(gtk_text_iter_get_char(iter));
}

/* A cursor in white space means the word that it touches, or else the next on its line. */
static void snap(GtkTextIter *cursor) {
  GtkTextIter other = *cursor;
  if (!is_blank(cursor))
    return;
  if (!gtk_text_iter_backward_char(&other) || is_blank(&other))
    for (other = *cursor; is_blank(&other) && !gtk_text_iter_ends_line(&other);)
      gtk_text_iter_forward_char(&other);
  *cursor = other;
}

static guint32 offset_of(const EspSource *source, const GtkTextIter *iter) {
  return esp_source_offset(source,
                           (EspPlace){gtk_text_iter_get_line(iter) + 1, gtk_text_iter_get_line_offset(iter) + 1});
}

EspTag esp_model_at_cursor(EspModel *self, EspSourceKind kind) {
  GtkTextIter start, end;
  if (self->shown == NULL)
    return (EspTag){0};
  if (!gtk_text_buffer_get_selection_bounds(self->buffers[kind], &start, &end) && kind == ESP_SOURCE_PROGRAM) {
    snap(&start);
    end = start;
  }
  const EspSource *source = self->shown->workspace->sources[kind];
  return esp_subject_at(&self->results, (EspSpan){kind, offset_of(source, &start), offset_of(source, &end)});
}

void esp_model_move_cursor(EspModel *self, EspSourceKind kind) {
  guint32 line = esp_offer_line(esp_model_show(self));
  esp_model_select(self, esp_model_at_cursor(self, kind));
  if (kind == ESP_SOURCE_PROGRAM && line > 0 && (line != cursor_line(self) || self->pending != NULL) &&
      self->results.tree != NULL && self->view == self->shown->view)
    esp_model_follow(self, (EspTag){ESP_TAG_OFFER, ESP_OFFER_LINE, cursor_line(self)});
}

void esp_model_point(EspModel *self, EspSpan span) {
  if (span.source != ESP_NONE && !self->edited)
    g_signal_emit(self, signals[POINTED], 0, &span);
}

static void grant(EspModel *self, EspTag link) {
  g_autoptr(EspArena) arena = esp_arena_new(NULL);
  EspResults results = link.kind >= ESP_TAG_ACTION ? self->results : esp_results(self->latest->workspace);
  esp_run_renew(self->latest->workspace->run);
  if (link.kind == ESP_TAG_OFFER && link.a == ESP_OFFER_LINE && link.b == ESP_NONE)
    link.b = esp_offer_first_line(&results, cursor_line(self));
  EspRequest request = esp_link_request(arena, &results, link);
  if (request.grammar != NULL) {
    g_signal_emit(self, signals[OFFERED], 0, request.grammar);
    return;
  }
  if (request.pin != NULL) {
    esp_model_pin(self, request.pin);
    return;
  }
  for (const EspSwitch *const *option = request.drops; option != NULL && *option != NULL; option++)
    g_hash_table_remove(self->settings, (*option)->id);
  if (request.program != NULL && (link.kind == ESP_TAG_ACTION || !esp_model_shows_witness(self)))
    esp_buffer_replace(self->buffers[ESP_SOURCE_PROGRAM], request.program);
  if (request.view == NULL && request.option == NULL) {
    esp_model_select(self, request.selection);
    return;
  }
  guint32 step = self->step;
  self->view = request.view != NULL ? request.view : self->view;
  if (request.option != NULL)
    esp_model_set_switch(self, request.option, request.value);
  else
    compute(self);
  self->wanted_step = request.keeps_step ? step : request.step > 0 ? request.step : ESP_NONE;
  self->wanted_selection = request.selection;
}

gboolean esp_model_shows_witness(EspModel *self) { return esp_model_get_switch(self, &esp_witness_switch) != NULL; }

void esp_model_undo_witness(EspModel *self) {
  if (esp_model_shows_witness(self))
    gtk_text_buffer_undo(self->buffers[ESP_SOURCE_PROGRAM]);
}

void esp_model_follow(EspModel *self, EspTag link) {
  if (link.kind > ESP_TAG_STEP) {
    if (link.kind >= ESP_TAG_ACTION ? esp_model_is_current(self) : self->latest != NULL && !self->edited)
      grant(self, link);
    return;
  }
  if (link.kind == ESP_TAG_STEP) {
    esp_model_set_step(self, link.a);
    return;
  }
  esp_model_select(self, link);
  if (esp_model_is_current(self) &&
      (link.kind == ESP_TAG_RULE || link.kind == ESP_TAG_EQUATION || link.kind == ESP_TAG_EDGE))
    esp_model_point(self, esp_subject_span(&self->results, link, ESP_SOURCE_GRAMMAR));
}

static void esp_model_dispose(GObject *object) {
  EspModel *self = ESP_MODEL(object);
  abandon(self);
  g_clear_handle_id(&self->busy_timer, g_source_remove);
  G_OBJECT_CLASS(esp_model_parent_class)->dispose(object);
}

static void esp_model_finalize(GObject *object) {
  EspModel *self = ESP_MODEL(object);
  g_clear_pointer(&self->latest, esp_outcome_unref);
  g_clear_pointer(&self->shown, esp_outcome_unref);
  g_clear_pointer(&self->frame_arena, esp_arena_free);
  g_hash_table_unref(self->settings);
  g_free(self->pinned);
  g_free(self->feedback);
  g_object_unref(self->store);
  for (int source = 0; source < ESP_N_SOURCES; source++)
    g_object_unref(self->buffers[source]);
  G_OBJECT_CLASS(esp_model_parent_class)->finalize(object);
}

static void esp_model_class_init(EspModelClass *klass) {
  static const char *const names[] = {"computed", "stepped", "selected", "busy",   "pinned",
                                      "judged",   "staged",  "pointed",  "offered"};
  G_OBJECT_CLASS(klass)->dispose = esp_model_dispose;
  G_OBJECT_CLASS(klass)->finalize = esp_model_finalize;
  for (int signal = 0; signal < N_SIGNALS; signal++)
    signals[signal] = g_signal_new(names[signal], ESP_TYPE_MODEL, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                                   signal >= POINTED, G_TYPE_POINTER);
}

static void esp_model_init(EspModel *self) {
  self->settings = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
  move_to(self, 0);
}

EspModel *esp_model_new(GtkTextBuffer *grammar, GtkTextBuffer *program, GSettings *store) {
  EspModel *self = g_object_new(ESP_TYPE_MODEL, NULL);
  self->buffers[ESP_SOURCE_GRAMMAR] = g_object_ref(grammar);
  self->buffers[ESP_SOURCE_PROGRAM] = g_object_ref(program);
  self->store = g_object_ref(store);
  for (int source = 0; source < ESP_N_SOURCES; source++)
    g_signal_connect_object(self->buffers[source], "changed", G_CALLBACK(on_changed), self, G_CONNECT_SWAPPED);
  recall(self);
  return self;
}
