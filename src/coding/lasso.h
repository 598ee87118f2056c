/* What the stages of the l1 coder (described in lasso.c) share with each other and lars.c.  */
#pragma once

#include "coding/coder.h"
#include "coding/gram.h"

enum {
    GSC_LASSO_WHOLE_CORE = 3072, /* a dictionary of up to this many words is its own core */
    GSC_LASSO_BUCKET = 48,       /* neighbouring words, of which a scan proposes the best */
};

_Static_assert((int)GSC_LASSO_WHOLE_CORE <= (int)GSC_PURSUIT_INDICES, "a key must index the core");

/* active_set.c: the words that one descriptor uses, with values that are optimal for those words:
 * each has the response d . r = lambda. The caller finds words whose response is higher, and lets
 * them enter. */

typedef struct {
    const gsc_pursuit_kernels *kernels;
    size_t count, capacity; /* setting the count to 0 empties the set */
    uint32_t *words;
    double *values;
    double *column; /* for the caller to fill: a new word's inner products with `words` */
    double *inverse, *direction;
    size_t stride;
} gsc_active_set;

/* Makes an empty set. The caller checks whether the arena has failed. */
gsc_active_set gsc_active_set_new(size_t capacity, const gsc_pursuit_kernels *kernels,
                                  gsc_arena *arena);

/* Raises a word from zero until its `excess`, d . r - lambda, is gone, and drops the words that
 * reach zero on the way. `square` is d . d. Returns false if rounding has made that impossible; the
 * values are then no longer optimal. */
bool gsc_active_set_enter(gsc_active_set *set, uint32_t word, double square, double excess);

/* Adds a word with a given value, as that of an earlier solution. Returns false if it depends on
 * the others. */
bool gsc_active_set_restore(gsc_active_set *set, uint32_t word, double square, double value);

/* Takes out the word at a place in the set. The last word moves there. */
void gsc_active_set_drop(gsc_active_set *set, size_t place);

/* A prepared dictionary. For l1 the core is every `spacing`-th word. */
typedef struct {
    const gsc_pursuit_kernels *kernels;
    gsc_view words, padded_words;
    const double *lengths;
    double longest;
    size_t spacing; /* above 1 if scans are needed */
    bool opposites; /* word j has the number 2j, and its opposite has 2j + 1 */
    gsc_gram core;
} gsc_lasso_dictionary;

/* One descriptor's code and certificate. */
typedef struct {
    const float *x;
    uint32_t *words;
    float *values;
    size_t count;
    double objective, bound;
    bool certified;
} gsc_lasso_row;

/* One thread's workspace. */
typedef struct {
    gsc_code *code; /* to ask whether to stop, which leaves the rows unfinished */
    gsc_lasso_dictionary *dictionary;
    double lambda, gap;
    double bound; /* the sum of those of the rows that were appended */
    gsc_active_set set;
    float *x, *r;           /* padded */
    float *core_responses;  /* GSC_GRAM_BATCH rows of them */
    float *promise;         /* one more row */
    float *panel, *product; /* vectors to multiply, and a scan's responses to one bucket */
    int32_t *keys;          /* a panel's keys for each bucket */
    uint32_t *pool;         /* the words that may enter */
    double *responses;      /* of the words in the pool */
    double *exact_r;
} gsc_lasso;

/* Makes `coder->prepared` a gsc_lasso_dictionary. Errors: GSC_NO_MEMORY. */
gsc_status gsc_lasso_prepare(gsc_coder *coder, size_t spacing, bool opposites, gsc_error *error);

/* A workspace, and rows with room for its codes. Check the arena for failure afterwards.  */
gsc_lasso gsc_lasso_new(gsc_code *code);
gsc_lasso_row *gsc_lasso_new_rows(const gsc_lasso *lasso, size_t count, gsc_arena *arena);

/* Appends a row's code `a`, and takes its certificate into the summary. Errors: those of
 * gsc_sparse_rows_append. */
gsc_status gsc_lasso_append(gsc_lasso *lasso, const gsc_lasso_row *row, gsc_blend a,
                            gsc_error *error);

/* The stages, in order. The rows' descriptors lie end to end. */
void gsc_lasso_code_on_core(gsc_lasso *lasso, gsc_lasso_row *rows, size_t count);
void gsc_lasso_scan(gsc_lasso *lasso, gsc_lasso_row *rows, size_t count);
void gsc_lasso_finish_exactly(gsc_lasso *lasso, gsc_lasso_row *rows, size_t count);

static inline size_t gsc_lasso_buckets(const gsc_lasso_dictionary *dictionary) {
    return (dictionary->words.rows + GSC_LASSO_BUCKET - 1) / GSC_LASSO_BUCKET;
}

/* An excess this small can stay: the row's relative gap is at most excess / lambda. */
static inline double gsc_lasso_tolerance(const gsc_lasso *lasso) {
    return 0.9 * lasso->gap * lasso->lambda;
}

/* A search that enters more words than this is cycling because of rounding. */
static inline size_t gsc_lasso_step_limit(const gsc_lasso *lasso) {
    return 100 + 20 * lasso->set.capacity;
}

static inline gsc_blend gsc_lasso_mixture(const gsc_lasso_row *row) {
    return (gsc_blend){row->words, row->values, row->count};
}

/* Rounds the active set's positive values into the row. */
void gsc_lasso_store(const gsc_lasso *lasso, gsc_lasso_row *row);

/* Leaves x less a mixture of words, without opposites, in `lasso->r`. */
gsc_fit gsc_lasso_residual(gsc_lasso *lasso, const float *x, gsc_blend mixture);

/* The lower bound on a row's optimum, from any residual and the largest excess that it leaves. */
double gsc_lasso_bound(const gsc_lasso *lasso, gsc_fit fit, double excess);

/* Sets the row's certificate from single-precision figures, with an allowance for their rounding.
 */
void gsc_lasso_certify(const gsc_lasso *lasso, gsc_lasso_row *row, gsc_fit fit, float excess);
