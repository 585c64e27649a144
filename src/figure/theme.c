#include "figure/theme.h"

const EspStyle esp_styles[ESP_N_ROLES] = {
    [ESP_ROLE_SYMBOL] = {ESP_FORM_TEXT, ESP_HUE_INK, 18},
    [ESP_ROLE_TERMINAL] = {ESP_FORM_TEXT, ESP_HUE_INK, 18, TRUE},
    [ESP_ROLE_NAME] = {ESP_FORM_TEXT, ESP_HUE_INK, 12},
    [ESP_ROLE_VALUE] = {ESP_FORM_TEXT, ESP_HUE_INK, 14, TRUE},
    [ESP_ROLE_NOTE] = {ESP_FORM_TEXT, ESP_HUE_GREY, 12},
    [ESP_ROLE_PROSE] = {ESP_FORM_TEXT, ESP_HUE_INK, 14},
    [ESP_ROLE_LINK] = {ESP_FORM_TEXT, ESP_HUE_BLUE, 14},
    [ESP_ROLE_POINTER] = {ESP_FORM_TEXT, ESP_HUE_BLUE, 12},
    [ESP_ROLE_INHERITED] = {ESP_FORM_SQUARE, ESP_HUE_AMBER, 14},
    [ESP_ROLE_SYNTHESIZED] = {ESP_FORM_ROUND, ESP_HUE_BLUE, 14},
    [ESP_ROLE_OWN] = {ESP_FORM_BEVELLED, ESP_HUE_GREEN, 14},
    [ESP_ROLE_GIVEN] = {ESP_FORM_ROUND, ESP_HUE_GREY, 14},
    [ESP_ROLE_TOKEN] = {ESP_FORM_SQUARE, ESP_HUE_GREY, 18, TRUE},
    [ESP_ROLE_BADGE] = {ESP_FORM_ROUND, ESP_HUE_GREY, 12},
    [ESP_ROLE_FOLD] = {ESP_FORM_TRIANGLE, ESP_HUE_GREY, 12},
    [ESP_ROLE_PANEL] = {ESP_FORM_ROUND, ESP_HUE_GREY, 14},
    [ESP_ROLE_CELL] = {ESP_FORM_SQUARE, ESP_HUE_GREY, 14},
    [ESP_ROLE_MARK] = {ESP_FORM_ROUND, ESP_HUE_BLUE, 14},
    [ESP_ROLE_FRAME] = {ESP_FORM_SQUARE, ESP_HUE_BLUE, 14},
    [ESP_ROLE_STATE] = {ESP_FORM_CIRCLE, ESP_HUE_INK, 14},
    [ESP_ROLE_PHRASE] = {ESP_FORM_ROUND, ESP_HUE_GREY, 14},
    [ESP_ROLE_PACKED] = {ESP_FORM_SQUARE, ESP_HUE_AMBER, 14},
    [ESP_ROLE_HANDLE] = {ESP_FORM_ROUND, ESP_HUE_AMBER, 14},
    [ESP_ROLE_SOCKET] = {ESP_FORM_CIRCLE, ESP_HUE_GREY, 12},
    [ESP_ROLE_LABEL] = {ESP_FORM_ROUND, ESP_HUE_GREY, 12},
    [ESP_ROLE_BRANCH] = {ESP_FORM_LINE, ESP_HUE_GREY},
    [ESP_ROLE_FAINT_BRANCH] = {ESP_FORM_DOTS, ESP_HUE_GREY},
    [ESP_ROLE_TRACK] = {ESP_FORM_LINE, ESP_HUE_BLUE},
    [ESP_ROLE_ARROW] = {ESP_FORM_ARROW, ESP_HUE_BLUE},
    [ESP_ROLE_INDUCED] = {ESP_FORM_ARROW, ESP_HUE_GREEN},
    [ESP_ROLE_SHIFT] = {ESP_FORM_ARROW, ESP_HUE_INK},
};

