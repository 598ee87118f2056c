/* The Newton solver's last resort: the passes over the rows, in double precision.
 *
 * When lambda is tiny beside the descriptors and words, the weights are huge. R is then lost in the
 * rounding of X, and no one matrix is close to the Hessian of every row. So each row finds the root
 * of its error (newton_residuals.c) by Newton's method with its own Hessian, H = I + B' B. The rows
 * of B are the words that fire, each times the root of its weight. If they are fewer than n,
 *
 *     H^-1 = I - B' (I + B B')^-1 B
 *
 * needs a smaller matrix. The row adds z_j z_k d_j H^-1 d_k' to the Hessian of F, which is then
 * exact. All this is far slower than the passes over tiles. */
#include <math.h>
#include <string.h>

#include "coding/newton.h"
#include "core/blas.h"
#include "core/matrix.h"
#include "core/symmetric.h"

enum {
    FULL_STEPS = 12, /* of a row. They are fast but can cycle, so later steps search their line. */
    MAX_STEPS = 200,
    BISECTIONS = 30,
};

static const double least_move = 1e-8; /* of a response, as a share of a typical one */

struct gsc_precise {
    gsc_view group;
    double *words, *r; /* all of D and R, in the solver's units */
    double *x, *z;     /* one row, and its responses to all words */
    gsc_arena *scratch;
};

/* Some words, with all that a row needs. They are numbered by their place in the list. */
typedef struct {
    const gsc_newton *s;
    int count, n;
    double *words, *weights;
    double *z, *change; /* the responses to r, and to a step */
    int fired, order;   /* the rows of B, and those of T */
    double *b, *root;   /* T' T is the inverse of I + B' B, or of I + B B' if that is smaller */
    double *error, *step, *small;
} row_solver;

static double *doubles(gsc_arena *arena, size_t rows, size_t cols) {
    return gsc_arena_zeros(arena, rows, cols * sizeof(double));
}

bool gsc_precise_start(gsc_newton *s, gsc_code *code, gsc_view group, gsc_arena *scratch) {
    const gsc_view words = code->coder->dictionary;
    gsc_arena *arena = &code->arena;
    gsc_precise *p = gsc_arena_take(arena, 1, sizeof *p);
    if (!p)
        return false;
    *p = (gsc_precise){.group = group, .scratch = scratch};
    p->words = doubles(arena, words.rows, words.cols);
    p->r = doubles(arena, group.rows, words.cols);
    p->x = doubles(arena, 1, words.cols);
    p->z = doubles(arena, 1, words.rows);
    if (arena->failed)
        return false;
    s->word_unit = gsc_word_unit(code->coder);
    for (size_t i = 0; i < words.rows * words.cols; i++)
        p->words[i] = words.data[i] / s->word_unit;
    s->precise = p;
    return true;
}

/* The caller checks whether the scratch arena has failed. */
static row_solver new_solver(const gsc_newton *s, gsc_word_list list) {
    const gsc_precise *p = s->precise;
    const size_t count = list.count, n = p->group.cols, order = gsc_min(count, n);
    row_solver w = {s, (int)count, (int)n, .words = doubles(p->scratch, count, n)};
    w.weights = doubles(p->scratch, 1, count);
    w.z = doubles(p->scratch, 1, count);
    w.change = doubles(p->scratch, 1, count);
    w.b = doubles(p->scratch, count, n);
    w.root = doubles(p->scratch, order, order);
    w.error = doubles(p->scratch, 1, n);
    w.step = doubles(p->scratch, 1, n);
    w.small = doubles(p->scratch, 1, order);
    for (size_t j = 0; j < count && !p->scratch->failed; j++) {
        memcpy(w.words + j * n, p->words + list.words[j] * n, n * sizeof *w.words);
        w.weights[j] = s->weights[list.words[j]];
    }
    return w;
}

static void respond(const double *words, int count, int n, const double *r, double *z) {
    cblas_dgemv(CblasRowMajor, CblasNoTrans, count, n, 1, words, n, r, 1, 0, z, 1);
}

/* Writes x less the mixture of the words with these values. */
static void subtract(const row_solver *w, const double *values, double *rest) {
    cblas_dcopy(w->n, w->s->precise->x, 1, rest, 1);
    cblas_dgemv(CblasRowMajor, CblasTrans, w->count, w->n, -1, w->words, w->n, values, 1, 1, rest,
                1);
}

/* Sets B and T from the responses. Returns false if rounding has made that impossible. */
static bool factorise(row_solver *w) {
    const size_t n = w->n;
    w->fired = 0;
    for (int j = 0; j < w->count; j++)
        if (w->z[j] > 0 && w->weights[j] > 0) {
            double *row = w->b + w->fired++ * n;
            cblas_dcopy(w->n, w->words + j * n, 1, row, 1);
            cblas_dscal(w->n, sqrt(w->weights[j]), row, 1);
        }
    const bool few = w->fired < w->n;
    w->order = few ? w->fired : w->n;
    if (!w->order)
        return true;
    cblas_dsyrk(CblasRowMajor, CblasLower, few ? CblasNoTrans : CblasTrans, w->order,
                few ? w->n : w->fired, 1, w->b, w->n, 0, w->root, w->order);
    for (size_t k = 0; k < (size_t)w->order; k++)
        w->root[k * w->order + k] += 1;
    return gsc_inverse_root(w->root, w->order);
}

