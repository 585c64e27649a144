#include "figure/theme.h"

enum { SAMPLE_WIDTH = 20, SAMPLE_HEIGHT = 13, ROW = 20, BEFORE_TEXT = 5, BETWEEN = 14 };

EspFigure *esp_figure_legend(EspArena *arena, EspTypesetter *typesetter, const EspFigure *figure, double width) {
  EspFigure *legend = esp_figure_new(arena, typesetter);
  EspPoint at = {0, 0};
  ESP_EACH (key, &figure->legend) {
    double key_width = SAMPLE_WIDTH + BEFORE_TEXT + esp_figure_measure(legend, ESP_ROLE_NOTE, key->meaning).x;
    if (at.x > 0 && at.x + key_width > width)
      at = (EspPoint){0, at.y + ROW};
    guint32 sample =
        esp_styles[key->role].form >= ESP_FORM_LINE
            ? esp_figure_add_line(legend, key->role, at, (EspPoint){at.x + SAMPLE_WIDTH, at.y}, (EspTag){0})
            : esp_figure_add_box(legend, key->role,
                                 (EspRect){at.x, at.y - SAMPLE_HEIGHT / 2.0, SAMPLE_WIDTH, SAMPLE_HEIGHT},
                                 key->role == ESP_ROLE_BADGE ? "1" : NULL, (EspTag){0});
    esp_figure_cue(legend, sample, key->look, 0, ESP_NONE);
    esp_figure_add_line_of_text(legend, ESP_ROLE_NOTE, (EspPoint){at.x + SAMPLE_WIDTH + BEFORE_TEXT, at.y},
                                key->meaning, (EspTag){0});
    at.x += key_width + BETWEEN;
  }
  return legend;
}
