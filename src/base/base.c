#include "base/base.h"

G_DEFINE_QUARK(esp - error - quark, esp_error)

gboolean esp_fail(GError **error, EspErrorCode code, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  g_propagate_error(error, g_error_new_valist(ESP_ERROR, (int)code, format, arguments));
  va_end(arguments);
  return FALSE;
}
