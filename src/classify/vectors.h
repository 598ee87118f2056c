/* Images' vectors, kept sparse. One that is mostly non-zero holds all its values instead, which is
 * smaller and quicker to read. */
#pragma once

#include <gsc/core.h>

/* A zeroed struct is the zero vector. */
typedef struct {
    float *values;
    uint32_t *indices; /* of the values, in rising order; NULL if they are 0, 1, 2 and so on */
    size_t count;
} gsc_vector;

static inline size_t gsc_vector_index(gsc_vector vector, size_t k) {
    return vector.indices ? vector.indices[k] : k;
}

/* Makes room for `count` of `size` values, with indices unless that is all of them.
 * Errors: GSC_NO_MEMORY. */
gsc_status gsc_vector_new(gsc_vector *vector, size_t count, size_t size, gsc_error *error);

/* Errors: GSC_NO_MEMORY. */
gsc_status gsc_vector_from_dense(gsc_vector *vector, const float *dense, size_t size,
                                 gsc_error *error);

/* Writes the `count` values from index `first` on, zeros included. */
void gsc_vector_read(gsc_vector vector, size_t first, size_t count, float *dense);

static inline void gsc_vector_to_dense(gsc_vector vector, float *dense, size_t size) {
    gsc_vector_read(vector, 0, size, dense);
}

size_t gsc_vector_nonzeros(gsc_vector vector);

/* Such a vector says nothing of its image. */
bool gsc_vector_is_zero(gsc_vector vector);

/* The inner product with a dense vector. Call gsc_blas_serial first. */
float gsc_vector_dot(gsc_vector vector, const float *dense);

/* A zeroed struct is empty. */
typedef struct {
    gsc_vector *rows;
    size_t count;
    size_t size; /* the number of values in each, zeros included */
} gsc_vectors;

/* A view of `count` rows from `first` on. */
static inline gsc_vectors gsc_vectors_part(gsc_vectors vectors, size_t first, size_t count) {
    return (gsc_vectors){vectors.rows + first, count, vectors.size};
}

/* Frees each row's values and leaves it zero. The array of rows is the caller's. */
void gsc_vectors_empty(gsc_vectors vectors);
