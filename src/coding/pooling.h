/* From a group's code to the vector that the classifier sees. */
#pragma once

#include <gsc/coding.h>

/* Writes the paper's vector for the latest solution: the K norms |a_j|_p. */
void gsc_pool(const gsc_code *code, float *vector);

typedef enum {
    GSC_VECTOR_SQRT_L2 = 0, /* square roots, and then unit length */
    GSC_VECTOR_L2,          /* unit length */
    GSC_VECTOR_RAW,
} gsc_vector_norm;

/* "sqrt-l2", "l2" and "none", indexed by gsc_vector_norm, and then NULL. */
extern const char *const gsc_vector_norm_names[];

/* Normalises each row in place. Signs are kept, and a row of zeros stays so. */
void gsc_normalise_vectors(gsc_matrix vectors, gsc_vector_norm norm);
