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
 * minimum serves, and repeated words, which make H singular, need no care. */
#include <float.h>
#include <math.h>

#include "coding/newton.h"
#include "core/blas.h"

enum { MOMENT_ROWS = 512, MAX_SWEEPS = 100 };

static const float least_gain = 2e-3F; /* of a sweep, as a share of all sweeps' */
static const float least_damping = 0.02F;
static const float ridge = 1e-4F;

/* The model, in variables u_j = scale_j * (the change in w_j) that give H a unit diagonal. */
typedef struct {
    size_t count;
    float *h, *slope, *lowest, *scale, *u;
    float *moments, *mapped, *products, *spread; /* workspace */
} model;

/* R' R over the first rows. The ridge keeps rounding from making cosines above 1. */
static void residual_moments(const gsc_newton *s, float *moments) {
    const int rank = (int)s->code_rank, lanes = (int)s->kernel->lanes;
    for (size_t t = 0; t < gsc_newton_tiles(s, gsc_min(s->level.rows, MOMENT_ROWS)); t++) {
        const float *r = gsc_newton_tile(s, s->r, t);
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, rank, rank, lanes, 1, r, lanes, r,
                    lanes, t ? 1 : 0, moments, rank);
    }
    for (int k = 0; k < rank; k++)
        moments[k * rank + k] *= 1 + ridge;
}

static void inverse_lengths(const float *products, size_t count, float *inverses) {
    for (size_t j = 0; j < count; j++)
        inverses[j] = 1 / sqrtf(fmaxf(products[j * count + j], FLT_MIN));
}

/* Leaves one over each word's length in the metric P^-1 in `scale`. */
static void fill_hessian(const model *m, const gsc_newton *s, gsc_view words) {
    const size_t count = m->count, rank = words.cols;
    const gsc_view mapped = {m->mapped, count, rank};
    residual_moments(s, m->moments);
    gsc_inner_products(words, (gsc_view){m->moments, rank, rank}, m->mapped);
    gsc_inner_products(mapped, words, m->products);
    inverse_lengths(m->products, count, m->spread);

    gsc_inner_products(words, (gsc_view){s->root, rank, rank}, m->mapped);
    gsc_inner_products(mapped, mapped, m->h);
    inverse_lengths(m->h, count, m->scale);

    for (size_t j = 0; j < count; j++) {
        float *restrict row = m->h + j * count;
        for (size_t k = 0; k < count; k++) {
            const float half_cosine =
                m->products[j * count + k] * (m->spread[j] / 2) * m->spread[k];
            const float overlap = 0.5F + half_cosine;
            row[k] *= m->scale[j] * m->scale[k] * overlap * overlap;
        }
        row[j] = 1 + least_damping;
    }
}

static void fill_slope(const model *m, const gsc_newton *s, gsc_word_list list) {
    for (size_t j = 0; j < list.count; j++) {
        const double ratio = s->scores[list.words[j]] / s->level.lambda;
        const double size = fmax(ratio, 1e-2), inverse_length = m->scale[j];
        m->slope[j] = (float)(size * (ratio - 1) * inverse_length);
        m->scale[j] = (float)(size / inverse_length);
        m->h[j * m->count + j] += (float)s->damping[list.words[j]];
        m->lowest[j] = (float)(-s->weights[list.words[j]] * m->scale[j]);
    }
}

/* Minimises u' H u / 2 - slope . u over u >= lowest. */
static void descend(const model *m) {
    float total = 0;
    for (size_t sweep = 0; sweep < MAX_SWEEPS; sweep++) {
        float gain = 0;
        for (size_t j = 0; j < m->count; j++) {
            const float *row = m->h + j * m->count;
            const float wanted = m->u[j] + m->slope[j] / row[j];
            const float next = wanted > m->lowest[j] ? wanted : m->lowest[j];
            const float move = next - m->u[j];
            if (move == 0)
                continue;
            gain += move * (m->slope[j] - move * row[j] / 2);
            m->u[j] = next;
            cblas_saxpy((int)m->count, -move, row, 1, m->slope, 1);
        }
        total += gain;
        if (!(gain > least_gain * total))
            break;
    }
}

bool gsc_newton_step(gsc_newton *s, gsc_word_list list, gsc_arena *scratch, double *weights) {
    const size_t count = list.count, rank = s->code_rank;
    gsc_arena_reset(scratch);
    model m = {.count = count};
    m.h = gsc_arena_take(scratch, count, count * sizeof(float));
    m.products = gsc_arena_take(scratch, count, count * sizeof(float));
    m.mapped = gsc_arena_take(scratch, count, rank * sizeof(float));
    m.moments = gsc_arena_take(scratch, rank, rank * sizeof(float));
    m.spread = gsc_arena_take(scratch, count, sizeof(float));
    m.slope = gsc_arena_take(scratch, count, sizeof(float));
    m.lowest = gsc_arena_take(scratch, count, sizeof(float));
    m.scale = gsc_arena_take(scratch, count, sizeof(float));
    m.u = gsc_arena_zeros(scratch, count, sizeof(float));
    if (scratch->failed)
        return false;

    fill_hessian(&m, s, gsc_newton_gather(s, list, 0, rank));
    fill_slope(&m, s, list);
    descend(&m);
    for (size_t j = 0; j < count; j++) {
        const double moved = s->weights[list.words[j]] + m.u[j] / m.scale[j];
        weights[j] = m.u[j] > m.lowest[j] ? fmax(moved, 0) : 0;
    }
    return true;
}
