/* Writes one JSON object as it goes. JSON-GLib would build a tree first and recurse over it, and values nest as deeply
 * as the user's program. In an array, the key is NULL. */
#pragma once

#include "base/base.h"

void esp_json_key(GString *json, const char *key);
void esp_json_open(GString *json, const char *key, char bracket);
void esp_json_close(GString *json, char bracket);
void esp_json_string(GString *json, const char *key, const char *text); /* NULL gives null */
void esp_json_number(GString *json, const char *key, guint64 number);
void esp_json_boolean(GString *json, const char *key, gboolean truth);
