#include "support/refusal.h"

#include <string.h>

#include "support/check.h"

void check_says(GError **error, const char *const *parts, const char *file, int line) {
    const char *message = *error ? (*error)->message : "";
    for (size_t i = 0; parts[i]; i++)
        if (!strstr(message, parts[i])) {
            print_error("the error \"%s\" does not say \"%s\"\n", message, parts[i]);
            _fail(file, line);
        }
    g_clear_error(error);
}
