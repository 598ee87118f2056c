/* The SVMs of every class on one set of vectors, for a list of C. */
#pragma once

#include "classify/svm.h"
#include "core/random.h"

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

/* svm_start.c: an SVM's dual solver. On the vectors themselves, it gives a starting point so near
 * the optimum that LIBLINEAR has little left to do. On their Gram matrix, or for the plain hinge,
 * it goes all the way. */

/* One training vector of a class's problem. */
typedef struct {
    size_t row;
    float y;              /* -1 or +1 */
    float squared_length; /* the squared length of x, including its constant 1 */
    float alpha;          /* its dual variable; 0 at first */
} gsc_svm_example;

typedef struct {
    gsc_svm_example *examples; /* the solver reorders them */
    size_t count;
    gsc_vectors x; /* the vectors, or with `gram` the rows of their Gram matrix */
    float *w;      /* x.size + 1 values: the sum of alpha y x, bias last */
    gsc_random random;
    bool gram;
    bool hinge; /* and not the squared hinge */
} gsc_svm_start;

/* Moves `w` towards the optimum for `c`, with a bounded amount of work. */
void gsc_svm_start_advance(gsc_svm_start *start, double c);

/* Advances until the duality gap is small. Returns the factor, near 1, by which the SVM is then a
 * multiple of `w`, or NaN if it does not get there. */
float gsc_svm_start_finish(gsc_svm_start *start, double c);

/* The score of a row of `x`, whether or not it is an example. */
float gsc_svm_start_score(const gsc_svm_start *start, size_t row);

/* Copies a start into one that has arrays of the same sizes. */
void gsc_svm_start_copy(gsc_svm_start *copy, const gsc_svm_start *source);
