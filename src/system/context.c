#include "system/context.h"

#include <math.h>

enum { BATCH_PIECES = 128, BATCH_THREADS = 4, BATCH_SECONDS = 20 };

void gsc_tell(const gsc_context *context, gsc_level level, const char *format, ...) {
    if (!context || !context->on_message)
        return;
    GSC_FORMATTED(text, format);
#pragma omp critical(gsc_context)
    context->on_message(level, text, context->listener);
}

double gsc_seconds(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static void report(gsc_progress *p) {
    const gsc_context *context = p->context;
    if (context->on_progress &&
        !context->on_progress(p->label, p->done, p->total, context->listener))
        gsc_refuse(&p->failure, GSC_FAILURE_CANCELLED, "cancelled");
}

gsc_progress gsc_progress_start(const gsc_context *context, const char *label, size_t total) {
    gsc_progress progress = {
        .context = context, .label = label, .total = total, .limit = total, .deadline = INFINITY};
    report(&progress);
    return progress;
}

bool gsc_progress_next_batch(gsc_progress *p) {
    const size_t teams = ((size_t)p->context->threads + BATCH_THREADS - 1) / BATCH_THREADS;
    p->first = p->taken;
    p->limit = MIN(p->total, p->first + BATCH_PIECES * teams);
    p->deadline = gsc_seconds() + BATCH_SECONDS;
    return !p->failure && p->first < p->total;
}

bool gsc_progress_next(gsc_progress *progress, size_t *piece) {
    bool goes_on;
#pragma omp critical(gsc_context)
    {
        *piece = progress->taken;
        goes_on =
            !progress->failure && *piece < progress->limit && gsc_seconds() < progress->deadline;
        progress->taken += goes_on;
    }
    return goes_on;
}

bool gsc_progress_count(gsc_progress *progress, GError *failure) {
    bool goes_on;
#pragma omp critical(gsc_context)
    {
        progress->done++;
        if (failure)
            g_propagate_error(progress->failure ? NULL : &progress->failure, failure);
        else if (!progress->failure)
            report(progress);
        goes_on = !progress->failure;
    }
    return goes_on;
}

bool gsc_progress_end(gsc_progress *progress, GError **error) {
    if (!progress->failure)
        return true;
    g_propagate_error(error, g_steal_pointer(&progress->failure));
    return false;
}
