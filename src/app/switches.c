#include "app/switches.h"

struct _EspSwitches {
  AdwBin parent_instance;
  GtkDropDown *views;
  GtkStringList *titles;
  AdwBin *first; /* the view's main switch stands in the open, and the rest are in a popover */
  GtkMenuButton *more;
  GtkBox *rest;

  EspModel *model;
  const EspView *view; /* whose switches are there */
};

G_DEFINE_FINAL_TYPE(EspSwitches, esp_switches, ADW_TYPE_BIN)

static void on_view_chosen(EspSwitches *self) {
  const EspView *view = esp_views[gtk_drop_down_get_selected(self->views)];
  if (view != self->view)
    gtk_widget_activate_action(GTK_WIDGET(self), "win.view", "s", view->id);
}

static void on_chosen(EspSwitches *self, GParamSpec *spec, GtkDropDown *list) {
  const EspSwitch *option = g_object_get_data(G_OBJECT(list), "switch");
  esp_model_set_switch(self->model, option, esp_switch_choice(option, gtk_drop_down_get_selected(list))->id);
  if (adw_bin_get_child(self->first) == GTK_WIDGET(list))
    gtk_widget_activate_action(GTK_WIDGET(self), "win.focus-canvas", NULL);
}

static void on_typed(EspSwitches *self, GtkEditable *entry) {
  esp_model_set_switch(self->model, g_object_get_data(G_OBJECT(entry), "switch"), gtk_editable_get_text(entry));
}

static GtkWidget *new_control(EspSwitches *self, const EspSwitch *option) {
  const char *value = esp_model_get_switch(self->model, option);
  GtkWidget *control;
  if (option->kind == ESP_SWITCH_TEXT) {
    control = g_object_new(GTK_TYPE_ENTRY, "text", value != NULL ? value : "", "placeholder-text", _("all"), NULL);
    esp_listen(control, "changed", on_typed, self);
  } else {
    GtkStringList *titles = gtk_string_list_new(NULL);
    guint selected = 0;
    for (guint i = 0; esp_switch_choice(option, i)->id != NULL; i++) {
      gtk_string_list_append(titles, _(esp_switch_choice(option, i)->title));
      selected = g_strcmp0(esp_switch_choice(option, i)->id, value) == 0 ? i : selected;
    }
    control = gtk_drop_down_new(G_LIST_MODEL(titles), NULL);
    gtk_drop_down_set_selected(GTK_DROP_DOWN(control), selected);
    esp_listen(control, "notify::selected", on_chosen, self);
  }
  g_object_set_data(G_OBJECT(control), "switch", (void *)option);
  gtk_widget_set_tooltip_text(control, _(option->title));
  gtk_accessible_update_property(GTK_ACCESSIBLE(control), GTK_ACCESSIBLE_PROPERTY_LABEL, _(option->title), -1);
  return control;
}

static void on_computed(EspSwitches *self) {
  const EspView *view = self->model->latest != NULL ? self->model->view : NULL;
  if (view == self->view)
    return;
  self->view = view;
  if (view == NULL)
    return;
  for (guint i = 0; esp_views[i] != NULL; i++)
    if (esp_views[i] == view)
      gtk_drop_down_set_selected(self->views, i);
  adw_bin_set_child(self->first, NULL);
  esp_empty_box(self->rest);
  for (const EspSwitch *const *option = view->switches; *option != NULL; option++) {
    if (option == view->switches && (*option)->kind == ESP_SWITCH_CHOICE) {
      adw_bin_set_child(self->first, new_control(self, *option));
    } else if ((*option)->kind == ESP_SWITCH_CHOICE || (*option)->kind == ESP_SWITCH_TEXT) {
      gtk_box_append(self->rest,
                     g_object_new(GTK_TYPE_LABEL, "label", _((*option)->title), "xalign", 0.0, "margin-top", 4, NULL));
      gtk_box_append(self->rest, new_control(self, *option));
    }
  }
  gtk_widget_set_visible(GTK_WIDGET(self->more), gtk_widget_get_first_child(GTK_WIDGET(self->rest)) != NULL);
}

void esp_switches_bind(EspSwitches *self, EspModel *model) {
  self->model = model;
  esp_listen(model, "computed", on_computed, self);
  esp_listen(self->views, "notify::selected", on_view_chosen, self);
}

static void esp_switches_class_init(EspSwitchesClass *klass) {
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  gtk_widget_class_set_template_from_resource(widget_class, ESP_RESOURCES "/switches.ui");
  gtk_widget_class_bind_template_child(widget_class, EspSwitches, views);
  gtk_widget_class_bind_template_child(widget_class, EspSwitches, titles);
  gtk_widget_class_bind_template_child(widget_class, EspSwitches, first);
  gtk_widget_class_bind_template_child(widget_class, EspSwitches, more);
  gtk_widget_class_bind_template_child(widget_class, EspSwitches, rest);
}

static void esp_switches_init(EspSwitches *self) {
  gtk_widget_init_template(GTK_WIDGET(self));
  for (const EspView *const *view = esp_views; *view != NULL; view++)
    gtk_string_list_append(self->titles, _((*view)->title));
}
