/* The Gabor loops on 16 lanes. */
#include <immintrin.h>

typedef __m512 lanes;

#include "kernels/gabor_loops.h"

static inline quad fold(lanes value) {
    const __m256 half = _mm512_castps512_ps256(value) + _mm512_extractf32x8_ps(value, 1);
    return _mm256_castps256_ps128(half) + _mm256_extractf128_ps(half, 1);
}

const gsc_gabor_kernel gsc_gabor_avx512 = GSC_GABOR_LOOPS;
