/* With a constant 1 appended to each vector x, LIBLINEAR's solver 2 minimises
 *
 *     |w|^2 / 2 + C sum_i [1 - y_i w . x_i]+^2
 *
 * by Newton's method in the primal. Unlike its dual solvers it draws no random numbers, so it is
 * repeatable across threads, and it can start from a given w. svm_start.c supplies one, and
 * fits the plain hinge, without the square, by itself.
 *
 * Long vectors are quicker to fit on their Gram matrix, which serves every class, fold and C.
 * svm_start.c then finishes the squared hinge too, and LIBLINEAR takes only the fits that it
 * cannot.
 *
 * A start for one C is found quickly from the start for a smaller C. Every fit climbs the same
 * fixed ladder of C values, up to the last rung that is not above its own C, so that its result
 * does not depend on the other candidates. */
#include "classify/svm_fit.h"

#include <limits.h>
#include <math.h>
#include <string.h>

#include <linear.h>

#include "classify/product.h"
#include "core/blas.h"
#include "core/matrix.h"
#include "kernels/cpu.h"

/* A fit stops when |gradient| <= TOLERANCE * |gradient at w = 0| * the rarer label's share. */
static const double TOLERANCE = 1e-2;

static const double FIRST_RUNG = 1.0 / 16, RUNG_RATIO = 4;

/* A class's fits on the vectors take as long, for each stored value, as this many terms of the Gram
 * matrix. */
static const double TERMS_PER_VALUE = 3000;

typedef struct {
    gsc_svm_problem *shared;
    gsc_svm_start ladder; /* the start for C = `rung` */
    double rung;          /* 0 before the first */
    gsc_svm_start start;
    size_t positives;
    struct problem problem;
    double *w, *gradient;
    double first_gradient; /* its length at w = 0 and C = 1, once LIBLINEAR has the problem */
} class_fit;

static void print_nothing(const char *text) {
    (void)text;
}

/* The Gram matrix never takes more memory than LIBLINEAR's form of the vectors would. */
gsc_status gsc_svm_pose(gsc_svm_problem *p, gsc_vectors vectors, const gsc_svm_options *options,
                        gsc_error *error) {
    const size_t n = vectors.count;
    if (p->own.rows == vectors.rows && p->own.count == n)
        return GSC_OK;
    if (n > INT_MAX || vectors.size >= INT_MAX)
        return GSC_FAIL(error, GSC_INVALID, "%zu vectors of %zu values are too many for LIBLINEAR",
                        n, vectors.size);
    gsc_arena_free(&p->arena);
    *p = (gsc_svm_problem){.own = vectors};
    p->squares = gsc_arena_take(&p->arena, n, sizeof *p->squares);
    p->scores = gsc_arena_take(&p->arena, n * options->c_count, options->classes * sizeof(float));
    if (p->arena.failed)
        return gsc_no_memory(error);
    size_t values = 0;
#pragma omp parallel for num_threads(options->threads) reduction(+ : values)
    for (size_t i = 0; i < n; i++) {
        const gsc_vector x = vectors.rows[i];
        p->squares[i] = gsc_dot(x.values, x.values, x.count);
        values += x.count;
    }
    gsc_blas_serial();
    if (n * n > 4 * values || (double)(n * n) * (double)vectors.size >
                                  TERMS_PER_VALUE * (double)options->classes * (double)values)
        return GSC_OK;
    const gsc_matrix gram = gsc_arena_matrix(&p->arena, n, n);
    p->gram = (gsc_vectors){gsc_arena_take(&p->arena, n, sizeof(gsc_vector)), n, n};
    if (p->arena.failed)
        return gsc_no_memory(error);
    for (size_t i = 0; i < n; i++)
        p->gram.rows[i] = (gsc_vector){gsc_matrix_row(gram, i), NULL, n};
    return gsc_row_products(gsc_kernel_best(), gsc_factor_of(vectors, NULL, false), gram,
                            options->threads, error);
}

