/* The paper's solver: block coordinate descent, one word's column at a time (Eqs. 4 to 7).
 *
 * With the residual R = X - A D and the other columns fixed, let mu = R d_j + |d_j|^2 a_j. Then
 *
 *     p = 1:  a_j = [mu - lambda]+ / |d_j|^2
 *     p = 2:  a_j = [1 - lambda / |[mu]+|]+ [mu]+ / |d_j|^2
 *
 * It stops on the duality gap. R / s, with s = max(1, max_j |[R d_j]+| / lambda), is feasible in
 * the dual, so <X, R> / s - |R|^2 / (2 s^2) is a lower bound on the optimum. For p = 1 each row has
 * its own s. A caller that knows the optimum, as a benchmark does, may pass a pointer to that
 * double to gsc_coder_make; it then serves as the bound, at no cost. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "coding/coder.h"
#include "core/blas.h"
#include "core/matrix.h"

enum {
    BLOCK_ROWS = 64,
    PASSES_PER_BOUND = 5,
    PATIENCE = 1000, /* passes with no new best objective or gap, before giving up */
};

typedef struct {
    gsc_view x, dictionary;
    gsc_method method;
    double lambda;
    gsc_matrix columns;  /* A^T, K x N */
    gsc_matrix residual; /* N x n */
    double *norms;       /* K: |a_j|_p */
    float *mu;           /* N */
    float *products;     /* BLOCK_ROWS x K */
    double *squares;     /* K: |[R d_j]+|^2 */
    uint32_t *used;      /* once solved, the words whose columns are packed at the front */
} descent;

/* Turns mu into the new column, and returns its norm. */
static double shrink(const descent *d, double squared_length) {
    const size_t rows = d->x.rows;
    const float threshold = d->method == GSC_METHOD_L1 ? (float)d->lambda : 0;
    double sum = 0, squares = 0;
    for (size_t i = 0; i < rows; i++) {
        d->mu[i] = d->mu[i] > threshold ? d->mu[i] - threshold : 0;
        sum += d->mu[i];
        squares += (double)d->mu[i] * d->mu[i];
    }
    const double norm = d->method == GSC_METHOD_L1 ? sum : sqrt(squares);
    const double kept = d->method == GSC_METHOD_L1 ? norm : fmax(norm - d->lambda, 0);
    const float scale = kept > 0 ? (float)(kept / norm / squared_length) : 0;
    cblas_sscal((int)rows, scale, d->mu, 1);
    return kept / squared_length;
}

static void update_word(const descent *d, size_t j) {
    const int rows = (int)d->x.rows, cols = (int)d->x.cols;
    const float *word = gsc_view_row(d->dictionary, j);
    const double squared_length = gsc_dot(word, word, d->x.cols);
    if (squared_length == 0)
        return;
    float *column = gsc_matrix_row(d->columns, j);
    cblas_sgemv(CblasRowMajor, CblasNoTrans, rows, cols, 1, d->residual.data, cols, word, 1, 0,
                d->mu, 1);
    const bool was_used = d->norms[j] > 0;
    if (was_used)
        cblas_saxpy(rows, (float)squared_length, column, 1, d->mu, 1);
    d->norms[j] = shrink(d, squared_length);
    if (!was_used && d->norms[j] == 0)
        return;
    cblas_saxpy(rows, -1, d->mu, 1, column, 1);
    cblas_sger(CblasRowMajor, rows, cols, 1, column, 1, word, 1, d->residual.data, cols);
    cblas_scopy(rows, d->mu, 1, column, 1);
}

static void sweep(const descent *d, gsc_code *code, size_t passes) {
    for (size_t pass = 0; pass < passes; pass++)
        for (size_t j = 0; j < d->dictionary.rows && !gsc_code_stops(code); j++)
            update_word(d, j);
}

/* Computes R afresh, which clears the rounding that the updates have left in it. */
static void renew_residual(const descent *d) {
    const int rows = (int)d->x.rows, cols = (int)d->x.cols;
    memcpy(d->residual.data, d->x.data, d->x.rows * d->x.cols * sizeof(float));
    cblas_sgemm(CblasRowMajor, CblasTrans, CblasNoTrans, rows, cols, (int)d->dictionary.rows, -1,
                d->columns.data, rows, d->dictionary.data, cols, 1, d->residual.data, cols);
}

static double objective(const descent *d) {
    double value = gsc_dot(d->residual.data, d->residual.data, d->x.rows * d->x.cols) / 2;
    for (size_t j = 0; j < d->dictionary.rows; j++)
        value += d->lambda * d->norms[j];
    return value;
}

/* The dual's value on `count` rows from `first` on, where `largest` is their max_j |[R d_j]+|. */
static double dual_value(const descent *d, size_t first, size_t count, double largest) {
    const float *x = gsc_view_row(d->x, first), *r = gsc_matrix_row(d->residual, first);
    const size_t values = count * d->x.cols;
    const double s = fmax(1, largest / d->lambda);
    return gsc_dot(x, r, values) / s - gsc_dot(r, r, values) / (2 * s * s);
}

