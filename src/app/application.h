/* The application: its command line, its settings and its accelerators. Each call of the program is one window. */
#pragma once

#include <adwaita.h>

#define ESP_TYPE_APPLICATION (esp_application_get_type())
G_DECLARE_FINAL_TYPE(EspApplication, esp_application, ESP, APPLICATION, AdwApplication)

GApplication *esp_application_new(void);
