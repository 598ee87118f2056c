#include "core/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <time.h>

void gsc_error_set(gsc_error *error, gsc_status status, const char *format, ...) {
    if (!error)
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
    error->status = status;
}

bool gsc_cancelled(gsc_cancel cancel) {
    static _Thread_local double last_refusal;
    if (!cancel.requested)
        return false;
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    const double now = (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
    if (now - last_refusal < cancel.interval)
        return false;
    if (cancel.requested(cancel.context))
        return true;
    last_refusal = now;
    return false;
}