/* Each row gets a constant 1 at its end. */
static void make_nodes(gsc_svm_problem *p) {
    size_t nonzeros = 0;
    for (size_t i = 0; i < p->own.count; i++)
        nonzeros += gsc_vector_nonzeros(p->own.rows[i]);
    struct feature_node *node =
        gsc_arena_take(&p->arena, nonzeros + 2 * p->own.count, sizeof *node);
    p->rows = node ? gsc_arena_take(&p->arena, p->own.count, sizeof(struct feature_node *)) : NULL;
    for (size_t i = 0; p->rows && i < p->own.count; i++) {
        const gsc_vector row = p->own.rows[i];
        p->rows[i] = node;
        for (size_t k = 0; k < row.count; k++)
            if (row.values[k] != 0)
                *node++ = (struct feature_node){(int)gsc_vector_index(row, k) + 1, row.values[k]};
        *node++ = (struct feature_node){(int)p->own.size + 1, 1};
        *node++ = (struct feature_node){-1, 0};
    }
    set_print_string_function(print_nothing);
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

/* Returns false if there is no memory for LIBLINEAR's form of the vectors. */
static bool pose_to_liblinear(class_fit *fit, const int8_t *labels, size_t pitch) {
    gsc_svm_problem *p = fit->shared;
#pragma omp critical(gsc_svm_nodes)
    if (!p->rows && !p->arena.failed)
        make_nodes(p);
    if (fit->problem.l || !p->rows)
        return p->rows;
    double longest = 0;
    for (size_t i = 0; i < p->own.count; i++)
        if (labels[i * pitch]) {
            longest = fmax(longest, p->squares[i]);
            fit->problem.x[fit->problem.l] = p->rows[i];
            fit->problem.y[fit->problem.l++] = labels[i * pitch] > 0 ? 1 : -1;
        }
    /* The examples' gradients can cancel, which would leave a limit that no fit can meet. */
    fit->first_gradient = fmax(gradient_length(fit, 1), 2 * sqrt(longest + 1));
    return true;
}

/* Moves `w` to the optimum for `c`, or makes it NaN. LIBLINEAR does not report whether it
 * converged, so its stopping rule is checked again here, with an allowance for rounding. */
static void run_liblinear(class_fit *fit, double c, float *w) {
    const size_t count = fit->start.count, rarer = gsc_min(fit->positives, count - fit->positives);
    for (int k = 0; k < fit->problem.n; k++)
        fit->w[k] = w[k];
    struct parameter parameter = {
        .solver_type = L2R_L2LOSS_SVC, .eps = TOLERANCE, .C = c, .init_sol = fit->w};
#if LIBLINEAR_VERSION >= 240
    parameter.regularize_bias = 1;
#endif
    /* With the labels -1 and +1, LIBLINEAR makes +1 the positive side whichever comes first. */
    struct model *model = train(&fit->problem, &parameter);
    memcpy(fit->w, model->w, (size_t)fit->problem.n * sizeof(double));
    free_and_destroy_model(&model);
    const double limit = TOLERANCE * (double)rarer / (double)count * fit->first_gradient * c;
    const bool converged = gradient_length(fit, c) <= 1.01 * limit;
    for (int k = 0; k < fit->problem.n; k++)
        w[k] = converged ? (float)fit->w[k] : NAN;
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

/* Where one fit's results go. Its weights are `w` plus the sum of `multiples` of the vectors. */
typedef struct {
    float *w, *multiples;
    float *scores; /* `pitch` apart, as are the class's labels */
    const int8_t *labels;
    size_t pitch;
} outcome;

/* Returns false if memory ran out. */
static bool solve(class_fit *fit, double c, outcome out) {
    const gsc_svm_start *start = &fit->start;
    const gsc_vectors own = fit->shared->own;
    find_start(fit, c);
    const bool finishes = start->gram || start->hinge;
    const float factor = finishes ? gsc_svm_start_finish(&fit->start, c) : 1;
    const bool in_gram = start->gram && !isnan(factor);
    for (size_t k = 0; !start->gram && k < own.size; k++)
        out.w[k] = factor * start->w[k];
    for (const gsc_svm_example *e = start->examples; in_gram && e < start->examples + start->count;
         e++)
        out.multiples[e->row] = factor * e->alpha * e->y;
    if (in_gram || start->hinge || !start->gram)
        out.w[own.size] = factor * start->w[start->x.size];
    if (!in_gram && !start->hinge) {
        if (!pose_to_liblinear(fit, out.labels, out.pitch))
            return false;
        run_liblinear(fit, c, out.w);
    }
    for (size_t i = 0; i < own.count; i++)
        if (fit->shared->squares[i] > 0)
            out.scores[i * out.pitch] = in_gram
                                            ? factor * gsc_svm_start_score(start, i)
                                            : gsc_vector_dot(own.rows[i], out.w) + out.w[own.size];
    return true;
}

/* `multiples` has a row for each class of each candidate. Returns false if memory ran out. */
static bool fit_class(gsc_svm_problem *p, const int8_t *labels, size_t k,
                      const gsc_svm_options *options, gsc_trial *trials, gsc_matrix multiples,
                      bool *trained) {
    const size_t n = p->own.count, features = p->own.size + 1, classes = options->classes;
    gsc_auto(gsc_arena) arena = {0};
    class_fit fit = {
        p,
        {.x = p->gram.count ? p->gram : p->own,
         .random = gsc_random_stream(0, 0),
         .gram = p->gram.count,
         .hinge = options->loss == GSC_HINGE},
        .problem = {.n = (int)features, .bias = 1},
    };
    fit.ladder.examples = gsc_arena_take(&arena, n, sizeof(gsc_svm_example));
    fit.ladder.w = gsc_arena_zeros(&arena, fit.ladder.x.size + 1, sizeof(float));
    fit.start.examples = gsc_arena_take(&arena, n, sizeof(gsc_svm_example));
    fit.start.w = gsc_arena_zeros(&arena, fit.ladder.x.size + 1, sizeof(float));
    fit.problem.x = gsc_arena_take(&arena, n, sizeof(struct feature_node *));
    fit.problem.y = gsc_arena_take(&arena, n, sizeof(double));
    fit.w = gsc_arena_zeros(&arena, features, sizeof(double));
    fit.gradient = gsc_arena_take(&arena, features, sizeof(double));
    bool ready = !arena.failed;
    for (size_t i = 0; ready && i < n; i++) {
        const int8_t label = labels[i * classes + k];
        fit.positives += label > 0;
        if (label)
            fit.ladder.examples[fit.ladder.count++] =
                (gsc_svm_example){i, label > 0 ? 1 : -1, (float)p->squares[i] + 1, 0};
    }
    *trained = fit.positives > 0 && fit.positives < fit.ladder.count;
    size_t c = options->c_count;
    while (ready && *trained && (c = next_candidate(options, c)) < options->c_count)
        ready = solve(&fit, options->c[c],
                      (outcome){trials[c].weights.data + k * features,
                                gsc_matrix_row(multiples, c * classes + k),
                                p->scores + c * n * classes + k, labels + k, classes});
    return ready;
}

gsc_status gsc_svm_fit(gsc_svm_problem *p, const int8_t *labels, const gsc_svm_options *options,
                       gsc_trial *trials, bool *trained, gsc_error *error) {
    const size_t classes = options->classes, fits = classes * options->c_count;
    const size_t size = p->own.size, n = p->gram.count, rows = n ? size : 0;
    gsc_auto(gsc_arena) arena = {0};
    const gsc_matrix multiples = gsc_arena_matrix(&arena, fits, n);
    const gsc_matrix sums = gsc_arena_matrix(&arena, rows, fits);
    for (size_t c = 0; c < options->c_count; c++)
        memset(trials[c].weights.data, 0, classes * (size + 1) * sizeof(float));
    for (size_t i = 0; i < p->own.count * fits; i++)
        p->scores[i] = NAN;
    bool failed = arena.failed;
#pragma omp parallel for schedule(dynamic) num_threads(options->threads) reduction(| : failed)
    for (size_t k = 0; k < classes; k++)
        failed |= arena.failed || !fit_class(p, labels, k, options, trials, multiples, &trained[k]);
    if (!failed && n)
        failed = gsc_add_product(gsc_kernel_best(), gsc_factor_of(p->own, NULL, true),
                                 (gsc_factor){gsc_matrix_view(multiples), .transposed = true}, sums,
                                 options->threads, NULL);
    for (size_t i = 0; !failed && i < rows; i++)
        for (size_t j = 0; j < fits; j++)
            trials[j / classes].weights.data[j % classes * (size + 1) + i] +=
                sums.data[i * fits + j];
    return failed ? gsc_no_memory(error) : GSC_OK;
}
