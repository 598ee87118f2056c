/* The nearest-centre kernel for AVX-512: eight rows at a time, in 24 registers of partial sums. */
#include <immintrin.h>

#include "kernels/nearest_block.h"

enum { TILE = 8, LANES = 16, SPAN = GSC_SPAN_AVX512 };

typedef struct {
    __m512 a, b, c; /* four centres each */
} step;

static inline step load_step(const float *values) {
    return (step){_mm512_loadu_ps(values), _mm512_loadu_ps(values + LANES),
                  _mm512_loadu_ps(values + LANES + LANES)};
}

static inline step subtract(step sums, step directions, __m128 values) {
    const __m512 x = _mm512_broadcast_f32x4(values);
    return (step){_mm512_fnmadd_ps(x, directions.a, sums.a),
                  _mm512_fnmadd_ps(x, directions.b, sums.b),
                  _mm512_fnmadd_ps(x, directions.c, sums.c)};
}

/* The twelve scores in order, and then the last four again. */
static inline __m512 add_spans(step s) {
    const __m512 ab = _mm512_add_ps(_mm512_unpacklo_ps(s.a, s.b), _mm512_unpackhi_ps(s.a, s.b));
    const __m512 cc = _mm512_add_ps(s.c, _mm512_permute_ps(s.c, _MM_SHUFFLE(1, 0, 3, 2)));
    const __m512 abcc = _mm512_add_ps(_mm512_shuffle_ps(ab, cc, _MM_SHUFFLE(0, 0, 1, 0)),
                                      _mm512_shuffle_ps(ab, cc, _MM_SHUFFLE(1, 1, 3, 2)));
    return _mm512_permutexvar_ps(
        _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15), abcc);
}

static inline void enter(gsc_lanes *lanes, __m512 scores, uint32_t first) {
    const __m512 held = _mm512_load_ps(lanes->lowest), loser = _mm512_max_ps(held, scores);
    _mm512_store_ps(lanes->second, _mm512_min_ps(loser, _mm512_load_ps(lanes->second)));
    _mm512_store_ps(lanes->lowest, _mm512_min_ps(scores, held));
    _mm512_store_si512(lanes->first,
                       _mm512_mask_set1_epi32(_mm512_load_si512(lanes->first),
                                              _mm512_cmplt_ps_mask(scores, held), (int)first));
}

void gsc_nearest_avx512(gsc_nearest_block *block, const float *panel, size_t cols, uint32_t first) {
    const size_t whole = cols - cols % SPAN;
    const __mmask8 rest = (1U << cols % SPAN) - 1;
    for (size_t row = 0; row < block->count; row += TILE) {
        const float *const *x = block->rows + row;
        step sums[TILE];
        for (size_t i = 0; i < TILE; i++)
            sums[i] = load_step(panel);
        for (size_t d = 0; d < whole; d += SPAN) {
            if (first == 1 && d % GSC_LINE_FLOATS == 0)
                gsc_nearest_prefetch(x, TILE, d);
            const step directions = load_step(panel + (d + SPAN) * GSC_PANEL_CENTRES);
#pragma GCC unroll 8
            for (size_t i = 0; i < TILE; i++)
                sums[i] = subtract(sums[i], directions, _mm_loadu_ps(x[i] + d));
        }
        gsc_nearest_prefetch(x, TILE, cols - 1);
#pragma GCC unroll 8
        for (size_t i = 0; i < TILE; i++) {
            if (rest)
                sums[i] = subtract(sums[i], load_step(panel + (whole + SPAN) * GSC_PANEL_CENTRES),
                                   _mm_maskz_loadu_ps(rest, x[i] + whole));
            enter(&block->lanes[row + i], add_spans(sums[i]), first);
        }
    }
}

/* Folds each of four registers into one span. */
static inline __m512 to_spans(const __m512 *v) {
    const __m512 ab =
        _mm512_shuffle_f32x4(v[0], v[1], 0x44) + _mm512_shuffle_f32x4(v[0], v[1], 0xee);
    const __m512 cd =
        _mm512_shuffle_f32x4(v[2], v[3], 0x44) + _mm512_shuffle_f32x4(v[2], v[3], 0xee);
    return _mm512_shuffle_f32x4(ab, cd, 0x88) + _mm512_shuffle_f32x4(ab, cd, 0xdd);
}

void gsc_distances_avx512(const float *x, const float *const *centres, size_t cols,
                          float *distances) {
    __m512 sums[GSC_SHORTLIST] = {0};
    for (size_t d = 0; d < cols; d += LANES) {
        const __mmask16 within = cols - d < LANES ? (1U << (cols - d)) - 1 : UINT16_MAX;
        const __m512 values = _mm512_maskz_loadu_ps(within, x + d);
#pragma GCC unroll 13
        for (size_t j = 0; j < GSC_SHORTLIST; j++) {
            const __m512 gap = _mm512_sub_ps(values, _mm512_maskz_loadu_ps(within, centres[j] + d));
            sums[j] = _mm512_fmadd_ps(gap, gap, sums[j]);
        }
    }
    distances[0] = _mm512_reduce_add_ps(sums[0]);
    const step spans = {to_spans(sums + 1), to_spans(sums + 5), to_spans(sums + 9)};
    _mm512_mask_storeu_ps(distances + 1, (1U << GSC_PANEL_CENTRES) - 1, add_spans(spans));
}
