/* One class's SVMs, for a list of C, from LIBLINEAR. */
#pragma once

#include "classify/svm.h"
#include "core/memory.h"

/* The training vectors, which all classes share. */
typedef struct {
    gsc_vectors own;
    struct feature_node **rows; /* in LIBLINEAR's sparse form, each with a constant 1 at its end */
} gsc_svm_vectors;

/* Allocates the vectors in `arena`. Call this before any thread starts to fit.
 * Errors: GSC_INVALID if there are too many for LIBLINEAR; GSC_NO_MEMORY. */
gsc_status gsc_svm_vectors_new(gsc_svm_vectors *sparse, gsc_vectors vectors, gsc_arena *arena,
                               gsc_error *error);

typedef struct {
    gsc_status status; /* GSC_OK or GSC_NO_MEMORY */
    bool trained;
} gsc_svm_outcome;

/* `labels` is the matrix of all classes. Writes row `class_index` of `weights[i]` for candidate i,
 * unless the class lacks positives or negatives. A fit that does not converge writes NaN. */
gsc_svm_outcome gsc_svm_fit_class(const gsc_svm_vectors *vectors, const int8_t *labels,
                                  size_t class_index, const gsc_svm_options *options,
                                  const gsc_matrix *weights);
