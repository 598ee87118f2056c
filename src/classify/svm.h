/* One linear SVM for each class against the rest, with one C for all, chosen on held-out images. */
#pragma once

#include "classify/calibration.h"
#include "classify/metric.h"
#include "classify/vectors.h"
#include "core/memory.h"

/* `labels` has a row per image and a column per class: +1, -1, or 0 to leave the image out. */
typedef struct {
    gsc_vectors vectors;
    const int8_t *labels;
} gsc_examples;

typedef enum { GSC_SQUARED_HINGE = 0, GSC_HINGE } gsc_svm_loss;

/* Folds of the training images, whose held-out scores stand in for val's. */
typedef struct {
    size_t count;     /* 0 for none */
    const size_t *of; /* each image's fold */
    /* NULL, or for each fold all the images' vectors, from words that have not seen that fold */
    const gsc_vectors *vectors;
} gsc_folds;

typedef struct {
    size_t classes;
    const double *c;   /* the candidates, from 1e-12 to 1e12, in any order; none affects another */
    size_t c_count;    /* at least 1 */
    int threads;       /* at least 1; the result does not depend on it */
    gsc_metric metric; /* by which C is chosen */
    gsc_folds folds;
    gsc_svm_loss loss;
    bool retrain; /* the final SVMs see val too, whose rows and labels then follow train's */
} gsc_svm_options;

/* What held-out images say of one candidate for C. */
typedef struct {
    double c;
    bool converged;     /* every one of its fits did; otherwise it is not judged or chosen */
    gsc_matrix weights; /* of its latest fit: a row per class, with the bias last */
    gsc_line *standard; /* from that fit's scores to standard scores */
    gsc_matrix scores, standard_scores, probabilities; /* of the held-out images */
    gsc_calibration calibration;                       /* of the standard scores */
    double map, metric, accuracy, loss; /* NaN where the labels leave one undefined */
} gsc_trial;

typedef struct {
    gsc_matrix weights; /* a row per class: a weight for each feature, and then the bias */
    bool *trained; /* false, with zero weights, for a class that lacks positives or negatives */
    gsc_calibration calibration; /* of these weights' scores */
    gsc_trial *trials;           /* one for each candidate */
    size_t chosen;
    gsc_arena arena; /* holds all of these */
} gsc_svm;

/* Untrained classes do not count in the val mAP. `val` may have no rows. Errors, which leave `svm`
 * empty: GSC_INVALID, GSC_NO_MEMORY, and GSC_UNCERTIFIED if no candidate's fits converge. */
gsc_status gsc_svm_train(gsc_svm *svm, gsc_examples train, gsc_examples val,
                         const gsc_svm_options *options, gsc_error *error);

void gsc_svm_free(gsc_svm *svm);

/* Writes vectors.count x weights.rows scores. An image's scores do not depend on the other rows. A
 * zero vector says nothing of its image, so its scores are NaN. */
void gsc_svm_score(gsc_view weights, gsc_vectors vectors, float *scores);