static double lower_bound(const descent *d) {
    const size_t words = d->dictionary.rows;
    double row_bounds = 0, largest_square = 0;
    memset(d->squares, 0, words * sizeof *d->squares);
    for (size_t first = 0; first < d->x.rows; first += BLOCK_ROWS) {
        const size_t rows = gsc_min(BLOCK_ROWS, d->x.rows - first);
        gsc_inner_products(gsc_view_rows(gsc_matrix_view(d->residual), first, rows), d->dictionary,
                           d->products);
        for (size_t i = 0; i < rows; i++) {
            double largest = 0;
            for (size_t j = 0; j < words; j++) {
                const double z = d->products[i * words + j] > 0 ? d->products[i * words + j] : 0;
                largest = z > largest ? z : largest;
                d->squares[j] += z * z;
            }
            row_bounds += dual_value(d, first + i, 1, largest);
        }
    }
    if (d->method == GSC_METHOD_L1)
        return row_bounds;
    for (size_t j = 0; j < words; j++)
        largest_square = fmax(largest_square, d->squares[j]);
    return dual_value(d, 0, d->x.rows, sqrt(largest_square));
}

static void descend(const descent *d, const double *optimum, double wanted_gap, gsc_code *code) {
    gsc_code_summary *summary = &code->summary;
    const size_t passes = optimum ? 1 : PASSES_PER_BOUND;
    double best_objective = INFINITY, best_gap = INFINITY;
    for (size_t idle = 0; idle < PATIENCE; idle += passes) {
        sweep(d, code, passes);
        if (code->stopped)
            return;
        if (!optimum)
            renew_residual(d);
        const double bound = optimum ? *optimum : lower_bound(d);
        summary->objective = objective(d);
        summary->gap = bound >= summary->objective ? 0 : 1 - bound / summary->objective;
        if (!(summary->gap > wanted_gap))
            return;
        if (summary->objective < best_objective || summary->gap < best_gap)
            idle = 0;
        best_objective = fmin(best_objective, summary->objective);
        best_gap = fmin(best_gap, summary->gap);
    }
}

static void pack_used_columns(const descent *d, float *norms) {
    size_t count = 0;
    for (size_t j = 0; j < d->dictionary.rows; j++) {
        norms[j] = (float)d->norms[j];
        if (norms[j] == 0)
            continue;
        memmove(gsc_matrix_row(d->columns, count), gsc_matrix_row(d->columns, j),
                d->x.rows * sizeof(float));
        d->used[count++] = (uint32_t)j;
    }
}

static gsc_status solve(gsc_code *code, gsc_view group, gsc_error *error) {
    const gsc_coder *coder = code->coder;
    const size_t rows = group.rows, cols = group.cols, words = coder->dictionary.rows;
    if (rows > INT_MAX)
        return GSC_FAIL(error, GSC_INVALID, "the group is too large for coordinate descent");
    gsc_arena *arena = &code->arena;
    descent *d = gsc_arena_take(arena, 1, sizeof *d);
    if (!d)
        return gsc_no_memory(error);
    *d = (descent){.x = group,
                   .dictionary = coder->dictionary,
                   .method = coder->options.method,
                   .lambda = code->summary.lambda};
    d->columns = gsc_arena_matrix(arena, words, rows);
    d->residual = (gsc_matrix){gsc_arena_take(arena, rows, cols * sizeof(float)), rows, cols};
    d->norms = gsc_arena_zeros(arena, words, sizeof *d->norms);
    d->mu = gsc_arena_zeros(arena, rows, sizeof *d->mu);
    d->products = gsc_arena_take(arena, words, BLOCK_ROWS * sizeof *d->products);
    d->squares = gsc_arena_take(arena, words, sizeof *d->squares);
    d->used = gsc_arena_take(arena, words, sizeof *d->used);
    if (arena->failed)
        return gsc_no_memory(error);

    memcpy(d->residual.data, group.data, rows * cols * sizeof(float));
    descend(d, coder->prepared, coder->options.gap, code);
    pack_used_columns(d, code->norms);
    code->solution = d;
    return GSC_OK;
}

static void visit(gsc_code *code, gsc_tile_visitor *visitor, void *context) {
    const descent *d = code->solution;
    const size_t rows = code->summary.rows;
    for (size_t first = 0; first < rows; first += BLOCK_ROWS) {
        const gsc_tile tile = {.first_row = first,
                               .rows = gsc_min(BLOCK_ROWS, rows - first),
                               .words = d->used,
                               .word_count = code->summary.used_words,
                               .values = d->columns.data + first,
                               .stride = rows};
        visitor(&tile, context);
    }
}

const gsc_algorithm gsc_coordinate_algorithm = {.solve = solve, .visit = visit};
