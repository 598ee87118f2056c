/* Assertions on GErrors. */
#pragma once

#include <glib.h>

/* Fails unless the GError is set and its message holds every one of the strings. Clears it. */
#define assert_says(error, ...)                                                                    \
    check_says(&(error), (const char *const[]){__VA_ARGS__, NULL}, __FILE__, __LINE__)

void check_says(GError **error, const char *const *parts, const char *file, int line);
