/* The tile kernel for AVX2: a block of 6 x 16 sums in 12 of the 16 registers. */
#include <immintrin.h>
#include <stdint.h>

typedef __m256 vector;
typedef uint32_t pairs __attribute__((vector_size(sizeof(vector)), may_alias));
enum { WIDTH = 8, LANES = 2 * WIDTH, PANEL = 6 };

static inline vector positive_part(vector v) {
    return _mm256_max_ps(v, _mm256_setzero_ps());
}

static inline vector square_root(vector v) {
    return _mm256_sqrt_ps(v);
}

static inline pairs add_products(pairs sums, pairs a, pairs b) {
    return sums + (pairs)_mm256_madd_epi16((__m256i)a, (__m256i)b);
}

#include "kernels/tile_elements.h"
#include "kernels/tile_products.h"
#include "kernels/tile_rough.h"

const gsc_tile_kernel gsc_tile_avx2 = GSC_TILE_LOOPS(&rough);
