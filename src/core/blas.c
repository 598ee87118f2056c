#include "core/blas.h"

#include <omp.h>

void gsc_blas_serial(void) {
#pragma omp critical(gsc_blas_serial)
    if (openblas_get_num_threads() != 1) {
        /* The OpenMP flavour of OpenBLAS also changes OpenMP's default, which is the caller's. */
        const int threads = omp_get_max_threads();
        openblas_set_num_threads(1);
        omp_set_num_threads(threads);
    }
}

void gsc_inner_products(gsc_view a, gsc_view b, float *products) {
    if (a.rows && b.rows)
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)a.rows, (int)b.rows, (int)a.cols,
                    1, a.data, (int)a.cols, b.data, (int)b.cols, 0, products, (int)b.rows);
}
