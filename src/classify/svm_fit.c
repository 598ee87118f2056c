/* With a constant 1 appended to each vector x, LIBLINEAR's solver 2 minimises
 *
 *     |w|^2 / 2 + C sum_i [1 - y_i w . x_i]+^2
 *
 * by Newton's method in the primal. Unlike its dual solvers it draws no random numbers, so it is
 * repeatable across threads, and it can start from a given w. svm_start.c supplies one, and
 * fits the plain hinge, without the square, by itself.
 *
 * A start for one C is found quickly from the start for a smaller C. Every fit climbs the same
 * fixed ladder of C values, up to the last rung that is not above its own C, so that its result
 * does not depend on the other candidates. */
#include "classify/svm_fit.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include <linear.h>

#include "classify/svm_start.h"
#include "core/blas.h"
#include "core/error.h"
#include "core/matrix.h"

/* A fit stops when |gradient| <= TOLERANCE * |gradient at w = 0| * the rarer label's share. */
static const double TOLERANCE = 1e-2;

static const double FIRST_RUNG = 1.0 / 16, RUNG_RATIO = 4;

typedef struct {
    struct problem problem;
    gsc_svm_start ladder; /* the start for C = `rung` */
    double rung;          /* 0 before the first */
    gsc_svm_start start;
    size_t positives;
    double *w, *gradient;
} class_fit;

static void print_nothing(const char *text) {
    (void)text;
}

gsc_status gsc_svm_vectors_new(gsc_svm_vectors *sparse, gsc_vectors vectors, gsc_arena *arena,
                               gsc_error *error) {
    if (vectors.count > INT_MAX || vectors.size >= INT_MAX)
        return GSC_FAIL(error, GSC_INVALID, "%zu vectors of %zu values are too many for LIBLINEAR",
                        vectors.count, vectors.size);
    size_t nonzeros = 0;
    for (size_t i = 0; i < vectors.count; i++)
        nonzeros += gsc_vector_nonzeros(vectors.rows[i]);
    struct feature_node *node = gsc_arena_take(arena, nonzeros + 2 * vectors.count, sizeof *node);
    struct feature_node **rows =
        gsc_arena_take(arena, vectors.count, sizeof(struct feature_node *));
    if (arena->failed)
        return gsc_no_memory(error);

    for (size_t i = 0; i < vectors.count; i++) {
        const gsc_vector row = vectors.rows[i];
        rows[i] = node;
        for (size_t k = 0; k < row.count; k++)
            if (row.values[k] != 0)
                *node++ = (struct feature_node){(int)gsc_vector_index(row, k) + 1, row.values[k]};
        *node++ = (struct feature_node){(int)vectors.size + 1, 1};
        *node++ = (struct feature_node){-1, 0};
    }
    *sparse = (gsc_svm_vectors){vectors, rows};
    set_print_string_function(print_nothing);
    gsc_blas_serial();
    return GSC_OK;
}

static void select_examples(class_fit *fit, const gsc_svm_vectors *vectors, const int8_t *labels,
                            size_t pitch) {
    struct problem *problem = &fit->problem;
    for (size_t i = 0; i < vectors->own.count; i++) {
        if (!labels[i * pitch])
            continue;
        const bool positive = labels[i * pitch] > 0;
        const gsc_vector *x = &vectors->own.rows[i];
        const float y = positive ? 1 : -1;
        const float squared_length = cblas_sdot((int)x->count, x->values, 1, x->values, 1) + 1;
        fit->positives += positive;
        fit->ladder.examples[fit->ladder.count++] = (gsc_svm_example){x, y, squared_length, 0};
        problem->x[problem->l] = vectors->rows[i];
        problem->y[problem->l++] = y;
    }
}

static double gradient_length(const class_fit *fit, double c) {
    const struct problem *problem = &fit->problem;
    memcpy(fit->gradient, fit->w, (size_t)problem->n * sizeof(double));
    for (int i = 0; i < problem->l; i++) {
        double score = 0;
        for (const struct feature_node *node = problem->x[i]; node->index > 0; node++)
            score += fit->w[node->index - 1] * node->value;
        if (problem->y[i] * score >= 1)
            continue;
        const double slope = 2 * c * (score - problem->y[i]);
        for (const struct feature_node *node = problem->x[i]; node->index > 0; node++)
            fit->gradient[node->index - 1] += slope * node->value;
    }
    return cblas_dnrm2(problem->n, fit->gradient, 1);
}

