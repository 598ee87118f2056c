/* The Gabor loops on 8 lanes. */
#include <immintrin.h>

typedef __m256 lanes;

static inline void fold(lanes value, float *sums) {
    _mm_storeu_ps(sums, _mm256_castps256_ps128(value) + _mm256_extractf128_ps(value, 1));
}

#include "kernels/gabor_loops.h"

const gsc_gabor_kernel gsc_gabor_avx2 = {filter_down, filter_along, blur_down, blur_along,
                                         normalise};
