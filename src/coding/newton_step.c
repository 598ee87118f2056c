/* One damped Newton step on the weights of a working set.
 *
 * F's Hessian is close to H = (Z' Z) o (D P^-1 D'), with o the entrywise product. Scaled to a unit
 * diagonal, each entry is a product of two cosines: one between two words in the metric P^-1, and
 * one between their columns of Z. If c is the cosine between those columns before clipping, the
 * second is close to ((1 + c) / 2)^2: exactly so for words that always or never fire together, and
 * within 0.07 for Gaussian residuals. c needs only the small matrix R' R, so Z is never read.
 *
 * The right-hand side |z_j|^2 (|z_j| - lambda) / lambda is Newton's for the equation
 * 1 / |z_j| = 1 / lambda. It agrees with the gradient near the optimum, and takes a lone word from
 * zero to its optimum in one step.
 *
 * The model is minimised over w >= 0 by coordinate descent. It is only a model, so a rough
 * minimum serves, H may leave out the last axes, and repeated words, which make H singular, need no
 * care. */
#include <float.h>
#include <math.h>

#include "coding/newton.h"
#include "core/blas.h"

enum { MOMENT_ROWS = 256, MAX_SWEEPS = 100 };

static const float least_gain = 2e-3F; /* of a sweep, as a share of all sweeps' */
static const float least_damping = 0.02F;
static const float ridge = 1e-4F;

/* The model, in variables u_j = scale_j * (the change in w_j) that give H a unit diagonal. */
typedef struct {
    size_t count, rank;
    float *h, *slope, *lowest, *scale, *u;
    float *words, *by_moments, *by_root;   /* D, D R' R and D T', with their rows scaled */
    float *moments, *panels, *tile, *band; /* workspace */
} model;

/* R' R over the first rows. The ridge keeps rounding from making cosines above 1. */
static void residual_moments(const gsc_newton *s, int rank, float *moments) {
    const int lanes = (int)s->kernel->lanes;
    for (size_t t = 0; t < gsc_newton_tiles(s, gsc_min(s->level.rows, MOMENT_ROWS)); t++) {
        const float *r = gsc_newton_tile(s, s->r, t);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rank, rank, lanes, 1, r, lanes, r,
                    lanes, t ? 1 : 0, moments, rank);
    }
    for (int k = 0; k < rank; k++)
        moments[k * rank + k] *= 1 + ridge;
}

/* Scales two rows, which may be the same one, to an inner product of 1, and returns the factor. */
static float normalise(float *left, float *right, size_t rank) {
    const float factor = 1 / sqrtf(fmaxf(cblas_sdot((int)rank, left, 1, right, 1), FLT_MIN));
    for (size_t k = 0; k < rank; k++) {
        const float scaled = factor * right[k];
        left[k] *= factor;
        right[k] = scaled;
    }
    return factor;
}

/* Writes the rows whose inner products are the cosines, and leaves one over each word's length in
 * the metric P^-1 in `scale`. T is triangular, so its leading block serves the leading axes. */
static void find_factors(const model *m, const gsc_newton *s) {
    const size_t rank = m->rank;
    residual_moments(s, (int)rank, m->moments);
    gsc_inner_products((gsc_view){m->words, m->count, rank}, (gsc_view){m->moments, rank, rank},
                       m->by_moments);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, (int)m->count, (int)rank, (int)rank, 1,
                m->words, (int)rank, s->root, (int)s->level.rank, 0, m->by_root, (int)rank);
    for (size_t j = 0; j < m->count; j++) {
        normalise(m->words + j * rank, m->by_moments + j * rank, rank);
        m->scale[j] = normalise(m->by_root + j * rank, m->by_root + j * rank, rank);
    }
}

/* Multiplies the first `end` rows of the panels by the rows of `right` from `first` up to `end`. */
static void multiply_rows(const model *m, const gsc_tile_kernel *kernel, gsc_panels panels,
                          const float *right, size_t first, size_t end, float *product) {
    for (size_t j = first; j < end; j++)
        for (size_t k = 0; k < m->rank; k++)
            m->tile[k * kernel->lanes + j - first] = right[j * m->rank + k];
    panels.rows = end;
    kernel->multiply(&panels, m->tile, product);
}

