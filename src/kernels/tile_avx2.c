/* The tile kernel for AVX2: a block of 6 x 16 sums in 12 of the 16 registers. */
#include <immintrin.h>

typedef __m256 vector;
enum { WIDTH = 8, LANES = 2 * WIDTH, PANEL = 6 };

static inline vector positive_part(vector v) {
    return _mm256_max_ps(v, _mm256_setzero_ps());
}

#include "kernels/tile_elements.h"
#include "kernels/tile_products.h"

const gsc_tile_kernel gsc_tile_avx2 = {
    LANES, PANEL, multiply, clip, subtract, add_squares, compare, advance,
};
