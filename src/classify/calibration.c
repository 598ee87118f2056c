/* Class k gives an image with the standard score z the logit
 *
 *     (a + a_k) z + b + b_k + offset_k.
 *
 * The parameters minimise the labels' negative log likelihood plus a Gaussian prior. A class with
 * many held-out images thus gets its own line, as in Platt's scaling, and one with few or none
 * borrows the line (a, b) that all classes share. Standard scores make that possible, because the
 * raw scores of a rare class vary far less than those of a common one.
 *
 * The offset is the log odds of the class's share of train. Exclusive classes have none, so that a
 * rare class is not written off before the held-out images have shown it. */
#include "classify/calibration.h"

#include <math.h>
#include <stdlib.h>

#include "classify/metric.h"
#include "core/matrix.h"
#include "core/minimise.h"

/* The prior. Only the shared slope has a mean other than 0. */
static const double USUAL_SLOPE = 2;
static const double SHARED_PRECISION[] = {0.3, 0.1}, OWN_PRECISION[] = {10, 1};

/* A probability rises with its score, even where the held-out scores are noise. */
static const double LEAST_SLOPE = 1e-3;

void gsc_standardise(gsc_view scores, const int8_t *labels, gsc_line *lines) {
    for (size_t k = 0; k < scores.cols; k++) {
        double count = 0, mean = 0, squares = 0;
        for (size_t at = k; at < scores.rows * scores.cols; at += scores.cols)
            if (labels[at] && gsc_is_score(scores.data[at])) {
                const double step = scores.data[at] - mean;
                mean += step / ++count;
                squares += step * (scores.data[at] - mean);
            }
        const double slope = squares > 0 ? sqrt(count / squares) : 1;
        lines[k] = (gsc_line){slope, -slope * mean};
    }
}

static void row_probabilities(gsc_calibration c, const float *scores, size_t classes, float *p) {
    double top = -INFINITY, sum = 0;
    for (size_t k = 0; c.exclusive && k < classes; k++)
        if (gsc_is_score(scores[k]))
            top = fmax(top, gsc_line_at(c.lines[k], scores[k]));
    for (size_t k = 0; k < classes; k++) {
        const double logit = gsc_is_score(scores[k]) ? gsc_line_at(c.lines[k], scores[k]) : NAN;
        p[k] = (float)(c.exclusive ? exp(logit - top) : 1 / (1 + exp(-logit)));
        sum += isnan(logit) ? 0 : p[k];
    }
    for (size_t k = 0; c.exclusive && k < classes; k++)
        p[k] = (float)(p[k] / sum);
}

void gsc_probabilities(gsc_calibration calibration, gsc_view scores, float *probabilities) {
    for (size_t i = 0; i < scores.rows; i++)
        row_probabilities(calibration, gsc_view_row(scores, i), scores.cols,
                          probabilities + i * scores.cols);
}

typedef struct {
    gsc_calibration calibration;
    gsc_view standard;
    const int8_t *labels;
    const double *shares;
    double *powers; /* of one image's classes */
    double loss;
} fit;

static double softplus(double x) {
    return fmax(x, 0) + log1p(exp(-fabs(x)));
}

/* Adds an image's terms to the derivatives of each class's line, and returns its loss. An image of
 * an exclusive class that has no score says nothing about the others. */
static double add_image(const fit *f, size_t image, double *gradient, double *curvature) {
    const size_t classes = f->standard.cols;
    const float *z = gsc_view_row(f->standard, image);
    const int8_t *labels = f->labels + image * classes;
    const gsc_line *lines = f->calibration.lines;
    double top = -INFINITY, sum = 0, loss = 0;
    if (f->calibration.exclusive) {
        for (size_t k = 0; k < classes; k++) {
            if (labels[k] > 0 && isnan(z[k]))
                return 0;
            top = fmax(top, gsc_line_at(lines[k], z[k]));
        }
        for (size_t k = 0; k < classes; k++)
            sum += f->powers[k] = isnan(z[k]) ? 0 : exp(gsc_line_at(lines[k], z[k]) - top);
    }
    for (size_t k = 0; k < classes; k++) {
        if (!labels[k] || isnan(z[k]))
            continue;
        const double logit = gsc_line_at(lines[k], z[k]);
        const double p = f->calibration.exclusive ? f->powers[k] / sum : 1 / (1 + exp(-logit));
        if (!f->calibration.exclusive)
            loss += softplus(-labels[k] * logit);
        else if (labels[k] > 0)
            loss += top + log(sum) - logit;
        gradient[2 * k] += (p - (labels[k] > 0)) * z[k];
        gradient[2 * k + 1] += p - (labels[k] > 0);
        curvature[2 * k] += p * (1 - p) * z[k] * z[k];
        curvature[2 * k + 1] += p * (1 - p);
    }
    return loss;
}

/* `x` holds a less USUAL_SLOPE, b, and then each class's a_k and b_k. */
static double objective(const double *x, double *gradient, double *curvature, void *context) {
    fit *f = context;
    const size_t size = 2 * f->standard.cols + 2;
    for (size_t k = 0; k < f->standard.cols; k++) {
        const double share = f->calibration.exclusive ? 0.5 : f->shares[k];
        f->calibration.lines[k] = (gsc_line){USUAL_SLOPE + x[0] + x[2 * k + 2],
                                             x[1] + x[2 * k + 3] + log(share / (1 - share))};
    }
    for (size_t j = 0; j < size; j++)
        gradient[j] = curvature[j] = 0;
    f->loss = 0;
    for (size_t i = 0; i < f->standard.rows; i++)
        f->loss += add_image(f, i, gradient + 2, curvature + 2);
    for (size_t j = 2; j < size; j++) {
        gradient[j % 2] += gradient[j];
        curvature[j % 2] += curvature[j];
    }
    double value = f->loss;
    for (size_t j = 0; j < size; j++) {
        const double precision = (j < 2 ? SHARED_PRECISION : OWN_PRECISION)[j % 2];
        value += precision * x[j] * x[j] / 2;
        gradient[j] += precision * x[j];
        curvature[j] += precision;
    }
    return value;
}

gsc_status gsc_calibrate(gsc_calibration calibration, gsc_view standard, const int8_t *labels,
                         const double *shares, double *loss, gsc_error *error) {
    const size_t size = 2 * standard.cols + 2;
    double *x = calloc(size + standard.cols, sizeof *x);
    if (!x)
        return gsc_no_memory(error);
    fit f = {calibration, standard, labels, shares, .powers = x + size};
    const gsc_status status = gsc_minimise(objective, &f, x, size, error);
    for (size_t k = 0; k < standard.cols; k++)
        calibration.lines[k].slope = fmax(calibration.lines[k].slope, LEAST_SLOPE);
    *loss = f.loss;
    free(x);
    return status;
}
