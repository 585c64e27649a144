/* The input is a grammar in the native language. */
#include "target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  g_autofree char *text = esp_fuzz_text(data, size);
  esp_fuzz_check_reading("g.ag", text);
  return 0;
}
