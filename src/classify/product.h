/* Products of large matrices whose rows may be images' vectors. Their bits are the same on any
 * number of threads, and with the AVX2 and AVX-512 kernels. */
#pragma once

#include "classify/vectors.h"

/* A matrix that is read in place. */
typedef struct {
    gsc_view stored;
    const gsc_vector *vectors; /* if not NULL, these are the rows, and `stored` is only a shape */
    const float *mean;         /* NULL, or what is taken from each row */
    bool transposed;           /* the stored rows are the factor's columns */
} gsc_factor;

static inline gsc_factor gsc_factor_of(gsc_vectors vectors, const float *mean, bool transposed) {
    return (gsc_factor){{NULL, vectors.count, vectors.size}, vectors.rows, mean, transposed};
}

/* Adds A B to `sums`. Unless A is transposed, the bits of a row do not depend on the other rows.
 * `kernel` is resolved. Errors: GSC_NO_MEMORY. */
gsc_status gsc_add_product(gsc_kernel kernel, gsc_factor a, gsc_factor b, gsc_matrix sums,
                           int threads, gsc_error *error);

/* The same for A A', with half of the work. `sums` starts as zeros. */
gsc_status gsc_row_products(gsc_kernel kernel, gsc_factor a, gsc_matrix sums, int threads,
                            gsc_error *error);
