/* The first stage: coding on the core, with its Gram matrix G. One matrix product gives the
 * responses c = D x. After that the responses to the residual are c - G a, which costs one row of G
 * for each active word, and the word with the largest enters. */
#include "coding/lasso.h"
#include "core/matrix.h"

/* The words with the largest responses to the residual are the likeliest to follow this one. */
static void fetch(gsc_lasso *lasso, const gsc_lasso_row *row, const float *responses,
                  uint32_t word) {
    gsc_gram *core = &lasso->dictionary->core;
    float *promise = lasso->promise;
    core->kernels->mix(core->matrix, gsc_lasso_mixture(row), promise);
    for (size_t j = 0; j < core->width; j++)
        promise[j] = responses[j] - promise[j] > 0 ? responses[j] - promise[j] : 0;
    gsc_gram_fetch(core, word, promise);
}

/* Leaves the code in the row, by the core's numbering, and returns its largest excess. */
static float pursue(gsc_lasso *lasso, gsc_lasso_row *row, const float *responses) {
    const gsc_lasso_dictionary *dictionary = lasso->dictionary;
    const gsc_scattered gram = dictionary->core.matrix;
    const double tolerance = gsc_lasso_tolerance(lasso);
    gsc_active_set *set = &lasso->set;
    set->count = 0;
    for (size_t steps = gsc_lasso_step_limit(lasso);; steps--) {
        gsc_lasso_store(lasso, row);
        const int32_t key = dictionary->kernels->best_key(responses, gram, gsc_lasso_mixture(row),
                                                          (float)lasso->lambda);
        const uint32_t word = gsc_key_index(key);
        if (!(gsc_key_excess(key) > tolerance) || word >= dictionary->core.words.rows || !steps)
            return gsc_key_excess(key);
        if (gsc_gram_lacks(&dictionary->core, word))
            fetch(lasso, row, responses, word);

        double excess = responses[word] - lasso->lambda;
        for (size_t k = 0; k < set->count; k++) {
            set->column[k] = gram.rows[set->words[k]][word];
            excess -= set->values[k] * set->column[k];
        }
        if (!gsc_active_set_enter(set, word, gram.rows[word][word], excess))
            return gsc_key_excess(key);
    }
}

static void code_batch(gsc_lasso *lasso, gsc_lasso_row *rows, size_t count) {
    const gsc_lasso_dictionary *dictionary = lasso->dictionary;

    gsc_gram_respond(&dictionary->core, (gsc_view){rows->x, count, dictionary->words.cols},
                     lasso->panel, lasso->core_responses);
    for (size_t i = 0; i < count && !gsc_code_stops(lasso->code); i++) {
        gsc_lasso_row *row = rows + i;
        const float excess =
            pursue(lasso, row, lasso->core_responses + i * dictionary->core.stride);
        if (dictionary->spacing == 1)
            gsc_lasso_certify(lasso, row, gsc_lasso_residual(lasso, row->x, gsc_lasso_mixture(row)),
                              excess);
        else
            for (size_t k = 0; k < row->count; k++)
                row->words[k] *= (uint32_t)dictionary->spacing;
    }
}

void gsc_lasso_code_on_core(gsc_lasso *lasso, gsc_lasso_row *rows, size_t count) {
    for (size_t first = 0; first < count && !lasso->code->stopped; first += GSC_GRAM_BATCH)
        code_batch(lasso, rows + first, gsc_min(GSC_GRAM_BATCH, count - first));
}
