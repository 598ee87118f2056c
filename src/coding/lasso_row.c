/* One row's code and its certificate. With s = max(1, max_j (r . d_j) / lambda), r / s is feasible
 * in the dual, so x . r / s - r . r / (2 s^2) is a lower bound on the row's optimum. */
#include <float.h>
#include <math.h>

#include "coding/lasso.h"

/* The error to expect in a single-precision response, relative to the size of its terms. */
static const double rounding = 2 * FLT_EPSILON;

void gsc_lasso_store(const gsc_lasso *lasso, gsc_lasso_row *row) {
    size_t count = 0;
    for (size_t k = 0; k < lasso->set.count; k++) {
        const float value = (float)lasso->set.values[k];
        row->words[count] = lasso->set.words[k];
        row->values[count] = value;
        count += value > 0;
    }
    row->count = count;
}

gsc_fit gsc_lasso_residual(gsc_lasso *lasso, const float *x, gsc_blend mixture) {
    const gsc_lasso_dictionary *dictionary = lasso->dictionary;
    memcpy(lasso->x, x, dictionary->words.cols * sizeof *x);
    return dictionary->kernels->residual(lasso->x, dictionary->padded_words, mixture, lasso->r);
}

double gsc_lasso_bound(const gsc_lasso *lasso, gsc_fit fit, double excess) {
    const double scale = lasso->lambda / (lasso->lambda + excess);
    return scale * (fit.xr - scale * fit.rr / 2);
}

void gsc_lasso_certify(const gsc_lasso *lasso, gsc_lasso_row *row, gsc_fit fit, float excess) {
    const gsc_lasso_dictionary *dictionary = lasso->dictionary;
    double sum = 0, terms = sqrt(fit.xx);
    for (size_t k = 0; k < row->count; k++) {
        sum += row->values[k];
        terms += row->values[k] * dictionary->lengths[row->words[k] >> dictionary->opposites];
    }
    const double size = terms * dictionary->longest;
    const double allowance = size < FLT_MAX ? rounding * size + FLT_MIN : INFINITY;
    row->objective = fit.rr / 2 + lasso->lambda * sum;
    row->bound = gsc_lasso_bound(lasso, fit, excess + allowance);
    row->certified = row->bound >= (1 - lasso->gap) * row->objective;
}
