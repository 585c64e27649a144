#include "app/details.h"

#include "base/text.h"
#include "expr/format.h"
#include "views/explain.h"

enum { PAGE_ALGORITHM, PAGE_INSPECTOR };
enum { LONGEST_LINE = 2000 };

struct _EspDetails {
  AdwBin parent_instance;
  GtkNotebook *tabs;
  GtkBox *code;
  GtkListBox *inspector, *problems, *output;
  GtkLabel *problems_title, *output_title;

  EspModel *model;
  EspTag inspected, selection;
  gboolean turned; /* to the inspector, by a selection and not by the user */
};

G_DEFINE_FINAL_TYPE(EspDetails, esp_details, ADW_TYPE_BIN)

static void empty_list(GtkListBox *list) {
  for (GtkListBoxRow *row; (row = gtk_list_box_get_row_at_index(list, 0)) != NULL;)
    gtk_list_box_remove(list, GTK_WIDGET(row));
}

static GtkWidget *new_label(const char *text, const char *style, double xalign) {
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", text, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR,
                                  "xalign", xalign, "yalign", 0.0, "hexpand", TRUE, NULL);
  if (style != NULL)
    gtk_widget_add_css_class(label, style);
  return label;
}

static GtkWidget *add_row(GtkListBox *list, const EspRow *row) {
  static const char *const styles[] = {
      [ESP_ROW_TITLE] = "heading", [ESP_ROW_HEADING] = "section", [ESP_ROW_TEXT] = NULL, [ESP_ROW_CODE] = "monospace"};
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 12);
  gboolean is_link = row->link.kind != ESP_TAG_NONE;
  gtk_box_append(GTK_BOX(box), new_label(row->text, is_link ? "accent" : styles[row->kind], 0));
  if (row->detail != NULL)
    gtk_box_append(GTK_BOX(box), new_label(row->detail, styles[row->kind], row->kind != ESP_ROW_CODE));
  gtk_box_set_homogeneous(GTK_BOX(box), row->kind == ESP_ROW_CODE);
  GtkWidget *widget = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, "activatable", is_link, "focusable", is_link,
                                   "focus-on-click", FALSE, NULL);
  g_object_set_data_full(G_OBJECT(widget), "link", g_memdup2(&row->link, sizeof row->link), g_free);
  gtk_list_box_append(list, widget);
  return widget;
}

static void add_rows(GtkListBox *list, const EspRows *rows) {
  ESP_EACH (row, rows)
    add_row(list, row);
}

static void on_link(EspDetails *self, GtkListBoxRow *row) {
  g_autoptr(GtkListBoxRow) held = g_object_ref(row); /* following the link refills its list */
  const EspSpan *span = g_object_get_data(G_OBJECT(held), "span");
  esp_model_follow(self->model, *(const EspTag *)g_object_get_data(G_OBJECT(held), "link"));
  if (span != NULL)
    esp_model_point(self->model, *span);
}

/* With nothing selected, the inspector follows the step. */
static void inspect(EspDetails *self) {
  EspModel *model = self->model;
  EspTag subject = model->selection.kind != ESP_TAG_NONE ? model->selection : model->frame.subject;
  if (!gtk_widget_get_mapped(GTK_WIDGET(self->inspector)) || esp_tag_equal(subject, self->inspected))
    return;
  g_autoptr(EspArena) arena = esp_arena_new(NULL);
  self->inspected = subject;
  empty_list(self->inspector);
  if (esp_subject_exists(&model->results, subject)) {
    EspRows rows = esp_explain(arena, &model->results, model->figure, subject);
    add_rows(self->inspector, &rows);
  }
  gtk_adjustment_set_value(gtk_list_box_get_adjustment(self->inspector), 0);
}

static void add_problem(EspDetails *self, EspArena *arena, const EspWorkspace *workspace,
                        const EspDiagnostic *diagnostic) {
  static const char *const icons[] = {"dialog-error-symbolic", "dialog-warning-symbolic",
                                      "dialog-information-symbolic"};
  static const char *const styles[] = {"error", "warning", "dim-label"};
  guint32 line = esp_source_place(workspace->sources[diagnostic->span.source], diagnostic->span.start).line;
  const char *place = esp_arena_printf(
      arena, diagnostic->span.source == ESP_SOURCE_GRAMMAR ? _("Grammar, line %u: %s") : _("Program, line %u: %s"),
      line, diagnostic->message);
  GtkWidget *row = add_row(self->problems, &(EspRow){ESP_ROW_TEXT, esp_shorten_text(arena, place, LONGEST_LINE)});
  GtkWidget *icon =
      g_object_new(GTK_TYPE_IMAGE, "icon-name", icons[diagnostic->severity], "valign", GTK_ALIGN_START, NULL);
  gtk_widget_add_css_class(icon, styles[diagnostic->severity]);
  gtk_box_prepend(GTK_BOX(gtk_list_box_row_get_child(GTK_LIST_BOX_ROW(row))), icon);
  g_object_set(row, "activatable", TRUE, "focusable", TRUE, NULL);
  g_object_set_data_full(G_OBJECT(row), "span", g_memdup2(&diagnostic->span, sizeof diagnostic->span), g_free);
}

static void set_title(GtkLabel *label, const char *title, guint32 count) {
  g_autofree char *counted = g_strdup_printf("%s (%u)", title, count);
  gtk_label_set_text(label, count > 0 ? counted : title);
}

