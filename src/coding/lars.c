/* The signed lasso, 1/2 |x - a D|^2 + lambda |a|_1, by least angle regression with drops.
 *
 * Give each word d_j the number 2j and its opposite the number 2j + 1. On those words this is the
 * non-negative problem of lasso.c, whose certificate and exact stage it shares.
 *
 * LARS follows the solution down from the level t of the penalty at which it is zero. The active
 * words have the response t. With H the inverse of their Gram matrix, their values rise by
 * w = H 1 for each unit that t falls, and every word's response c falls by its slope s, its
 * response to the mixture w. This holds until a value reaches zero and its word leaves, or until
 * another word's response reaches t or -t and it enters. With e = c - t s, that is at the level
 * |e| / (1 - sign(e) s). The path ends at t = lambda. */
#include <math.h>

#include "coding/lasso.h"
#include "core/blas.h"
#include "core/matrix.h"

typedef struct {
    gsc_lasso lasso;
    gsc_gram *gram; /* of the words without their opposites */
    double level;
    float *responses; /* NaN for a word that cannot enter */
    float *slopes;
    double *rises, *ones;
    uint32_t *words; /* these two hold a signed mixture */
    float *values;
} path;

static gsc_status prepare(gsc_coder *coder, gsc_error *error) {
    return gsc_lasso_prepare(coder, 1, true, error);
}

static float sign_of(uint32_t word) {
    return word % 2 ? -1 : 1;
}

/* Turns `p->values`, which belong to these signed words, into a mixture of plain ones. */
static gsc_blend fold(path *p, const uint32_t *words, size_t count) {
    for (size_t k = 0; k < count; k++) {
        p->words[k] = words[k] / 2;
        p->values[k] *= sign_of(words[k]);
    }
    return (gsc_blend){p->words, p->values, count};
}

static gsc_blend signed_code(path *p, const gsc_lasso_row *row) {
    memcpy(p->values, row->values, row->count * sizeof *p->values);
    return fold(p, row->words, row->count);
}

/* Writes the words' responses to a mixture of them in `p->slopes`. */
static void mix(path *p, gsc_blend mixture) {
    const gsc_view words = p->gram->words;
    if (p->gram->matrix.rows) {
        p->gram->kernels->mix(p->gram->matrix, mixture, p->slopes);
        return;
    }
    float *sum = memset(p->lasso.r, 0, words.cols * sizeof *sum);
    for (size_t k = 0; k < mixture.count; k++)
        cblas_saxpy((int)words.cols, mixture.values[k], gsc_view_row(words, mixture.words[k]), 1,
                    sum, 1);
    gsc_gram_respond(p->gram, (gsc_view){sum, 1, words.cols}, p->lasso.panel, p->slopes);
}

static void find_direction(path *p) {
    const gsc_active_set *set = &p->lasso.set;
    set->kernels->apply(set->inverse, set->stride, set->count, p->ones, p->rises);
    for (size_t k = 0; k < set->count; k++)
        p->values[k] = (float)p->rises[k];
    mix(p, fold(p, set->words, set->count));
}

static void descend(path *p, double fall) {
    gsc_active_set *set = &p->lasso.set;
    for (size_t k = 0; k < set->count; k++)
        set->values[k] += fall * p->rises[k];
    cblas_saxpy((int)p->gram->width, (float)-fall, p->slopes, 1, p->responses, 1);
    p->level -= fall;
}

/* A word within the span of the active ones stays out. */
static void enter(path *p, uint32_t plain) {
    gsc_active_set *set = &p->lasso.set;
    const uint32_t word = 2 * plain + (p->responses[plain] < 0);
    if (gsc_gram_lacks(p->gram, plain))
        gsc_gram_fetch(p->gram, plain, p->responses);
    for (size_t k = 0; k < set->count; k++)
        set->column[k] =
            sign_of(word ^ set->words[k]) * gsc_gram_entry(p->gram, set->words[k] / 2, plain);
    gsc_active_set_restore(set, word, gsc_gram_entry(p->gram, plain, plain), 0);
    p->responses[plain] = NAN;
}

static void leave(path *p, size_t place) {
    const uint32_t word = p->lasso.set.words[place];
    p->responses[word / 2] = sign_of(word) * (float)p->level;
    gsc_active_set_drop(&p->lasso.set, place);
}

