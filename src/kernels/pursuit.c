/* The portable pursuit kernels, which leave the matrix product to OpenBLAS, and the table. */
#include "kernels/pursuit.h"

#include "core/blas.h"
#include "kernels/pursuit_loops.h"

static void multiply_by_blas(gsc_view rows, const float *panel, float *product, size_t stride) {
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)rows.rows, GSC_PURSUIT_PANEL,
                (int)rows.cols, 1, rows.data, (int)rows.cols, panel, GSC_PURSUIT_PANEL, 0, product,
                (int)stride);
}

static const gsc_pursuit_kernels portable = {multiply_by_blas,   column_keys, best_key, residual,
                                             responses,          apply,       update,   mix,
                                             largest_difference, next_entry};

const gsc_pursuit_kernels *gsc_pursuit_kernels_for(gsc_kernel kernel) {
    static const gsc_pursuit_kernels *const table[] = {
        [GSC_KERNEL_PORTABLE] = &portable,
#ifdef __x86_64__
        [GSC_KERNEL_AVX2] = &gsc_pursuit_avx2,
        [GSC_KERNEL_AVX512] = &gsc_pursuit_avx512,
#endif
    };
    return table[kernel];
}