static void list_problems(EspDetails *self, EspArena *arena) {
  const EspWorkspace *workspace = self->model->latest != NULL ? self->model->latest->workspace : NULL;
  guint32 n = 0, n_serious = 0;
  EspRows rest = {0};
  empty_list(self->problems);
  for (EspSeverity severity = ESP_SEVERITY_ERROR; workspace != NULL && severity <= ESP_SEVERITY_NOTE; severity++)
    ESP_EACH (diagnostic, &workspace->run->diagnostics) {
      n_serious += diagnostic->severity == severity && severity != ESP_SEVERITY_NOTE;
      if (diagnostic->severity == severity && n++ < ESP_MOST_ROWS)
        add_problem(self, arena, workspace, diagnostic);
    }
  esp_explain_more(arena, n - MIN(n, ESP_MOST_ROWS), &rest);
  add_rows(self->problems, &rest);
  set_title(self->problems_title, _("Problems"), n_serious);
  (workspace != NULL && workspace->run->n_errors > 0 ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(
      GTK_WIDGET(self->problems_title), "error");
}

static void list_output(EspDetails *self, EspArena *arena) {
  const EspEvaluation *evaluation = self->model->results.evaluation;
  guint32 n = evaluation != NULL ? evaluation->output.n : 0;
  EspRows rows = {0};
  for (guint32 i = 0; i < MIN(n, ESP_MOST_ROWS); i++) {
    EspValue value = evaluation->values[evaluation->output.at[i]];
    const char *text = value.kind == ESP_VALUE_STRING
                           ? esp_shorten(arena, value.slice->data, value.slice->size, LONGEST_LINE)
                           : esp_value_brief(arena, value, LONGEST_LINE);
    esp_vec_push(arena, &rows, (EspRow){ESP_ROW_TEXT, text, NULL, {ESP_TAG_INSTANCE, evaluation->output.at[i]}});
  }
  esp_explain_more(arena, n - rows.n, &rows);
  empty_list(self->output);
  add_rows(self->output, &rows);
  set_title(self->output_title, _("Output"), n);
}

static void on_computed(EspDetails *self) {
  g_autoptr(EspArena) arena = esp_arena_new(NULL);
  const EspShow *show = esp_model_show(self->model);
  g_auto(GStrv) lines = g_strsplit(show != NULL && show->pseudocode != NULL ? show->pseudocode : "", "\n", -1);
  esp_empty_box(self->code);
  for (char **line = lines; *line != NULL; line++)
    gtk_box_append(self->code, new_label(*line, NULL, 0));
  list_problems(self, arena);
  list_output(self, arena);
  self->inspected = (EspTag){ESP_NONE};
}

static GtkAdjustment *code_adjustment(EspDetails *self) {
  return gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(gtk_widget_get_parent(GTK_WIDGET(self->code))));
}

static void light_line(EspDetails *self) {
  guint32 number = 0;
  for (GtkWidget *line = gtk_widget_get_first_child(GTK_WIDGET(self->code)); line != NULL;
       line = gtk_widget_get_next_sibling(line)) {
    gboolean current = number++ == self->model->frame.line;
    graphene_rect_t box;
    (current ? gtk_widget_add_css_class : gtk_widget_remove_css_class)(line, "current");
    if (current && gtk_widget_compute_bounds(line, GTK_WIDGET(self->code), &box))
      gtk_adjustment_clamp_page(code_adjustment(self), box.origin.y - 2 * box.size.height,
                                box.origin.y + 3 * box.size.height);
  }
}

static gboolean on_laid_out(GtkWidget *self, GdkFrameClock *clock, void *data) {
  light_line(ESP_DETAILS(self));
  return G_SOURCE_REMOVE;
}

/* New lines have no places until the frame after they are laid out. */
static void on_code_resized(EspDetails *self) {
  gtk_widget_add_tick_callback(GTK_WIDGET(self), on_laid_out, NULL, NULL);
}

static void on_stepped(EspDetails *self) {
  light_line(self);
  inspect(self);
}

static void on_selected(EspDetails *self) {
  gboolean selected = self->model->selection.kind != ESP_TAG_NONE;
  int page = gtk_notebook_get_current_page(self->tabs);
  if (selected && page == PAGE_ALGORITHM && !esp_tag_equal(self->selection, self->model->selection)) {
    gtk_notebook_set_current_page(self->tabs, PAGE_INSPECTOR);
    self->turned = TRUE;
  } else if (!selected && self->turned) {
    gtk_notebook_set_current_page(self->tabs, PAGE_ALGORITHM);
  }
  self->selection = self->model->selection;
  inspect(self);
}

static void on_page(EspDetails *self) { self->turned = FALSE; }

void esp_details_bind(EspDetails *self, EspModel *model) {
  self->model = model;
  esp_listen(model, "computed", on_computed, self);
  esp_listen(model, "stepped", on_stepped, self);
  esp_listen(model, "selected", on_selected, self);
  esp_listen(self->inspector, "map", inspect, self);
  esp_listen(code_adjustment(self), "changed", on_code_resized, self);
  esp_listen(self->tabs, "switch-page", on_page, self);
}

static void esp_details_class_init(EspDetailsClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  gtk_widget_class_set_template_from_resource(widget_class, ESP_RESOURCES "/details.ui");
  gtk_widget_class_bind_template_child(widget_class, EspDetails, tabs);
  gtk_widget_class_bind_template_child(widget_class, EspDetails, code);
  gtk_widget_class_bind_template_child(widget_class, EspDetails, inspector);
  gtk_widget_class_bind_template_child(widget_class, EspDetails, problems);
  gtk_widget_class_bind_template_child(widget_class, EspDetails, output);
  gtk_widget_class_bind_template_child(widget_class, EspDetails, problems_title);
  gtk_widget_class_bind_template_child(widget_class, EspDetails, output_title);
  gtk_widget_class_bind_template_callback(widget_class, on_link);
}

static void esp_details_init(EspDetails *self) { gtk_widget_init_template(GTK_WIDGET(self)); }