/* H is symmetric, so each band of columns is computed down to the diagonal and then mirrored. */
static void fill_hessian(const model *m, gsc_newton *s) {
    const size_t count = m->count, lanes = s->kernel->lanes;
    gsc_panels words = s->block, by_root = s->block;
    by_root.data = m->panels;
    gsc_pack(s->kernel, (gsc_view){m->words, count, m->rank}, &words);
    gsc_pack(s->kernel, (gsc_view){m->by_root, count, m->rank}, &by_root);
    for (size_t first = 0; first < count; first += lanes) {
        const size_t end = gsc_min(first + lanes, count);
        multiply_rows(m, s->kernel, words, m->by_moments, first, end, s->z);
        multiply_rows(m, s->kernel, by_root, m->by_root, first, end, m->band);
        for (size_t i = 0; i < end * lanes; i++)
            m->band[i] *= (1 + s->z[i]) * (1 + s->z[i]) / 4;
        for (size_t j = 0; j < first; j++)
            for (size_t k = first; k < end; k++)
                m->h[j * count + k] = m->band[j * lanes + k - first];
        for (size_t k = first; k < end; k++)
            for (size_t j = 0; j < end; j++)
                m->h[k * count + j] = m->band[j * lanes + k - first];
    }
}

static void fill_slope(const model *m, const gsc_newton *s, gsc_word_list list) {
    for (size_t j = 0; j < list.count; j++) {
        const double ratio = s->scores[list.words[j]] / s->level.lambda;
        const double size = fmax(ratio, 1e-2), inverse_length = m->scale[j];
        m->slope[j] = (float)(size * (ratio - 1) * inverse_length);
        m->scale[j] = (float)(size / inverse_length);
        m->h[j * m->count + j] = 1 + least_damping + (float)s->damping[list.words[j]];
        m->lowest[j] = (float)(-s->weights[list.words[j]] * m->scale[j]);
    }
}

void gsc_minimise_above(gsc_view h, float *slope, const float *lowest, float *u) {
    float total = 0;
    for (size_t sweep = 0; sweep < MAX_SWEEPS; sweep++) {
        float gain = 0;
        for (size_t j = 0; j < h.rows; j++) {
            const float *row = h.data + j * h.cols;
            const float wanted = u[j] + slope[j] / row[j];
            const float next = wanted > lowest[j] ? wanted : lowest[j];
            const float move = next - u[j];
            if (move == 0)
                continue;
            gain += move * (slope[j] - move * row[j] / 2);
            u[j] = next;
            cblas_saxpy((int)h.cols, -move, row, 1, slope, 1);
        }
        total += gain;
        if (!(gain > least_gain * total))
            break;
    }
}

static void model_hessian(model *m, gsc_newton *s, gsc_word_list list, size_t rank,
                          gsc_arena *scratch) {
    const size_t count = list.count, padded = gsc_round_up(count, GSC_PANEL);
    m->rank = rank;
    m->words = s->gathered;
    m->by_moments = gsc_arena_take(scratch, count, rank * sizeof(float));
    m->by_root = gsc_arena_take(scratch, count, rank * sizeof(float));
    m->moments = gsc_arena_take(scratch, rank, rank * sizeof(float));
    m->panels = gsc_arena_take(scratch, padded, s->basis->axes * sizeof(float));
    m->tile = gsc_arena_zeros(scratch, rank, s->kernel->lanes * sizeof(float));
    m->band = gsc_arena_take(scratch, padded, s->kernel->lanes * sizeof(float));
    if (scratch->failed)
        return;
    gsc_newton_gather(s, list, rank);
    find_factors(m, s);
    fill_hessian(m, s);
}

bool gsc_newton_step(gsc_newton *s, gsc_word_list list, size_t rank, gsc_arena *scratch,
                     double *weights) {
    const size_t count = list.count;
    gsc_arena_reset(scratch);
    model m = {.count = count};
    m.h = gsc_arena_take(scratch, count, count * sizeof(float));
    m.slope = gsc_arena_take(scratch, count, sizeof(float));
    m.lowest = gsc_arena_take(scratch, count, sizeof(float));
    m.scale = gsc_arena_take(scratch, count, sizeof(float));
    m.u = gsc_arena_zeros(scratch, count, sizeof(float));
    if (s->precise)
        gsc_precise_hessian(s, list, m.h, m.scale);
    else
        model_hessian(&m, s, list, rank, scratch);
    if (scratch->failed)
        return false;

    fill_slope(&m, s, list);
    gsc_minimise_above((gsc_view){m.h, count, count}, m.slope, m.lowest, m.u);
    for (size_t j = 0; j < count; j++) {
        const double moved = s->weights[list.words[j]] + m.u[j] / m.scale[j];
        weights[j] = m.u[j] > m.lowest[j] ? fmax(moved, 0) : 0;
    }
    return true;
}
