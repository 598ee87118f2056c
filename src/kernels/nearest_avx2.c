/* The nearest-centre kernel for AVX2: four rows at a time, in 12 registers of partial sums. */
#include <immintrin.h>

#include "kernels/nearest_block.h"

enum { TILE = 4, LANES = 8, SPAN = GSC_SPAN_AVX2 };

typedef struct {
    __m256 a, b, c; /* four centres each */
} step;

static inline step load_step(const float *values) {
    return (step){_mm256_loadu_ps(values), _mm256_loadu_ps(values + LANES),
                  _mm256_loadu_ps(values + LANES + LANES)};
}

static inline __m256 repeat_pair(const float *values) {
    return _mm256_castsi256_ps(_mm256_broadcastq_epi64(_mm_loadu_si64(values)));
}

static inline step subtract(step sums, step directions, __m256 x) {
    return (step){_mm256_fnmadd_ps(x, directions.a, sums.a),
                  _mm256_fnmadd_ps(x, directions.b, sums.b),
                  _mm256_fnmadd_ps(x, directions.c, sums.c)};
}

/* The four scores of `a` and then those of `b`. */
static inline __m256 add_spans(__m256 a, __m256 b) {
    const __m256d pairs = _mm256_castps_pd(_mm256_hadd_ps(a, b));
    return _mm256_castpd_ps(_mm256_permute4x64_pd(pairs, _MM_SHUFFLE(3, 1, 2, 0)));
}

/* Enters the scores of the lanes from `j` on. */
static inline void enter(gsc_lanes *lanes, size_t j, __m256 scores, uint32_t first) {
    const __m256 held = _mm256_load_ps(lanes->lowest + j), loser = _mm256_max_ps(held, scores);
    const __m256i better = _mm256_castps_si256(_mm256_cmp_ps(scores, held, _CMP_LT_OQ));
    __m256i *firsts = (__m256i *)(lanes->first + j);
    _mm256_store_ps(lanes->second + j, _mm256_min_ps(loser, _mm256_load_ps(lanes->second + j)));
    _mm256_store_ps(lanes->lowest + j, _mm256_min_ps(scores, held));
    *firsts = _mm256_blendv_epi8(*firsts, _mm256_set1_epi32((int)first), better);
}

void gsc_nearest_avx2(gsc_nearest_block *block, const float *panel, size_t cols, uint32_t first) {
    for (size_t row = 0; row < block->count; row += TILE) {
        const float *const *x = block->rows + row;
        step sums[TILE];
        for (size_t i = 0; i < TILE; i++)
            sums[i] = load_step(panel);
        size_t d = 0;
        for (; d + SPAN <= cols; d += SPAN) {
            if (first == 1 && d % GSC_LINE_FLOATS == 0)
                gsc_nearest_prefetch(x, TILE, d);
            const step directions = load_step(panel + (d + SPAN) * GSC_PANEL_CENTRES);
#pragma GCC unroll 4
            for (size_t i = 0; i < TILE; i++)
                sums[i] = subtract(sums[i], directions, repeat_pair(x[i] + d));
        }
        gsc_nearest_prefetch(x, TILE, cols - 1);
#pragma GCC unroll 4
        for (size_t i = 0; i < TILE; i++) {
            if (d < cols) /* one value is left, and the direction's padding cancels its copy */
                sums[i] = subtract(sums[i], load_step(panel + (d + SPAN) * GSC_PANEL_CENTRES),
                                   _mm256_set1_ps(x[i][d]));
            enter(&block->lanes[row + i], 0, add_spans(sums[i].a, sums[i].b), first);
            enter(&block->lanes[row + i], LANES, add_spans(sums[i].c, sums[i].c), first);
        }
    }
}

void gsc_distances_avx2(const float *x, const float *const *centres, size_t cols,
                        float *distances) {
    for (size_t j = 0; j < GSC_SHORTLIST; j++)
        distances[j] = gsc_rough_distance(x, centres[j], cols);
}
