/* The loops around the nearest-centre kernels, and the portable kernel. */
#include "kernels/nearest.h"

#include <math.h>
#include <string.h>

#include "core/blas.h"
#include "core/matrix.h"
#include "core/memory.h"
#include "kernels/nearest_block.h"

size_t gsc_panels_size(size_t centres, size_t cols) {
    return gsc_round_up(centres, GSC_PANEL_CENTRES) * (cols + 1);
}

gsc_panels gsc_panels_pack(gsc_view centres, float *memory) {
    const size_t padded = gsc_round_up(centres.rows, GSC_PANEL_CENTRES), n = centres.cols;
    const float *origin = centres.data;
    memset(memory, 0, gsc_panels_size(centres.rows, n) * sizeof *memory);
    for (size_t j = 0; j < padded; j++) {
        const size_t lane = j % GSC_PANEL_CENTRES;
        float *column = memory + (j - lane) * (n + 1) + lane;
        double offset = j < centres.rows ? 0 : INFINITY;
        for (size_t d = 0; j < centres.rows && d < n; d++) {
            const float direction = gsc_view_row(centres, j)[d] - origin[d];
            column[(d + 1) * GSC_PANEL_CENTRES] = direction;
            offset += direction * (origin[d] + 0.5 * direction);
        }
        column[0] = (float)offset;
    }
    return (gsc_panels){memory, padded / GSC_PANEL_CENTRES, n};
}

/* BLAS needs the rows side by side, so they are gathered a stretch of columns at a time. */
static void nearest_portable(gsc_nearest_block *block, const float *panel, size_t cols,
                             uint32_t first) {
    enum { STRETCH = 128 };
    float gathered[GSC_NEAREST_ROWS][STRETCH], scores[GSC_NEAREST_ROWS][GSC_PANEL_CENTRES];
    for (size_t i = 0; i < block->count; i++)
        memcpy(scores[i], panel, sizeof scores[i]);
    for (size_t d = 0; d < cols; d += STRETCH) {
        const size_t width = gsc_min(STRETCH, cols - d);
        for (size_t i = 0; i < block->count; i++)
            memcpy(gathered[i], block->rows[i] + d, width * sizeof(float));
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)block->count, GSC_PANEL_CENTRES,
                    (int)width, -1, gathered[0], STRETCH, panel + (d + 1) * GSC_PANEL_CENTRES,
                    GSC_PANEL_CENTRES, 1, scores[0], GSC_PANEL_CENTRES);
    }
    for (uint32_t j = 0; j < GSC_PANEL_CENTRES; j++)
        for (size_t i = 0; i < block->count; i++)
            gsc_nearest_offer(block, i, scores[i][j], first + j);
}

static gsc_nearest_kernel *const kernels[] = {
    [GSC_KERNEL_PORTABLE] = nearest_portable,
#ifdef __x86_64__
    [GSC_KERNEL_AVX2] = gsc_nearest_avx2,
    [GSC_KERNEL_AVX512] = gsc_nearest_avx512,
#endif
};

void gsc_nearest(gsc_kernel kernel, gsc_panels centres, gsc_selection descriptors,
                 uint32_t *labels) {
    const size_t panel_size = gsc_panels_size(GSC_PANEL_CENTRES, centres.cols);
    gsc_nearest_block block;
    for (size_t first = 0; first < descriptors.count; first += GSC_NEAREST_ROWS) {
        block.count = gsc_min(GSC_NEAREST_ROWS, descriptors.count - first);
        for (size_t i = 0; i < GSC_NEAREST_ROWS + GSC_NEAREST_AHEAD; i++)
            block.rows[i] =
                gsc_selection_row(descriptors, gsc_min(first + i, descriptors.count - 1));
        for (size_t i = 0; i < GSC_NEAREST_ROWS; i++) {
            block.scores[i] = INFINITY;
            block.labels[i] = 0;
        }
        for (size_t p = 0; p < centres.count; p++)
            kernels[kernel](&block, centres.values + p * panel_size, centres.cols,
                            (uint32_t)(p * GSC_PANEL_CENTRES));
        memcpy(labels + first, block.labels, block.count * sizeof *labels);
    }
}

float gsc_squared_distance(const float *a, const float *b, size_t count) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t i = 0; i < count; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

void gsc_sort_by_label(const uint32_t *rows, const uint32_t *labels, size_t count,
                       size_t label_count, uint32_t *sorted, size_t *starts) {
    memset(starts, 0, (label_count + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[labels[i]]++;
    for (size_t j = 1; j <= label_count; j++)
        starts[j] += starts[j - 1];
    for (size_t i = count; i-- > 0;)
        sorted[--starts[labels[i]]] = rows[i];
}