/* Multiplies a vector by T' T. */
static void invert(const row_solver *w, double *v) {
    cblas_dtrmv(CblasRowMajor, CblasLower, CblasNoTrans, CblasNonUnit, w->order, w->root, w->order,
                v, 1);
    cblas_dtrmv(CblasRowMajor, CblasLower, CblasTrans, CblasNonUnit, w->order, w->root, w->order, v,
                1);
}

/* Sets the error of `r`, the step H^-1 error, and the change that it makes to the responses. */
static void find_step(const row_solver *w, const double *r) {
    for (int j = 0; j < w->count; j++)
        w->change[j] = w->z[j] > 0 ? w->weights[j] * w->z[j] : 0;
    subtract(w, w->change, w->error);
    cblas_daxpy(w->n, -1, r, 1, w->error, 1);
    cblas_dcopy(w->n, w->error, 1, w->step, 1);
    if (w->order == w->n) {
        invert(w, w->step);
    } else if (w->order) {
        respond(w->b, w->fired, w->n, w->error, w->small);
        invert(w, w->small);
        cblas_dgemv(CblasRowMajor, CblasTrans, w->fired, w->n, -1, w->b, w->n, w->small, 1, 1,
                    w->step, 1);
    }
    respond(w->words, w->count, w->n, w->step, w->change);
}

/* The share of the step, at most 1, at which the error is at right angles to it. */
static double search_line(const row_solver *w) {
    const double along = cblas_ddot(w->n, w->error, 1, w->step, 1);
    const double square = cblas_ddot(w->n, w->step, 1, w->step, 1);
    double low = 0, high = 1;
    for (size_t i = 0; i < BISECTIONS; i++) {
        const double share = (low + high) / 2;
        double left = along - share * square;
#pragma omp simd reduction(- : left)
        for (int j = 0; j < w->count; j++) {
            const double next = w->z[j] + share * w->change[j];
            left -= w->weights[j] * w->change[j] *
                    ((next > 0 ? next : 0) - (w->z[j] > 0 ? w->z[j] : 0));
        }
        *(left > 0 ? &low : &high) = share;
    }
    return high;
}

static void load_row(const row_solver *w, size_t row) {
    const gsc_precise *p = w->s->precise;
    for (int k = 0; k < w->n; k++)
        p->x[k] = gsc_view_row(p->group, row)[k] / w->s->unit;
    respond(w->words, w->count, w->n, p->r + row * w->n, w->z);
}

/* Moves the loaded row's residual to its root. A step that switches no word on or off is exact but
 * for rounding, which one more such step removes. Returns false if `factorise` fails. */
static bool solve_row(row_solver *w, double *r) {
    const double least = least_move * w->s->level.lambda / sqrt((double)w->s->rows);
    for (size_t steps = 0, exact = 0; steps < MAX_STEPS && exact < 2; steps++) {
        if (!exact && !factorise(w))
            return false;
        find_step(w, r);
        bool switches = false;
        for (int j = 0; j < w->count; j++)
            switches |= (w->z[j] > 0) != (w->z[j] + w->change[j] > 0) && fabs(w->change[j]) > least;
        exact = switches ? 0 : exact + 1;
        cblas_daxpy(w->n, switches && steps >= FULL_STEPS ? search_line(w) : 1, w->step, 1, r, 1);
        respond(w->words, w->count, w->n, r, w->z);
    }
    return true;
}

bool gsc_precise_relax(gsc_newton *s) {
    const gsc_precise *p = s->precise;
    s->used.count = s->watched.count = 0;
    for (uint32_t j = 0; j < s->words; j++) {
        gsc_word_list *list = s->weights[j] > 0 ? &s->used : &s->watched;
        list->words[list->count++] = j;
        s->scores[j] = 0;
    }
    if (!p->scratch->failed)
        gsc_arena_reset(p->scratch);
    row_solver w = new_solver(s, s->used);
    if (p->scratch->failed)
        return false;

    s->sums = (gsc_tile_sums){0};
    for (size_t i = 0; i < s->rows; i++) {
        double *r = p->r + i * w.n;
        load_row(&w, i);
        if (gsc_code_stops(s->code) || !solve_row(&w, r))
            return false;
        s->sums.r += cblas_ddot(w.n, r, 1, r, 1);
        s->sums.x_dot_r += cblas_ddot(w.n, p->x, 1, r, 1);
        respond(p->words, (int)s->words, w.n, r, p->z);
        for (size_t j = 0; j < s->words; j++)
            s->scores[j] += p->z[j] > 0 ? p->z[j] * p->z[j] : 0;
    }
    s->sums.residual = s->sums.r;
    for (size_t j = 0; j < s->words; j++)
        s->scores[j] = sqrt(s->scores[j]);
    return isfinite(s->sums.r);
}

