/* The loops around the nearest-centre kernels, and the portable kernel. */
#include "kernels/nearest.h"

#include <math.h>
#include <string.h>

#include "core/blas.h"
#include "core/matrix.h"
#include "core/memory.h"
#include "kernels/nearest_block.h"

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

static const struct {
    gsc_nearest_kernel *run;
    size_t span;
} kernels[] = {
    [GSC_KERNEL_PORTABLE] = {nearest_portable, 1},
#ifdef __x86_64__
    [GSC_KERNEL_AVX2] = {gsc_nearest_avx2, GSC_SPAN_AVX2},
    [GSC_KERNEL_AVX512] = {gsc_nearest_avx512, GSC_SPAN_AVX512},
#endif
};

static size_t panel_count(size_t centres) {
    return centres < 2 ? 0 : (centres - 2) / GSC_PANEL_CENTRES + 1;
}

/* Enough for the widest span. */
static size_t panel_size(size_t cols) {
    return GSC_PANEL_CENTRES * (GSC_SPAN_AVX512 + gsc_round_up(cols, GSC_SPAN_AVX512));
}

size_t gsc_panels_size(size_t centres, size_t cols) {
    return panel_count(centres) * panel_size(cols);
}

/* `place` is the centre's place in the first step of its panel. */
static void pack_centre(const float *centre, const float *origin, size_t cols, size_t span,
                        float *place) {
    double offset = 0;
    for (size_t first = 0; first < cols; first += span) {
        float *directions = place + (first + span) * GSC_PANEL_CENTRES;
        for (size_t d = first; d < gsc_min(first + span, cols); d++) {
            const float direction = centre[d] - origin[d];
            directions[d - first] = direction;
            offset += direction * (origin[d] + 0.5 * direction);
        }
    }
    *place = (float)offset;
}

gsc_panels gsc_panels_pack(gsc_kernel kernel, gsc_view centres, float *memory) {
    const size_t count = panel_count(centres.rows), n = centres.cols, span = kernels[kernel].span;
    memset(memory, 0, count * panel_size(n) * sizeof *memory);
    for (size_t j = 0; j < count * GSC_PANEL_CENTRES; j++) {
        float *place =
            memory + j / GSC_PANEL_CENTRES * panel_size(n) + j % GSC_PANEL_CENTRES * span;
        if (j + 1 < centres.rows)
            pack_centre(gsc_view_row(centres, j + 1), centres.data, n, span, place);
        else
            *place = INFINITY;
    }
    return (gsc_panels){kernel, memory, count, n};
}

void gsc_nearest(gsc_panels centres, gsc_selection descriptors, uint32_t *labels) {
    gsc_nearest_block block;
    for (size_t first = 0; first < descriptors.count; first += GSC_NEAREST_ROWS) {
        block.count = gsc_min(GSC_NEAREST_ROWS, descriptors.count - first);
        for (size_t i = 0; i < GSC_NEAREST_ROWS + GSC_NEAREST_AHEAD; i++)
            block.rows[i] =
                gsc_selection_row(descriptors, gsc_min(first + i, descriptors.count - 1));
        for (size_t i = 0; i < GSC_NEAREST_ROWS; i++) {
            block.scores[i] = 0;
            block.labels[i] = 0;
        }
        for (size_t p = 0; p < centres.count; p++)
            kernels[centres.kernel].run(&block, centres.values + p * panel_size(centres.cols),
                                        centres.cols, (uint32_t)(1 + p * GSC_PANEL_CENTRES));
        memcpy(labels + first, block.labels, block.count * sizeof *labels);
    }
}

float gsc_squared_distance(const float *a, const float *b, size_t count) {
    enum { WAYS = 12 };
    float sums[WAYS] = {0}, sum = 0;
    const size_t whole = count - count % WAYS;
    for (size_t i = 0; i < whole; i += WAYS)
#pragma omp simd
        for (size_t k = 0; k < WAYS; k++)
            sums[k] += (a[i + k] - b[i + k]) * (a[i + k] - b[i + k]);
    for (size_t i = whole; i < count; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    for (size_t k = 0; k < WAYS; k++)
        sum += sums[k];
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
