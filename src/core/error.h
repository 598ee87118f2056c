/* How the numerics end early: by a failure, or because the caller cancels the work. */
#pragma once

#include <gsc/core.h>

/* Fills `error`, which may be NULL. */
void gsc_error_set(gsc_error *error, gsc_status status, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* The same as an expression whose value is `status`: `return GSC_FAIL(error, ...);` */
#define GSC_FAIL(error, status, ...) (gsc_error_set(error, status, __VA_ARGS__), (status))

/* Returns from the function if the call fails, with the call's status. */
#define GSC_CHECK(call)                                                                            \
    do {                                                                                           \
        const gsc_status checked_status = (call);                                                  \
        if (checked_status != GSC_OK)                                                              \
            return checked_status;                                                                 \
    } while (0)

/* The type of a variable that TYPE_free releases at the end of its scope, like GLib's g_auto. */
#define gsc_auto(type) __attribute__((cleanup(type##_free))) type

static inline gsc_status gsc_no_memory(gsc_error *error) {
    return GSC_FAIL(error, GSC_NO_MEMORY, "out of memory");
}

static inline gsc_status gsc_stopped(gsc_error *error) {
    return GSC_FAIL(error, GSC_STOPPED, "the work was stopped");
}

/* Whether the work should stop. It is cheap enough to call for every row. */
bool gsc_cancelled(gsc_cancel cancel);
