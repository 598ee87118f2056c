/* The second stage, for dictionaries larger than the core. A scan multiplies all words by a panel
 * of residuals, and keeps each row's best word in each bucket. That either certifies a row, or
 * gives it a pool of words with an excess, on which it is coded before the next scan. Neighbouring
 * words tend to be alike, so one from each bucket makes a varied pool. */
#include "coding/lasso.h"
#include "core/blas.h"
#include "core/matrix.h"

enum { MOST_SCANS = 40 };

static const double near_entry = 0.9; /* a word leaves the pool below this share of lambda */

static const float *padded_word(const gsc_lasso *lasso, uint32_t word) {
    return gsc_view_row(lasso->dictionary->padded_words, word);
}

/* Fills the active set's column for a word, and returns the word's squared length. */
static double introduce(gsc_lasso *lasso, uint32_t word) {
    const gsc_lasso_dictionary *dictionary = lasso->dictionary;
    dictionary->kernels->responses(padded_word(lasso, word), dictionary->padded_words,
                                   lasso->set.words, lasso->set.count, lasso->set.column);
    return dictionary->lengths[word] * dictionary->lengths[word];
}

static bool restore(gsc_lasso *lasso, const gsc_lasso_row *row) {
    lasso->set.count = 0;
    for (size_t k = 0; k < row->count; k++)
        if (!gsc_active_set_restore(&lasso->set, row->words[k], introduce(lasso, row->words[k]),
                                    row->values[k]))
            return false;
    return true;
}

/* Keeps the words of the pool that are still near to entering, and puts the best one first. */
static size_t review_pool(gsc_lasso *lasso, size_t size) {
    const gsc_lasso_dictionary *dictionary = lasso->dictionary;
    dictionary->kernels->responses(lasso->r, dictionary->padded_words, lasso->pool, size,
                                   lasso->responses);
    size_t kept = 0, best = 0;
    double top = 0;
    for (size_t k = 0; k < size; k++) {
        const double response = lasso->responses[k];
        lasso->pool[kept] = lasso->pool[k];
        best = response > top ? kept : best;
        top = response > top ? response : top;
        kept += response > near_entry * lasso->lambda;
    }
    const uint32_t word = lasso->pool[best];
    lasso->pool[best] = lasso->pool[0];
    lasso->pool[0] = word;
    lasso->responses[0] = top;
    return kept;
}

/* Codes the row on its own words and those of the pool. Returns false if none entered. */
static bool improve(gsc_lasso *lasso, gsc_lasso_row *row, size_t size) {
    if (!restore(lasso, row))
        return false;
    size_t steps = 0;
    for (; size && steps < gsc_lasso_step_limit(lasso); steps++) {
        gsc_lasso_residual(lasso, row->x, gsc_lasso_mixture(row));
        size = review_pool(lasso, size);
        const uint32_t word = lasso->pool[0];
        const double excess = lasso->responses[0] - lasso->lambda;
        if (!(excess > gsc_lasso_tolerance(lasso) / 2) ||
            !gsc_active_set_enter(&lasso->set, word, introduce(lasso, word), excess))
            break;
        gsc_lasso_store(lasso, row);
    }
    return steps > 0;
}

static void find_keys(gsc_lasso *lasso, gsc_view panel, size_t taken) {
    const gsc_lasso_dictionary *dictionary = lasso->dictionary;
    int32_t *keys = lasso->keys;
    for (size_t first = 0; first < dictionary->words.rows; first += GSC_LASSO_BUCKET) {
        const size_t count = gsc_min(GSC_LASSO_BUCKET, dictionary->words.rows - first);
        const gsc_view bucket = gsc_view_rows(dictionary->words, first, count);
        if (dictionary->core.by_blas && taken == GSC_PURSUIT_PANEL)
            cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)count, (int)panel.cols,
                        (int)panel.rows, 1, bucket.data, (int)bucket.cols, panel.data,
                        (int)panel.cols, 0, lasso->product, GSC_PURSUIT_PANEL);
        else
            dictionary->kernels->multiply(bucket, panel, lasso->product, GSC_PURSUIT_PANEL);
        dictionary->kernels->column_keys(lasso->product, count, (float)lasso->lambda, keys);
        keys += GSC_PURSUIT_PANEL;
    }
}

/* Certifies or improves the row in one column of the panel. Returns whether to scan it again. */
static bool use_keys(gsc_lasso *lasso, gsc_lasso_row *row, size_t column, gsc_fit fit) {
    size_t size = 0;
    int32_t best = 0;
    for (size_t bucket = 0; bucket < gsc_lasso_buckets(lasso->dictionary); bucket++) {
        const int32_t key = lasso->keys[bucket * GSC_PURSUIT_PANEL + column];
        lasso->pool[size] = (uint32_t)(bucket * GSC_LASSO_BUCKET) + gsc_key_index(key);
        size += key > 0;
        best = key > best ? key : best;
    }
    gsc_lasso_certify(lasso, row, fit, gsc_key_excess(best));
    return !row->certified && !gsc_code_stops(lasso->code) && improve(lasso, row, size);
}

void gsc_lasso_scan(gsc_lasso *lasso, gsc_lasso_row *rows, size_t count) {
    struct {
        gsc_lasso_row *row;
        size_t scans;
        gsc_fit fit;
    } seats[GSC_PURSUIT_PANEL];
    /* Each row holds a column of the panel until it is done. The next row then takes that
     * column. */
    for (size_t taken = 0, next = 0; (taken || next < count) && !lasso->code->stopped;) {
        for (; taken < GSC_PURSUIT_PANEL && next < count; taken++) {
            seats[taken].row = rows + next++;
            seats[taken].scans = 0;
        }
        const gsc_view panel = {lasso->panel, lasso->dictionary->words.cols,
                                gsc_round_up(taken, GSC_PURSUIT_PADDING)};
        for (size_t i = 0; i < taken; i++) {
            seats[i].fit =
                gsc_lasso_residual(lasso, seats[i].row->x, gsc_lasso_mixture(seats[i].row));
            for (size_t c = 0; c < panel.rows; c++)
                lasso->panel[c * panel.cols + i] = lasso->r[c];
        }
        find_keys(lasso, panel, taken);
        size_t staying = 0;
        for (size_t i = 0; i < taken; i++)
            if (use_keys(lasso, seats[i].row, i, seats[i].fit) && ++seats[i].scans < MOST_SCANS)
                seats[staying++] = seats[i];
        taken = staying;
    }
}
