#include "system/errors.h"

GQuark gsc_failure_quark(void) {
    return g_quark_from_static_string("gsc-failure");
}

bool gsc_refuse(GError **error, gsc_failure kind, const char *format, ...) {
    GSC_FORMATTED(message, format);
    g_set_error_literal(error, GSC_FAILURE, kind, message);
    return false;
}

gsc_error *gsc_cause(void) {
    static _Thread_local gsc_error cause;
    return &cause;
}

bool gsc_succeeded(gsc_status status, GError **error) {
    return status == GSC_OK || gsc_refuse(error, GSC_FAILURE_WORK, "%s", gsc_cause()->message);
}
