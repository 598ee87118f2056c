/* The nearest-centre kernel for AVX2: two registers hold one row's scores for the whole panel. */
#include <immintrin.h>

#include "kernels/nearest_block.h"

enum { TILE = 6, LANES = 8 };

/* The lowest of the lanes, in each of them. */
static __m256 spread_lowest(__m256 v) {
    v = _mm256_min_ps(v, _mm256_permute2f128_ps(v, v, 1));
    v = _mm256_min_ps(v, _mm256_permute_ps(v, _MM_SHUFFLE(1, 0, 3, 2)));
    return _mm256_min_ps(v, _mm256_permute_ps(v, _MM_SHUFFLE(2, 3, 0, 1)));
}

static unsigned equal_lanes(__m256 a, __m256 b) {
    return (unsigned)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_EQ_OQ));
}

static inline void offer_lowest(gsc_nearest_block *block, size_t row, __m256 left, __m256 right,
                                uint32_t first) {
    const __m256 spread = spread_lowest(_mm256_min_ps(left, right));
    const __m256 lowest = _mm256_broadcastss_ps(_mm256_castps256_ps128(spread));
    const unsigned lanes = equal_lanes(left, lowest) | equal_lanes(right, lowest) << LANES;
    if (lanes)
        gsc_nearest_offer(block, row, _mm256_cvtss_f32(lowest), first + __builtin_ctz(lanes));
}

void gsc_nearest_avx2(gsc_nearest_block *block, const float *panel, size_t cols, uint32_t first) {
    for (size_t row = 0; row < block->count; row += TILE) {
        const float *const *x = block->rows + row;
        __m256 left[TILE], right[TILE];
        for (size_t i = 0; i < TILE; i++) {
            left[i] = _mm256_loadu_ps(panel);
            right[i] = _mm256_loadu_ps(panel + LANES);
        }
        for (size_t d = 0; d < cols; d++) {
            if (d % GSC_LINE_FLOATS == 0)
                gsc_nearest_prefetch(x, TILE, d);
            const float *directions = panel + (d + 1) * GSC_PANEL_CENTRES;
            for (size_t i = 0; i < TILE; i++) {
                const __m256 value = _mm256_set1_ps(x[i][d]);
                left[i] = _mm256_fnmadd_ps(value, _mm256_loadu_ps(directions), left[i]);
                right[i] = _mm256_fnmadd_ps(value, _mm256_loadu_ps(directions + LANES), right[i]);
            }
        }
        gsc_nearest_prefetch(x, TILE, cols - 1);
#pragma GCC unroll 6
        for (size_t i = 0; i < TILE; i++)
            offer_lowest(block, row + i, left[i], right[i], first);
    }
}
