/* The last stage, for rows that single precision cannot certify: a gap near its rounding, a tiny
 * lambda, or nearly dependent words. It codes the row again in double precision, first on the words
 * found so far, which are nearly always the right ones, and then on all. */
#include "coding/lasso.h"
#include "core/matrix.h"

static const float *values_of(const gsc_lasso *lasso, uint32_t word) {
    return gsc_view_row(lasso->dictionary->words, word >> lasso->dictionary->opposites);
}

static double sign_of(const gsc_lasso *lasso, uint32_t word) {
    return lasso->dictionary->opposites && word % 2 ? -1 : 1;
}

/* Leaves the residual of the active set in `lasso->exact_r`. */
static gsc_fit find_residual(gsc_lasso *lasso, const float *x) {
    const gsc_view words = lasso->dictionary->words;
    double *r = lasso->exact_r;
    for (size_t c = 0; c < words.cols; c++)
        r[c] = x[c];
    for (size_t k = 0; k < lasso->set.count; k++) {
        const float *word = values_of(lasso, lasso->set.words[k]);
        const double value = lasso->set.values[k] * sign_of(lasso, lasso->set.words[k]);
        for (size_t c = 0; c < words.cols; c++)
            r[c] -= value * word[c];
    }
    gsc_fit fit = {0};
    for (size_t c = 0; c < words.cols; c++) {
        fit.xr += x[c] * r[c];
        fit.rr += r[c] * r[c];
    }
    return fit;
}

/* The largest excess, or 0, among `count` chosen words; NULL chooses the first `count`. */
static double largest_excess(const gsc_lasso *lasso, const uint32_t *chosen, size_t count,
                             uint32_t *best) {
    const gsc_view words = lasso->dictionary->words;
    double largest = 0;
    for (size_t k = 0; k < count; k++) {
        const uint32_t j = chosen ? chosen[k] : (uint32_t)k;
        const float *word = values_of(lasso, j);
        double response = 0;
#pragma omp simd reduction(+ : response)
        for (size_t c = 0; c < words.cols; c++)
            response += word[c] * lasso->exact_r[c];
        response *= sign_of(lasso, j);
        if (response - lasso->lambda > largest) {
            largest = response - lasso->lambda;
            *best = j;
        }
    }
    return largest;
}

static bool enter(gsc_lasso *lasso, uint32_t j, double excess) {
    const gsc_view words = lasso->dictionary->words;
    const float *word = values_of(lasso, j);
    for (size_t k = 0; k < lasso->set.count; k++)
        lasso->set.column[k] = sign_of(lasso, j ^ lasso->set.words[k]) *
                               gsc_dot(word, values_of(lasso, lasso->set.words[k]), words.cols);
    return gsc_active_set_enter(&lasso->set, j, gsc_dot(word, word, words.cols), excess);
}

/* Returns the lower bound, which holds for the chosen words. */
static double pursue(gsc_lasso *lasso, const float *x, const uint32_t *chosen, size_t count) {
    for (size_t steps = gsc_lasso_step_limit(lasso);; steps--) {
        const gsc_fit fit = find_residual(lasso, x);
        uint32_t word = 0;
        const double excess = largest_excess(lasso, chosen, count, &word);
        if (excess <= gsc_lasso_tolerance(lasso) / 2 || !steps || gsc_code_stops(lasso->code) ||
            !enter(lasso, word, excess))
            return gsc_lasso_bound(lasso, fit, excess);
    }
}

static void finish_row(gsc_lasso *lasso, gsc_lasso_row *row) {
    gsc_active_set *set = &lasso->set;
    set->count = 0;
    pursue(lasso, row->x, row->words, row->count);
    row->bound =
        pursue(lasso, row->x, NULL, lasso->dictionary->words.rows << lasso->dictionary->opposites);
    gsc_lasso_store(lasso, row);

    /* The objective is that of the values as they are stored. */
    double sum = 0;
    for (size_t k = 0; k < set->count; k++) {
        set->values[k] = set->values[k] > 0 ? (float)set->values[k] : 0;
        sum += set->values[k];
    }
    row->objective = find_residual(lasso, row->x).rr / 2 + lasso->lambda * sum;
}

void gsc_lasso_finish_exactly(gsc_lasso *lasso, gsc_lasso_row *rows, size_t count) {
    for (size_t i = 0; i < count && !lasso->code->stopped; i++)
        if (!rows[i].certified)
            finish_row(lasso, rows + i);
}
