/* Errors outside the numerics are GErrors. This domain holds our own. */
#pragma once

#include <glib.h>

#include <gsc/core.h>

#define GSC_FAILURE (gsc_failure_quark())
GQuark gsc_failure_quark(void);

typedef enum {
    GSC_FAILURE_USAGE,     /* a bad command line or configuration: exit status 2 */
    GSC_FAILURE_DATA,      /* a missing or broken file */
    GSC_FAILURE_WORK,      /* a computation failed */
    GSC_FAILURE_CANCELLED, /* by a context's listener */
} gsc_failure;

/* Sets `error` and returns false. */
bool gsc_refuse(GError **error, gsc_failure kind, const char *format, ...) G_GNUC_PRINTF(3, 4);

/* Puts a formatted text, such as a file's name, before the error. It is false. */
#define gsc_blame(error, ...) (g_prefix_error(error, __VA_ARGS__), false)

/* In a function like printf: declares `text`, which holds the formatted arguments. */
#define GSC_FORMATTED(text, format)                                                                \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    g_autofree char *text = g_strdup_vprintf(format, arguments); /* NOLINT: a name */              \
    va_end(arguments)

/* The border between the numerics and the rest. Calls a function whose last parameter is a
 * gsc_error, and returns whether it succeeded. If not, its message goes to `error`. */
#define gsc_try(error, function, ...) gsc_succeeded(function(__VA_ARGS__, gsc_cause()), error)

/* The two halves of gsc_try: this thread's gsc_error, and what becomes of it. */
gsc_error *gsc_cause(void);
bool gsc_succeeded(gsc_status status, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_matrix, gsc_matrix_free)
