/* The tile kernel's registers on AVX-512: a block of 12 x 32 sums in 24 of the 32. */
#pragma once

#include <immintrin.h>
#include <stdint.h>

typedef __m512 vector;
typedef uint32_t pairs __attribute__((vector_size(sizeof(vector)), may_alias));
enum { WIDTH = 16, LANES = 2 * WIDTH, PANEL = 12 };

static inline vector positive_part(vector v) {
    return _mm512_max_ps(v, _mm512_setzero_ps());
}

static inline vector square_root(vector v) {
    return _mm512_sqrt_ps(v);
}

/* With VNNI this is one instruction in place of two, and has the same result. */
static inline pairs add_products(pairs sums, pairs a, pairs b) {
#ifdef __AVX512VNNI__
    return (pairs)_mm512_dpwssd_epi32((__m512i)sums, (__m512i)a, (__m512i)b);
#else
    return sums + (pairs)_mm512_madd_epi16((__m512i)a, (__m512i)b);
#endif
}

#include "kernels/tile_elements.h"
#include "kernels/tile_products.h"
#include "kernels/tile_rough.h"
