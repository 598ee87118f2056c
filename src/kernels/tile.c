/* Choosing a tile kernel, and laying matrices out for it. */
#include "kernels/tile.h"

#include <float.h>
#include <math.h>

const gsc_tile_kernel *gsc_tile_kernel_for(gsc_kernel kernel) {
#ifdef __x86_64__
    if (kernel == GSC_KERNEL_AVX512 && __builtin_cpu_supports("avx512vnni"))
        return &gsc_tile_vnni_avx512;
#endif
    return GSC_VARIANT(gsc_tile, kernel);
}

void gsc_pack(const gsc_tile_kernel *kernel, gsc_view matrix, gsc_panels *panels) {
    panels->rows = matrix.rows;
    panels->depth = matrix.cols;
    kernel->pack(matrix.data, matrix.cols, 1, panels);
}

void gsc_pack_transposed(const gsc_tile_kernel *kernel, gsc_view matrix, gsc_panels *panels) {
    panels->rows = matrix.cols;
    panels->depth = matrix.rows;
    kernel->pack(matrix.data, 1, matrix.cols, panels);
}

/* Rounding moves each value of both vectors by at most a half. The last term covers the steps in
 * single precision, also for a kernel that is its own twin. */
double gsc_rough_error(size_t depth) {
    const double moved = sqrt((double)depth) / (2 * GSC_ROUGH_LENGTH);
    return moved * (2 + moved) + (double)(depth + 8) * FLT_EPSILON;
}
