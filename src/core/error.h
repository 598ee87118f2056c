/* Reporting failure from the numerics. */
#pragma once

#include <gsc/core.h>

/* Fills `error`, which may be NULL. */
void gsc_error_set(gsc_error *error, gsc_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The same as an expression whose value is `status`: `return GSC_FAIL(error, ...);` */
#define GSC_FAIL(error, status, ...) (gsc_error_set(error, status, __VA_ARGS__), (status))

static inline gsc_status gsc_no_memory(gsc_error *error) {
    return GSC_FAIL(error, GSC_NO_MEMORY, "out of memory");
}