const EspTheme esp_themes[] = {
    {"light",
     0xffffff,
     0xf6d32d,
     {0, 0x9141ac, 0x33d17a, 0xdc8add},
     {{0x1c1c1f, 0xffffff},
      {0x62626a, 0xf1f1f3},
      {0xb56f00, 0xffecc7},
      {0x1a5fb4, 0xdce9fb},
      {0x1f7a4d, 0xdcf4e5},
      {0xc01c28, 0xfde4e4}}},
    {"dark",
     0x1e1e1e,
     0xc79c00,
     {0, 0xdc8add, 0x26a269, 0x9141ac},
     {{0xf4f4f6, 0x1e1e1e},
      {0xb0b0b8, 0x343438},
      {0xf0b04a, 0x4d3810},
      {0x7fb4f5, 0x1c3a60},
      {0x6fdc9f, 0x17432c},
      {0xff7b72, 0x571d1f}}},
    {"light-contrast",
     0xffffff,
     0xf6d32d,
     {0, 0x9141ac, 0x33d17a, 0xdc8add},
     {{0x000000, 0xffffff},
      {0x333338, 0xededf0},
      {0x7a4500, 0xffe3ad},
      {0x0a3d85, 0xcfe1fb},
      {0x0b5230, 0xcdf0db},
      {0x9c0410, 0xfdd9d9}},
     TRUE},
    {"dark-contrast",
     0x1e1e1e,
     0xa07d00,
     {0, 0xdc8add, 0x26a269, 0x9141ac},
     {{0xffffff, 0x1e1e1e},
      {0xdedee4, 0x303034},
      {0xffcd7a, 0x45310a},
      {0xaed2ff, 0x153155},
      {0x9cf0c0, 0x113a25},
      {0xffa59e, 0x4f1618}},
     TRUE},
    {0},
};

EspColour esp_colour(guint32 rgb) {
  return (EspColour){(rgb >> 16) / 255.0, ((rgb >> 8) & 0xff) / 255.0, (rgb & 0xff) / 255.0};
}

EspPen esp_theme_pen(const EspTheme *theme, EspRole role, EspLook look) {
  const EspStyle *style = &esp_styles[role];
  EspHue hue = look == ESP_LOOK_ALERT ? ESP_HUE_RED : style->hue;
  gboolean is_text = style->form == ESP_FORM_TEXT, filled = look == ESP_LOOK_NORMAL || look == ESP_LOOK_ALERT;
  EspPen pen = {.line = esp_colour(theme->hues[hue].line),
                .fill = esp_colour(filled ? theme->hues[hue].fill : theme->paper),
                .text = esp_colour(theme->hues[is_text ? hue : ESP_HUE_INK].line),
                .halo = esp_colour(theme->focus),
                .width = 1.4,
                .opacity = 1,
                .dashed = look == ESP_LOOK_GHOST || role == ESP_ROLE_INDUCED,
                .hollow = role == ESP_ROLE_FRAME};
  if (role == ESP_ROLE_PANEL || role == ESP_ROLE_CELL || role == ESP_ROLE_LABEL || role == ESP_ROLE_MARK)
    pen.width = role == ESP_ROLE_PANEL ? 0 : 0.8;
  if ((role == ESP_ROLE_CELL || role == ESP_ROLE_LABEL) && look != ESP_LOOK_ALERT)
    pen.fill = esp_colour(theme->paper);
  if (role == ESP_ROLE_FRAME || role == ESP_ROLE_TRACK)
    pen.width = 2.4;
  if (role == ESP_ROLE_BADGE) {
    pen.fill = pen.line;
    pen.text = esp_colour(theme->paper);
    pen.width = 0;
  }
  if (look == ESP_LOOK_OPEN || look == ESP_LOOK_ALERT)
    pen.width = style->form >= ESP_FORM_LINE ? 2.6 : 3.2;
  if (look == ESP_LOOK_WAITING || look == ESP_LOOK_GHOST)
    pen.opacity = is_text || look == ESP_LOOK_GHOST ? 0.65 : 0.38;
  if (theme->stark) {
    /* What waits is now not much paler than the rest, so it keeps its thin line. */
    pen.width *= look == ESP_LOOK_WAITING ? 1 : 1.5;
    pen.opacity = MIN(pen.opacity + 0.18, 1);
  }
  if (look == ESP_LOOK_HIDDEN)
    pen.opacity = 0;
  return pen;
}

static double mix(double a, double b, double t) { return a + (b - a) * t; }

static EspColour mix_colours(EspColour a, EspColour b, double t) {
  return (EspColour){mix(a.red, b.red, t), mix(a.green, b.green, t), mix(a.blue, b.blue, t)};
}

EspPen esp_pen_blend(EspPen a, EspPen b, double t) {
  return (EspPen){mix_colours(a.line, b.line, t),
                  mix_colours(a.fill, b.fill, t),
                  mix_colours(a.text, b.text, t),
                  b.halo,
                  mix(a.width, b.width, t),
                  mix(a.opacity, b.opacity, t),
                  mix(a.halo_opacity, b.halo_opacity, t),
                  b.dashed,
                  b.hollow};
}
