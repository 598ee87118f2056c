#include "classify/vectors.h"

#include <stdlib.h>
#include <string.h>

#include "core/blas.h"
#include "core/error.h"

/* A vector is kept whole if more than one value in this many is not zero. */
enum { DENSE_RATIO = 4 };

gsc_status gsc_vector_new(gsc_vector *vector, size_t count, size_t size, gsc_error *error) {
    const bool sparse = count < size;
    float *values = count ? malloc(count * (sizeof(float) + sparse * sizeof(uint32_t))) : NULL;
    *vector = (gsc_vector){0};
    if (values)
        *vector = (gsc_vector){values, sparse ? (uint32_t *)(values + count) : NULL, count};
    return values || !count ? GSC_OK : gsc_no_memory(error);
}

gsc_status gsc_vector_from_dense(gsc_vector *vector, const float *dense, size_t size,
                                 gsc_error *error) {
    size_t count = 0;
    for (size_t k = 0; k < size; k++)
        count += dense[k] != 0;
    const gsc_status status =
        gsc_vector_new(vector, count * DENSE_RATIO > size ? size : count, size, error);
    if (vector->values && !vector->indices)
        memcpy(vector->values, dense, size * sizeof *dense);
    for (size_t k = 0, kept = 0; vector->indices && k < size; k++)
        if (dense[k] != 0) {
            vector->values[kept] = dense[k];
            vector->indices[kept++] = (uint32_t)k;
        }
    return status;
}

void gsc_vector_read(gsc_vector vector, size_t first, size_t count, float *dense) {
    if (!vector.indices && vector.count) {
        memcpy(dense, vector.values + first, count * sizeof *dense);
        return;
    }
    memset(dense, 0, count * sizeof *dense);
    size_t k = 0;
    for (size_t high = vector.count; k < high;) {
        const size_t middle = (k + high) / 2;
        if (vector.indices[middle] < first)
            k = middle + 1;
        else
            high = middle;
    }
    for (; k < vector.count && vector.indices[k] < first + count; k++)
        dense[vector.indices[k] - first] = vector.values[k];
}

bool gsc_vector_is_zero(gsc_vector vector) {
    size_t k = 0;
    while (k < vector.count && vector.values[k] == 0)
        k++;
    return k == vector.count;
}

size_t gsc_vector_nonzeros(gsc_vector vector) {
    size_t count = 0;
    for (size_t k = 0; k < vector.count; k++)
        count += vector.values[k] != 0;
    return count;
}

float gsc_vector_dot(gsc_vector vector, const float *dense) {
    if (!vector.indices)
        return cblas_sdot((int)vector.count, dense, 1, vector.values, 1);
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t k = 0; k < vector.count; k++)
        sum += dense[vector.indices[k]] * vector.values[k];
    return sum;
}

void gsc_vectors_empty(gsc_vectors vectors) {
    for (size_t i = 0; i < vectors.count; i++) {
        free(vectors.rows[i].values);
        vectors.rows[i] = (gsc_vector){0};
    }
}
