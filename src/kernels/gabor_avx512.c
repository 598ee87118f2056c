/* The Gabor loops on 16 lanes. */
#include <immintrin.h>

typedef __m512 lanes;

static inline void fold(lanes value, float *sums) {
    const __m256 half = _mm512_castps512_ps256(value) + _mm512_extractf32x8_ps(value, 1);
    _mm_storeu_ps(sums, _mm256_castps256_ps128(half) + _mm256_extractf128_ps(half, 1));
}

#include "kernels/gabor_loops.h"

const gsc_gabor_kernel gsc_gabor_avx512 = {filter_down, filter_along, blur_down, blur_along,
                                           normalise};
