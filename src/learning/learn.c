/* Dictionary learning by alternation (the paper's section 4): code the groups (round.c), update
 * the words (word_update.c), and drop those that fell to zero. Neither half raises Eq. 8, except by
 * the codes' duality gaps. */
#include <gsc/learning.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "core/matrix.h"
#include "core/memory.h"
#include "learning/round.h"
#include "learning/word_update.h"

enum { MAX_THREADS = 4096 };

static const uint32_t dropped = UINT32_MAX;

gsc_learning_options gsc_learning_defaults(void) {
    return (gsc_learning_options){.coding = gsc_coding_defaults(), .rounds = 10, .threads = 1};
}

static gsc_status check(const gsc_training_set *set, const gsc_learning_options *options,
                        gsc_error *error) {
    if (!(options->gamma >= 0 && isfinite(options->gamma)))
        return GSC_FAIL(error, GSC_INVALID, "gamma must be 0 or more, not %g", options->gamma);
    if (options->norm != GSC_WORDS_BALL && options->norm != GSC_WORDS_FREE)
        return GSC_FAIL(error, GSC_INVALID, "there is no word norm %d", (int)options->norm);
    if (options->threads < 1 || options->threads > MAX_THREADS)
        return GSC_FAIL(error, GSC_INVALID, "threads must be 1 to %d, not %zu", MAX_THREADS,
                        options->threads);
    if (!set->count)
        return GSC_FAIL(error, GSC_INVALID, "there are no groups to learn from");
    for (size_t g = 0; g < set->count; g++)
        for (size_t i = 0; i < set->groups[g].count; i++)
            if (set->groups[g].rows[i] >= set->descriptors.rows)
                return GSC_FAIL(error, GSC_INVALID, "group %zu names row %zu of %zu descriptors", g,
                                set->groups[g].rows[i], set->descriptors.rows);
    return GSC_OK;
}

/* Closes up the words that are not zero, and renumbers them in the groups' states. Returns the sum
 * of their lengths. */
static double prune(gsc_matrix *words, const gsc_training_set *set, uint32_t *numbers) {
    double lengths = 0;
    uint32_t kept = 0;
    for (size_t j = 0; j < words->rows; j++) {
        const float *word = gsc_matrix_row(*words, j);
        const double length = sqrt(gsc_dot(word, word, words->cols));
        lengths += length;
        numbers[j] = length > 0 ? kept++ : dropped;
        if (numbers[j] != dropped)
            memmove(gsc_matrix_row(*words, numbers[j]), word, words->cols * sizeof *word);
    }
    words->rows = kept;

    for (gsc_group_state *state = set->states; state < set->states + set->count; state++) {
        size_t count = 0;
        for (const gsc_word_use *use = state->uses; use < state->uses + state->count; use++)
            if (numbers[use->word] != dropped)
                state->uses[count++] = (gsc_word_use){numbers[use->word], use->norm};
        state->count = count;
    }
    return lengths;
}

static gsc_status run_round(gsc_matrix *words, const gsc_training_set *set,
                            const gsc_learning_options *options, uint32_t *numbers,
                            gsc_round *round, gsc_error *error) {
    gsc_moments moments;
    gsc_status status = gsc_moments_new(&moments, words->rows, words->cols, error);
    if (status == GSC_OK)
        status = gsc_code_groups(set, gsc_matrix_view(*words), options, &moments, error);
    if (status == GSC_OK)
        status = gsc_update_words(*words, &moments, options->gamma, options->norm,
                                  &round->objective, error);
    gsc_moments_free(&moments);
    if (status != GSC_OK)
        return status;

    for (size_t g = 0; g < set->count; g++) {
        round->objective += set->states[g].objective;
        round->nonzeros += (double)set->states[g].count / (double)set->count;
        round->worst_gap = fmax(round->worst_gap, set->states[g].gap);
    }
    round->objective += options->gamma * prune(words, set, numbers);
    round->dictionary = gsc_matrix_view(*words);
    if (!words->rows)
        return GSC_FAIL(error, GSC_INVALID, "round %zu left no word: lower %s", round->round,
                        round->nonzeros > 0 ? "gamma" : "lambda");
    if (options->on_round && !options->on_round(round, options->context))
        return GSC_FAIL(error, GSC_STOPPED, "learning was stopped");
    return GSC_OK;
}

gsc_status gsc_learn(gsc_matrix *dictionary, gsc_view start, gsc_view descriptors,
                     const gsc_group *groups, size_t group_count,
                     const gsc_learning_options *options, gsc_error *error) {
    *dictionary = (gsc_matrix){0};
    gsc_arena arena = {0};
    gsc_training_set set = {descriptors, groups, NULL, group_count};
    set.states = gsc_arena_zeros(&arena, group_count, sizeof *set.states);
    uint32_t *numbers = gsc_arena_take(&arena, start.rows, sizeof *numbers);

    gsc_status status = arena.failed ? gsc_no_memory(error) : check(&set, options, error);
    if (status == GSC_OK)
        status = gsc_matrix_copy(dictionary, start, error);
    for (size_t r = 1; status == GSC_OK && r <= options->rounds; r++)
        status = run_round(dictionary, &set, options, numbers, &(gsc_round){.round = r}, error);

    if (status != GSC_OK)
        gsc_matrix_free(dictionary);
    for (size_t g = 0; set.states && g < group_count; g++)
        free(set.states[g].uses);
    gsc_arena_free(&arena);
    return status;
}
