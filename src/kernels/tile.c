/* Choosing a tile kernel, and laying matrices out for it. */
#include "kernels/tile.h"

#include <string.h>

#include "core/memory.h"

const gsc_tile_kernel *gsc_tile_kernel_for(gsc_kernel kernel) {
    static const gsc_tile_kernel *const kernels[GSC_KERNEL_AVX512 + 1] = {
        [GSC_KERNEL_PORTABLE] = &gsc_tile_portable,
#ifdef __x86_64__
        [GSC_KERNEL_AVX2] = &gsc_tile_avx2,
        [GSC_KERNEL_AVX512] = &gsc_tile_avx512,
#endif
    };
    return kernels[kernel];
}

/* Entry (i, k) is read from source[i * row_step + k * depth_step]. Spare rows become zeros. */
static inline void pack(size_t panel, const float *source, size_t row_step, size_t depth_step,
                        const gsc_panels *panels) {
    const size_t rows = panels->rows, depth = panels->depth, whole = rows / panel * panel;
    memset(panels->data + whole * depth, 0,
           (gsc_round_up(rows, GSC_PANEL) - whole) * depth * sizeof(float));
    for (size_t first = 0; first < rows; first += panel) {
        const size_t count = gsc_min(panel, rows - first);
        float *restrict out = panels->data + first * depth;
        for (size_t k = 0; k < depth; k++)
            for (size_t i = 0; i < count; i++)
                out[k * panel + i] = source[(first + i) * row_step + k * depth_step];
    }
}

void gsc_pack(const gsc_tile_kernel *kernel, gsc_view matrix, gsc_panels *panels) {
    panels->rows = matrix.rows;
    panels->depth = matrix.cols;
    pack(kernel->panel, matrix.data, matrix.cols, 1, panels);
}

void gsc_pack_transposed(const gsc_tile_kernel *kernel, gsc_view matrix, gsc_panels *panels) {
    panels->rows = matrix.cols;
    panels->depth = matrix.rows;
    pack(kernel->panel, matrix.data, 1, matrix.cols, panels);
}
