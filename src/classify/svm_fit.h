/* The SVMs of every class on one set of vectors, for a list of C. */
#pragma once

#include "classify/svm.h"

/* What the fits on one set of vectors share. A zeroed struct is empty. */
typedef struct {
    gsc_vectors own;
    gsc_vectors gram;           /* no rows, unless the fits are faster on the Gram matrix */
    double *squares;            /* each vector's squared length */
    struct feature_node **rows; /* NULL until a fit needs LIBLINEAR's form of the vectors */
    float *scores; /* of the vectors after a fit: for each candidate, a column per class */
    gsc_arena arena;
} gsc_svm_problem;

/* Replaces the problem, unless it has these vectors. Later options may have fewer candidates.
 * Errors: GSC_INVALID if there are too many vectors for LIBLINEAR; GSC_NO_MEMORY. */
gsc_status gsc_svm_pose(gsc_svm_problem *problem, gsc_vectors vectors,
                        const gsc_svm_options *options, gsc_error *error);

/* Sets the weights of each candidate's trial, and the problem's scores. A class that lacks
 * positives or negatives is not `trained`, and has zero weights and NaN scores. A fit that does not
 * converge has NaN weights. Errors: GSC_NO_MEMORY. */
gsc_status gsc_svm_fit(gsc_svm_problem *problem, const int8_t *labels,
                       const gsc_svm_options *options, gsc_trial *trials, bool *trained,
                       gsc_error *error);