/* Goes to the path's next bend. Returns false at its end. */
static bool advance(path *p) {
    const gsc_active_set *set = &p->lasso.set;
    find_direction(p);
    const gsc_peak next =
        set->kernels->next_entry(p->responses, p->slopes, p->gram->width, (float)p->level);
    const bool entering = next.height > p->lasso.lambda;
    double fall = fmax(p->level - (entering ? next.height : p->lasso.lambda), 0);
    size_t leaving = set->count;
    for (size_t k = 0; k < set->count; k++)
        if (p->rises[k] < 0 && set->values[k] + fall * p->rises[k] < 0) {
            fall = fmax(-set->values[k] / p->rises[k], 0);
            leaving = k;
        }
    descend(p, fall);
    if (leaving < set->count)
        leave(p, leaving);
    else if (entering)
        enter(p, next.index);
    else
        return false;
    return true;
}

/* Where lambda is below the rounding of the responses, the exact stage may take both a word and its
 * opposite. That is not a valid code, so the row is set to zero and its gap shows the failure. */
static void refuse_opposites(gsc_lasso_row *row, size_t cols) {
    bool paired = false;
    for (size_t k = 0; k < row->count; k++)
        for (size_t i = 0; i < k; i++)
            paired |= row->words[i] / 2 == row->words[k] / 2;
    if (paired) {
        row->count = 0;
        row->objective = gsc_dot(row->x, row->x, cols) / 2;
    }
}

/* Codes a row from its descriptor's `responses`. The certificate does not rely on the path. */
static void code_row(path *p, gsc_lasso_row *row, const float *responses) {
    gsc_lasso *lasso = &p->lasso;
    const gsc_pursuit_kernels *kernels = p->gram->kernels;
    const size_t width = p->gram->width;
    lasso->set.count = 0;
    memcpy(p->responses, responses, width * sizeof *responses);
    memset(p->slopes, 0, width * sizeof *p->slopes);
    const gsc_peak first = kernels->largest_difference(responses, p->slopes, NULL, width);
    p->level = first.height;
    if (p->level > lasso->lambda) {
        enter(p, first.index);
        for (size_t steps = gsc_lasso_step_limit(lasso); steps && advance(p);)
            steps--;
    }
    gsc_lasso_store(lasso, row);

    const gsc_blend code = signed_code(p, row);
    mix(p, code);
    const float largest = kernels->largest_difference(responses, p->slopes, NULL, width).height;
    gsc_lasso_certify(lasso, row, gsc_lasso_residual(lasso, row->x, code),
                      (float)fmax(largest - lasso->lambda, 0));
    if (!row->certified) {
        gsc_lasso_finish_exactly(lasso, row, 1);
        refuse_opposites(row, p->gram->words.cols);
    }
}

static path new_path(gsc_code *code) {
    gsc_arena *arena = &code->arena;
    path p = {.lasso = gsc_lasso_new(code)};
    const size_t capacity = p.lasso.set.stride;
    p.gram = &p.lasso.dictionary->core;
    p.responses = gsc_arena_take(arena, p.gram->width, sizeof *p.responses);
    p.slopes = gsc_arena_take(arena, p.gram->width, sizeof *p.slopes);
    p.rises = gsc_arena_take(arena, capacity, sizeof *p.rises);
    p.ones = gsc_arena_take(arena, capacity, sizeof *p.ones);
    p.words = gsc_arena_take(arena, capacity, sizeof *p.words);
    p.values = gsc_arena_take(arena, capacity, sizeof *p.values);
    for (size_t k = 0; p.ones && k < capacity; k++)
        p.ones[k] = 1;
    return p;
}

static gsc_status solve(gsc_code *code, gsc_view group, gsc_error *error) {
    path p = new_path(code);
    gsc_lasso_row *row = gsc_lasso_new_rows(&p.lasso, 1, &code->arena);
    gsc_status status = gsc_sparse_rows_start(code, error);
    for (size_t i = 0; status == GSC_OK && i < group.rows; i++) {
        if (i % GSC_GRAM_BATCH == 0)
            gsc_gram_respond(p.gram,
                             gsc_view_rows(group, i, gsc_min(GSC_GRAM_BATCH, group.rows - i)),
                             p.lasso.panel, p.lasso.core_responses);
        row->x = gsc_view_row(group, i);
        code_row(&p, row, p.lasso.core_responses + i % GSC_GRAM_BATCH * p.gram->stride);
        status = gsc_lasso_append(&p.lasso, row, signed_code(&p, row), error);
    }
    return status;
}

const gsc_algorithm gsc_lars_algorithm = {prepare, solve, gsc_sparse_rows_visit};
