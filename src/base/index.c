#include "base/index.h"

static EspIndexEntry *find(const EspIndex *index, guint32 a, guint32 b, guint32 c) {
  guint64 hash = ((guint64)a << 32 | b) * 0x9E3779B97F4A7C15U;
  hash = ((hash >> 32) ^ hash ^ c) * 0xD6E8FEB86659FD93U;
  for (gsize i = hash >> 32;; i++) {
    EspIndexEntry *entry = &index->at[i & (index->room - 1)];
    if (entry->value == ESP_NONE || (entry->a == a && entry->b == b && entry->c == c))
      return entry;
  }
}

guint32 esp_index_get(const EspIndex *index, guint32 a, guint32 b, guint32 c) {
  return index->room > 0 ? find(index, a, b, c)->value : ESP_NONE;
}

static void grow(EspArena *arena, EspIndex *index) {
  EspIndex old = *index;
  index->room = MAX(32, 2 * old.room);
  index->at = (EspIndexEntry *)esp_arena_nones(arena, index->room * (sizeof(EspIndexEntry) / sizeof(guint32)));
  for (gsize i = 0; i < old.room; i++)
    if (old.at[i].value != ESP_NONE)
      *find(index, old.at[i].a, old.at[i].b, old.at[i].c) = old.at[i];
}

guint32 *esp_index_slot(EspArena *arena, EspIndex *index, guint32 a, guint32 b, guint32 c) {
  if (3 * index->n >= 2 * index->room)
    grow(arena, index);
  EspIndexEntry *entry = find(index, a, b, c);
  index->n += entry->value == ESP_NONE;
  *entry = (EspIndexEntry){a, b, c, entry->value};
  return &entry->value;
}
