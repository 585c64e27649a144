/* Tries the scanner's patterns on a program, within the budget. */
#pragma once

#include "base/run.h"

#define PCRE2_CODE_UNIT_WIDTH 8
#include <pcre2.h>

typedef struct {
  const char *text;
  pcre2_code *code; /* its machine code, if it has any, is for PCRE2_JIT_PARTIAL_HARD */
  gboolean longest;
} EspRegex;

typedef struct EspMatcher EspMatcher;

EspMatcher *esp_matcher_new(EspRun *run, EspArena *arena, const EspSource *program);
/* The end of the match at that place, which is the place itself if there is none. ESP_NONE if the run is spent, or
 * PCRE2 has reached a limit of its own. */
guint32 esp_matcher_try(EspMatcher *matcher, const EspRegex *regex, guint32 at);
