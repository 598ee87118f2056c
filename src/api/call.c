#include "api/call.h"

#include "core/blas.h"
#include "core/error.h"
#include "kernels/cpu.h"

gsc_work_options gsc_work_defaults(void) {
    return (gsc_work_options){.threads = 1};
}

static void on_message(gsc_level level, const char *text, void *listener) {
    const gsc_work_options *options = listener;
    if (level >= GSC_LEVEL_WARNING && options->on_warning)
        options->on_warning(text, options->context);
}

static bool on_progress(const char *label, size_t done, size_t total, void *listener) {
    const gsc_work_options *options = listener;
    return !gsc_cancelled(options->cancel) &&
           (!options->on_progress || options->on_progress(label, done, total, options->context));
}

bool gsc_call_start(gsc_call *call, const gsc_input *images, size_t count,
                    const gsc_work_options *options, GError **error) {
    *call = (gsc_call){.options = options ? *options : gsc_work_defaults()};
    gsc_kernel kernel = call->options.kernel;
    if (gsc_threads_check(call->options.threads, gsc_cause()) || gsc_blas_check(gsc_cause()) ||
        gsc_kernel_resolve(&kernel, gsc_cause()))
        return gsc_refuse(error,
                          gsc_cause()->status == GSC_INVALID ? GSC_FAILURE_USAGE : GSC_FAILURE_WORK,
                          "%s", gsc_cause()->message);
    call->context = (gsc_context){.threads = (int)gsc_blas_threads(call->options.threads),
                                  .kernel = kernel,
                                  .on_message = on_message,
                                  .on_progress = on_progress,
                                  .listener = &call->options};
    call->openmp_default = gsc_blas_serial();
    call->names = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        call->names[i] =
            images[i].path ? g_strdup(images[i].path) : g_strdup_printf("image %zu", i);
    call->images = (gsc_image_list){(const char *const *)call->names, NULL, count, images};
    return true;
}

void gsc_call_clear(gsc_call *call) {
    if (call->openmp_default)
        gsc_blas_restore(&call->openmp_default);
    g_strfreev(call->names);
    *call = (gsc_call){0};
}

/* The numerics' own GSC_STOPPED arrives as a failure of the work, so the callback is asked. */
gsc_status gsc_status_of(const gsc_call *call, const GError *failure, gsc_error *error) {
    static const char ellipsis[] = "...";
    if (!failure)
        return GSC_OK;
    const gsc_cancel cancel = call ? call->options.cancel : (gsc_cancel){0};
    if (g_error_matches(failure, GSC_FAILURE, GSC_FAILURE_CANCELLED) ||
        (cancel.requested && cancel.requested(cancel.context)))
        return gsc_stopped(error);
    const gsc_status status = g_error_matches(failure, GSC_FAILURE, GSC_FAILURE_USAGE) ? GSC_INVALID
                              : g_error_matches(failure, GSC_FAILURE, GSC_FAILURE_WORK)
                                  ? GSC_FAILED
                                  : GSC_BAD_DATA;
    const size_t room = sizeof error->message - sizeof ellipsis;
    return GSC_FAIL(error, status, "%.*s%s", (int)room, failure->message,
                    strlen(failure->message) > room ? ellipsis : "");
}