/* The workspace of F's Hessian. The rows of Y are z_j d_j, for the words that respond to a row. */
typedef struct {
    size_t *places; /* of those words */
    double *y, *mapped, *part, *h;
} curvature;

/* Adds Y H^-1 Y' to the lower triangle of `h`. */
static void add_row(const row_solver *w, const curvature *c) {
    const size_t n = w->n;
    int count = 0;
    for (int j = 0; j < w->count; j++)
        if (w->z[j] > 0) {
            for (size_t k = 0; k < n; k++)
                c->y[count * n + k] = w->z[j] * w->words[j * n + k];
            c->places[count++] = j;
        }
    if (!count)
        return;
    const bool few = w->order < w->n;
    double *mapped = few ? c->mapped : c->y;
    if (few)
        cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, count, w->n, 1, c->y, w->n, 0, c->part,
                    count);
    if (few && w->order)
        cblas_dgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, w->order, w->n, 1, c->y, w->n,
                    w->b, w->n, 0, mapped, w->order);
    if (w->order) {
        cblas_dtrmm(CblasRowMajor, CblasRight, CblasLower, CblasTrans, CblasNonUnit, count,
                    w->order, 1, w->root, w->order, mapped, w->order);
        cblas_dsyrk(CblasRowMajor, CblasLower, CblasNoTrans, count, w->order, few ? -1 : 1, mapped,
                    w->order, few ? 1 : 0, c->part, count);
    }
    for (size_t j = 0; j < (size_t)count; j++)
        for (size_t k = 0; k <= j; k++)
            c->h[c->places[j] * w->count + c->places[k]] += c->part[j * count + k];
}

void gsc_precise_hessian(const gsc_newton *s, gsc_word_list list, float *cosines, float *scale) {
    gsc_arena *scratch = s->precise->scratch;
    const size_t count = list.count;
    row_solver w = new_solver(s, list);
    curvature c = {.places = gsc_arena_take(scratch, count, sizeof *c.places)};
    c.y = doubles(scratch, count, w.n);
    c.mapped = doubles(scratch, count, w.n);
    c.part = doubles(scratch, count, count);
    c.h = doubles(scratch, count, count);
    double *factors = doubles(scratch, 1, count);
    if (scratch->failed)
        return;
    for (size_t i = 0; i < s->rows && !gsc_code_stops(s->code); i++) {
        load_row(&w, i);
        if (factorise(&w))
            add_row(&w, &c);
    }
    for (size_t j = 0; j < count; j++) {
        /* A word that no row fires has no curvature, and a huge step takes it out. */
        const double diagonal = c.h[j * count + j];
        factors[j] = diagonal > 0 ? 1 / sqrt(diagonal) : 0;
        scale[j] = diagonal > 0 ? (float)(s->scores[list.words[j]] * factors[j]) : 1e15F;
        for (size_t k = 0; k <= j; k++)
            cosines[j * count + k] = cosines[k * count + j] =
                (float)(c.h[j * count + k] * factors[j] * factors[k]);
    }
}

double gsc_precise_store(const gsc_newton *s, gsc_code *code) {
    gsc_arena *scratch = s->precise->scratch;
    const double unit = s->unit / s->word_unit;
    const row_solver w = new_solver(s, s->used);
    uint32_t *words = gsc_arena_take(scratch, s->used.count, sizeof *words);
    float *values = gsc_arena_take(scratch, s->used.count, sizeof *values);
    double *stored = doubles(scratch, 1, s->used.count),
           *squares = doubles(scratch, 1, s->used.count);
    if (scratch->failed || gsc_sparse_rows_start(code, NULL) != GSC_OK)
        return NAN;

    code->visit = gsc_sparse_rows_visit;
    double objective = 0;
    for (size_t i = 0; i < s->rows; i++) {
        load_row(&w, i);
        size_t count = 0;
        for (int j = 0; j < w.count; j++) {
            words[count] = s->used.words[j];
            values[count] = w.z[j] > 0 ? (float)(w.weights[j] * w.z[j] * unit) : 0;
            stored[j] = values[count] / unit;
            squares[j] += stored[j] * stored[j];
            count += values[count] > 0;
        }
        subtract(&w, stored, w.error);
        objective += cblas_ddot(w.n, w.error, 1, w.error, 1) / 2;
        if (gsc_sparse_rows_append(code, words, values, count, NULL) != GSC_OK)
            return NAN;
    }
    for (int j = 0; j < w.count; j++) {
        objective += s->level.lambda * sqrt(squares[j]);
        code->norms[s->used.words[j]] = (float)(sqrt(squares[j]) * unit);
    }
    return objective;
}
