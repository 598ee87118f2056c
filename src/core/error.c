#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>

void gsc_error_set(gsc_error *error, gsc_status status, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}
