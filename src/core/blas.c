#include "core/blas.h"

#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "core/memory.h"

/* OpenBLAS lends each running call a buffer from one table, which never shrinks. It exports these
 * two functions, but its headers leave them out. */
void *blas_memory_alloc(int position);
void blas_memory_free(void *buffer);
enum { BUFFER_MIB = 128, BUFFER_BYTES = (BUFFER_MIB + 1) << 20 };

bool gsc_blas_has_room(void) {
    void *trial =
        mmap(NULL, BUFFER_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return trial != MAP_FAILED && munmap(trial, BUFFER_BYTES) == 0;
}

size_t gsc_blas_threads(size_t wanted) {
    if (wanted <= 1)
        return wanted;
#pragma omp critical(gsc_blas) /* the text is built in a static array */
    {
        const char *most = strstr(openblas_get_config(), "MAX_THREADS=");
        wanted = most ? gsc_min(wanted, strtoul(strchr(most, '=') + 1, NULL, 10)) : wanted;
    }
    struct rlimit space, data;
    getrlimit(RLIMIT_AS, &space);
    getrlimit(RLIMIT_DATA, &data);
    return gsc_max(gsc_min(wanted, gsc_min(space.rlim_cur, data.rlim_cur) / 3 / BUFFER_BYTES), 1);
}

gsc_status gsc_blas_reserve(size_t threads, gsc_error *error) {
    static _Atomic size_t mapped;
    threads = gsc_blas_threads(threads);
    if (threads <= mapped)
        return GSC_OK;
#pragma omp critical(gsc_blas)
    {
        void *buffers[GSC_THREAD_LIMIT];
        size_t held = 0;
        while (held < threads && (held < mapped || gsc_blas_has_room()))
            buffers[held++] = blas_memory_alloc(0);
        mapped = gsc_max(mapped, held);
        while (held)
            blas_memory_free(buffers[--held]);
    }
    return threads <= mapped ? GSC_OK
                             : GSC_FAIL(error, GSC_NO_MEMORY,
                                        "out of memory: OpenBLAS needs %d MiB for each thread, and "
                                        "%zu of %zu fit; use fewer threads, or raise ulimit -v",
                                        BUFFER_MIB, (size_t)mapped, threads);
}

gsc_status gsc_blas_check(gsc_error *error) {
    if (openblas_get_parallel() != OPENBLAS_SEQUENTIAL)
        return gsc_blas_reserve(1, error);
    return GSC_FAIL(error, GSC_INVALID,
                    "the serial flavour of OpenBLAS gives wrong results when threads share it; "
                    "install its pthread or OpenMP flavour (on Debian, libopenblas0-pthread)");
}

gsc_status gsc_threads_check(size_t threads, gsc_error *error) {
    if (threads >= 1 && threads <= GSC_THREAD_LIMIT)
        return gsc_blas_reserve(threads, error);
    return GSC_FAIL(error, GSC_INVALID, "threads must be 1 to %d, not %zu", GSC_THREAD_LIMIT,
                    threads);
}

int gsc_blas_serial(void) {
    const int threads = omp_get_max_threads();
#pragma omp critical(gsc_blas_serial)
    if (openblas_get_num_threads() != 1)
        openblas_set_num_threads(1);
    omp_set_num_threads(1);
    return threads;
}

void gsc_blas_restore(const int *threads) {
    omp_set_num_threads(*threads);
}

void gsc_inner_products(gsc_view a, gsc_view b, float *products) {
    if (a.rows && b.rows)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)a.rows, (int)b.rows, (int)a.cols,
                    1, a.data, (int)a.cols, b.data, (int)b.cols, 0, products, (int)b.rows);
}
