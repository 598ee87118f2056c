/* From SVM scores to probabilities. Scores and labels are as gsc_average_precision takes them. */
#pragma once

#include <gsc/core.h>

typedef struct {
    double slope, intercept;
} gsc_line;

static inline double gsc_line_at(gsc_line line, double x) {
    return line.slope * x + line.intercept;
}

/* A line for each class takes its score to a logit. If the classes are exclusive, which means that
 * every image has exactly one, their probabilities are the softmax of the logits. Otherwise each is
 * the sigmoid of its own. */
typedef struct {
    gsc_line *lines;
    bool exclusive;
} gsc_calibration;

/* Writes the lines that give each class's scores a mean of 0 and a variance of 1, over the images
 * that are not left out. On an SVM's training images, they make its standard scores. */
void gsc_standardise(gsc_view scores, const int8_t *labels, gsc_line *lines);

/* Fits the lines of `calibration` to the standard scores of held-out images, of which there may be
 * none. `shares` has each class's share of the training images. `loss` receives the labels'
 * negative log likelihood. Errors: GSC_NO_MEMORY. */
gsc_status gsc_calibrate(gsc_calibration calibration, gsc_view standard, const int8_t *labels,
                         const double *shares, double *loss, gsc_error *error);

/* Writes a probability for each score, and NaN where there is no score. */
void gsc_probabilities(gsc_calibration calibration, gsc_view scores, float *probabilities);
