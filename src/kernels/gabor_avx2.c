/* The Gabor loops on 8 lanes. */
#include <immintrin.h>

typedef __m256 lanes;

#include "kernels/gabor_loops.h"

static inline quad fold(lanes value) {
    return _mm256_castps256_ps128(value) + _mm256_extractf128_ps(value, 1);
}

const gsc_gabor_kernel gsc_gabor_avx2 = GSC_GABOR_LOOPS;
