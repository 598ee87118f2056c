/* The nearest-centre kernel for AVX-512: a register holds one row's scores for the whole panel. */
#include <immintrin.h>

#include "kernels/nearest_block.h"

enum { TILE = 8 };

void gsc_nearest_avx512(gsc_nearest_block *block, const float *panel, size_t cols, uint32_t first) {
    for (size_t row = 0; row < block->count; row += TILE) {
        const float *const *x = block->rows + row;
        __m512 scores[TILE];
        for (size_t i = 0; i < TILE; i++)
            scores[i] = _mm512_loadu_ps(panel);
        for (size_t d = 0; d < cols; d++) {
            if (d % GSC_LINE_FLOATS == 0)
                gsc_nearest_prefetch(x, TILE, d);
            const __m512 directions = _mm512_loadu_ps(panel + (d + 1) * GSC_PANEL_CENTRES);
            for (size_t i = 0; i < TILE; i++)
                scores[i] = _mm512_fnmadd_ps(_mm512_set1_ps(x[i][d]), directions, scores[i]);
        }
        gsc_nearest_prefetch(x, TILE, cols - 1);
#pragma GCC unroll 8
        for (size_t i = 0; i < TILE; i++) {
            const float lowest = _mm512_reduce_min_ps(scores[i]);
            const unsigned lanes = _mm512_cmpeq_ps_mask(scores[i], _mm512_set1_ps(lowest));
            if (lanes)
                gsc_nearest_offer(block, row + i, lowest, first + __builtin_ctz(lanes));
        }
    }
}
