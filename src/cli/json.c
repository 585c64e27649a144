#include "cli/json.h"

#include "base/text.h"

void esp_json_key(GString *json, const char *key) {
  if (strchr("[{", json->str[json->len - 1]) == NULL)
    g_string_append(json, ", ");
  if (key != NULL) {
    esp_append_quoted(json, key, strlen(key));
    g_string_append(json, ": ");
  }
}

void esp_json_open(GString *json, const char *key, char bracket) {
  esp_json_key(json, key);
  g_string_append_c(json, bracket);
}

void esp_json_close(GString *json, char bracket) { g_string_append_c(json, bracket); }

void esp_json_string(GString *json, const char *key, const char *text) {
  esp_json_key(json, key);
  if (text != NULL)
    esp_append_quoted(json, text, strlen(text));
  else
    g_string_append(json, "null");
}

void esp_json_number(GString *json, const char *key, guint64 number) {
  esp_json_key(json, key);
  g_string_append_printf(json, "%" G_GUINT64_FORMAT, number);
}

void esp_json_boolean(GString *json, const char *key, gboolean truth) {
  esp_json_key(json, key);
  g_string_append(json, truth ? "true" : "false");
}
