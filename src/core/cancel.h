/* What long and parallel work has in common: cancellation, and the number of threads. */
#pragma once

#include <gsc/core.h>

/* Whether the work should stop. It is cheap enough to call for every row. */
bool gsc_cancelled(gsc_cancel cancel);

/* Fills `error`, and returns GSC_STOPPED. */
gsc_status gsc_stopped(gsc_error *error);

/* Checks the number, and calls gsc_blas_reserve. Errors: GSC_INVALID, GSC_NO_MEMORY. */
gsc_status gsc_threads_check(size_t threads, gsc_error *error);
