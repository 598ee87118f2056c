/* What held-out images say of one candidate for C, and the rule that chooses among the candidates.
 */
#pragma once

#include "classify/calibration.h"
#include "classify/metric.h"
#include "core/memory.h"

typedef struct {
    double c;
    bool converged;     /* every one of its fits did; otherwise it is not judged or chosen */
    gsc_matrix weights; /* of its latest fit: a row per class, with the bias last */
    gsc_line *standard; /* from that fit's scores to standard scores */
    gsc_matrix scores, standard_scores, probabilities; /* of the held-out images */
    gsc_calibration calibration;                       /* of the standard scores */
    double map, metric, accuracy, loss; /* NaN where the labels leave one undefined */
} gsc_trial;

/* Allocates its arrays in `arena`, for vectors of `size` values. */
gsc_trial gsc_trial_new(double c, size_t classes, size_t size, size_t held_out, gsc_arena *arena);

/* Calibrates and scores a trial whose scores and standard scores are complete. `shares` is as in
 * gsc_calibrate. Errors: GSC_NO_MEMORY. */
gsc_status gsc_trial_judge(gsc_trial *trial, gsc_metric metric, const int8_t *labels,
                           const double *shares);

/* By the metric, then accuracy, then the lower loss, and then the smaller C. */
bool gsc_trial_is_better(const gsc_trial *a, const gsc_trial *b);
