/* Writing a file so that a failure, such as a full disk, leaves the old one as it was. */
#pragma once

#include "base/base.h"

gboolean esp_save(const char *path, const void *bytes, gsize size, GError **error);
