#include "coding/pooling.h"

#include <math.h>
#include <string.h>

#include "core/matrix.h"

const char *const gsc_vector_norm_names[] = {"sqrt-l2", "l2", "none", NULL};

void gsc_pool(const gsc_code *code, float *vector) {
    const gsc_code_summary *summary = gsc_code_summarise(code);
    memcpy(vector, summary->norms, summary->words * sizeof *vector);
}

static void take_roots(float *vector, size_t count) {
    for (size_t j = 0; j < count; j++)
        vector[j] = copysignf(sqrtf(fabsf(vector[j])), vector[j]);
}

static void scale_to_unit_length(float *vector, size_t count) {
    const double length = sqrt(gsc_dot(vector, vector, count));
    const double factor = length > 0 ? 1 / length : 0;
    for (size_t j = 0; j < count; j++)
        vector[j] = (float)(vector[j] * factor);
}

void gsc_normalise_vectors(gsc_matrix vectors, gsc_vector_norm norm) {
    for (size_t i = 0; i < vectors.rows; i++) {
        if (norm == GSC_VECTOR_SQRT_L2)
            take_roots(gsc_matrix_row(vectors, i), vectors.cols);
        if (norm != GSC_VECTOR_RAW)
            scale_to_unit_length(gsc_matrix_row(vectors, i), vectors.cols);
    }
}
