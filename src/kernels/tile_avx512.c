/* The tile kernel for AVX-512: a block of 12 x 32 sums in 24 of the 32 registers. */
#include <immintrin.h>

typedef __m512 vector;
enum { WIDTH = 16, LANES = 2 * WIDTH, PANEL = 12 };

static inline vector positive_part(vector v) {
    return _mm512_max_ps(v, _mm512_setzero_ps());
}

#include "kernels/tile_elements.h"
#include "kernels/tile_products.h"

const gsc_tile_kernel gsc_tile_avx512 = {
    LANES, PANEL, multiply, clip, subtract, add_squares, compare, advance,
};
