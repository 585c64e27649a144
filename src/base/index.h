/* A hash table from three numbers to one, in an arena. All zeros is an empty one. */
#pragma once

#include "base/arena.h"

typedef struct {
  guint32 a, b, c, value;
} EspIndexEntry;

typedef struct {
  EspIndexEntry *at;
  gsize n, room;
} EspIndex;

/* ESP_NONE if the key is not there. */
guint32 esp_index_get(const EspIndex *index, guint32 a, guint32 b, guint32 c);
/* Where the key's value is kept, until the next call. For a new key that holds ESP_NONE, and the caller sets it. */
guint32 *esp_index_slot(EspArena *arena, EspIndex *index, guint32 a, guint32 b, guint32 c) ESP_NOT_NULL;
