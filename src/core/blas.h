/* The calls to OpenBLAS. */
#pragma once

#include <cblas.h>

#include <gsc/core.h>

/* Whether one more of OpenBLAS's buffers would fit in memory. It does not call OpenBLAS. */
bool gsc_blas_has_room(void);

/* How many of the threads that are wanted may call OpenBLAS at once: no more than it was built for,
 * and so few that their buffers take at most a third of any limit on memory. */
size_t gsc_blas_threads(size_t wanted);

/* Has OpenBLAS map the buffers of gsc_blas_threads(threads) now. Within a product, it would wait
 * for ever for one that does not fit. Errors: GSC_NO_MEMORY. */
gsc_status gsc_blas_reserve(size_t threads, gsc_error *error);

/* Refuses the serial flavour of OpenBLAS. It hands one buffer to two threads that call it at once,
 * and a library cannot know which threads its caller has. Then reserves one thread's buffer.
 * Errors: GSC_INVALID, GSC_NO_MEMORY. */
gsc_status gsc_blas_check(gsc_error *error);

/* Checks the number, and calls gsc_blas_reserve. Errors: GSC_INVALID, GSC_NO_MEMORY. */
gsc_status gsc_threads_check(size_t threads, gsc_error *error);

/* Puts OpenBLAS on one thread, as it must be inside our parallel loops and for its last bits to
 * be repeatable. Call it before any other BLAS work; it is cheap and safe from any thread.
 *
 * The OpenMP flavour of OpenBLAS follows the calling thread's OpenMP default, so that becomes 1
 * too. It is returned, for a public function to give back to its caller by gsc_blas_restore. */
int gsc_blas_serial(void);
void gsc_blas_restore(const int *threads);

/* Does the first now, and the second at the end of the scope. */
#define GSC_SERIAL_BLAS                                                                            \
    __attribute__((cleanup(gsc_blas_restore), unused)) const int callers_threads = gsc_blas_serial()

/* Writes the inner product of each row of `a` with each row of `b`: a.rows x b.rows values. */
void gsc_inner_products(gsc_view a, gsc_view b, float *products);