/* Sets `fit->start` for `c`, which is no smaller than in the call before. */
static void find_start(class_fit *fit, double c) {
    while (fmax(FIRST_RUNG, RUNG_RATIO * fit->rung) <= c) {
        fit->rung = fmax(FIRST_RUNG, RUNG_RATIO * fit->rung);
        gsc_svm_start_advance(&fit->ladder, fit->rung);
    }
    gsc_svm_start_copy(&fit->start, &fit->ladder);
    if (c > fit->rung)
        gsc_svm_start_advance(&fit->start, c);
}

/* Moves `fit->w` to the optimum for `c`, and returns false if it did not converge. LIBLINEAR does
 * not report that, so its stopping rule, a gradient of at most `limit`, is checked again here with
 * an allowance for rounding. */
static bool solve(class_fit *fit, double c, double limit) {
    find_start(fit, c);
    const bool finished = fit->start.hinge && gsc_svm_start_finish(&fit->start, c);
    for (int k = 0; k < fit->problem.n; k++)
        fit->w[k] = fit->start.w[k];
    if (fit->start.hinge)
        return finished;

    struct parameter parameter = {
        .solver_type = L2R_L2LOSS_SVC, .eps = TOLERANCE, .C = c, .init_sol = fit->w};
#if LIBLINEAR_VERSION >= 240
    parameter.regularize_bias = 1;
#endif
    /* With the labels -1 and +1, LIBLINEAR makes +1 the positive side whichever comes first. */
    struct model *model = train(&fit->problem, &parameter);
    memcpy(fit->w, model->w, (size_t)fit->problem.n * sizeof(double));
    free_and_destroy_model(&model);
    return gradient_length(fit, c) <= 1.01 * limit;
}

/* Returns the candidate that follows `last` in order of rising C, and then of position in the list.
 * To get the first candidate, pass `c_count` as `last`. */
static size_t next_candidate(const gsc_svm_options *options, size_t last) {
    const double *c = options->c, floor = last < options->c_count ? c[last] : 0;
    size_t next = options->c_count;
    for (size_t i = 0; i < options->c_count; i++)
        if ((c[i] > floor || (c[i] == floor && i > last)) &&
            (next == options->c_count || c[i] < c[next]))
            next = i;
    return next;
}

static void fit_candidates(class_fit *fit, size_t class_index, const gsc_svm_options *options,
                           const gsc_matrix *weights) {
    const size_t examples = (size_t)fit->problem.l;
    const double rarer = (double)gsc_min(fit->positives, examples - fit->positives);
    const double limit_per_c = TOLERANCE * rarer / (double)examples * gradient_length(fit, 1);
    size_t i = options->c_count;
    while ((i = next_candidate(options, i)) < options->c_count) {
        const double c = options->c[i];
        const bool converged = solve(fit, c, limit_per_c * c);
        for (size_t k = 0; k < weights[i].cols; k++)
            gsc_matrix_row(weights[i], class_index)[k] = converged ? (float)fit->w[k] : NAN;
    }
}

gsc_svm_outcome gsc_svm_fit_class(const gsc_svm_vectors *vectors, const int8_t *labels,
                                  size_t class_index, const gsc_svm_options *options,
                                  const gsc_matrix *weights) {
    const size_t features = vectors->own.size + 1;
    gsc_arena arena = {0};
    class_fit fit = {
        .problem = {.n = (int)features, .bias = 1},
        .ladder = {.size = vectors->own.size,
                   .random = gsc_random_stream(0, 0),
                   .hinge = options->loss == GSC_HINGE},
    };
    fit.ladder.examples = gsc_arena_take(&arena, vectors->own.count, sizeof(gsc_svm_example));
    fit.ladder.w = gsc_arena_zeros(&arena, features, sizeof(float));
    fit.start.examples = gsc_arena_take(&arena, vectors->own.count, sizeof(gsc_svm_example));
    fit.start.w = gsc_arena_zeros(&arena, features, sizeof(float));
    fit.problem.x = gsc_arena_take(&arena, vectors->own.count, sizeof(struct feature_node *));
    fit.problem.y = gsc_arena_take(&arena, vectors->own.count, sizeof(double));
    fit.w = gsc_arena_zeros(&arena, features, sizeof(double));
    fit.gradient = gsc_arena_take(&arena, features, sizeof(double));

    gsc_svm_outcome outcome = {.status = arena.failed ? GSC_NO_MEMORY : GSC_OK};
    if (outcome.status == GSC_OK) {
        select_examples(&fit, vectors, labels + class_index, options->classes);
        outcome.trained = fit.positives > 0 && fit.positives < (size_t)fit.problem.l;
    }
    if (outcome.trained)
        fit_candidates(&fit, class_index, options, weights);
    gsc_arena_free(&arena);
    return outcome;
}
