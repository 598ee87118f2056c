#include "core/cancel.h"

#include <time.h>

#include "core/blas.h"
#include "core/error.h"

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

gsc_status gsc_stopped(gsc_error *error) {
    return GSC_FAIL(error, GSC_STOPPED, "the work was stopped");
}

gsc_status gsc_threads_check(size_t threads, gsc_error *error) {
    if (threads >= 1 && threads <= GSC_THREAD_LIMIT)
        return gsc_blas_reserve(threads, error);
    return GSC_FAIL(error, GSC_INVALID, "threads must be 1 to %d, not %zu", GSC_THREAD_LIMIT,
                    threads);
}
