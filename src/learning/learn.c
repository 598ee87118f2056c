/* Dictionary learning by alternation (the paper's section 4): code the groups (round.c), update
 * the words (word_update.c), and drop those that fell to zero. Neither half raises Eq. 8, except by
 * the codes' duality gaps. */
#include <gsc/learning.h>

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "coding/coder.h"
#include "coding/many_groups.h"
#include "core/blas.h"
#include "core/matrix.h"
#include "learning/learner.h"

static const uint32_t dropped = UINT32_MAX;

gsc_learning_options gsc_learning_defaults(void) {
    return (gsc_learning_options){.coding = gsc_coding_defaults(), .rounds = 10, .threads = 1};
}

static gsc_status check(const gsc_training_set *set, const gsc_learning_options *options,
                        gsc_error *error) {
    const gsc_method_row *method = gsc_method_row_of(options->coding.method, error);
    if (!method)
        return GSC_INVALID;
    if (!method->penalised)
        return GSC_FAIL(error, GSC_INVALID, "learning needs l1l2, l1 or lars coding, not %s",
                        method->name);
    if (options->coding.mercer != GSC_MERCER_NONE)
        return GSC_FAIL(error, GSC_INVALID,
                        "a dictionary cannot be learned with a Mercer kernel, only coded with one");
    if (!(options->gamma >= 0 && isfinite(options->gamma)))
        return GSC_FAIL(error, GSC_INVALID, "gamma must be 0 or more, not %g", options->gamma);
    if (options->norm != GSC_WORDS_BALL && options->norm != GSC_WORDS_FREE)
        return GSC_FAIL(error, GSC_INVALID, "there is no word norm %d", (int)options->norm);
    GSC_CHECK(gsc_threads_check(options->threads, error));
    if (!set->count)
        return GSC_FAIL(error, GSC_INVALID, "there are no groups to learn from");
    return gsc_groups_check(set->descriptors, set->groups, set->count, error);
}

/* Removes the words that are zero, and renumbers the rest in the groups' states. Returns the sum of
 * their lengths. */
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

gsc_status gsc_learner_new(gsc_learner *learner, gsc_view start, gsc_view descriptors,
                           const gsc_group *groups, size_t group_count,
                           const gsc_learning_options *options, gsc_error *error) {
    *learner = (gsc_learner){.set = {descriptors, groups, NULL, group_count}, .options = options};
    gsc_arena *arena = &learner->arena;
    learner->set.states = gsc_arena_zeros(arena, group_count, sizeof *learner->set.states);
    learner->numbers = gsc_arena_take(arena, start.rows, sizeof *learner->numbers);
    GSC_CHECK(arena->failed ? gsc_no_memory(error) : gsc_blas_check(error));
    GSC_CHECK(check(&learner->set, options, error));
    return gsc_matrix_copy(&learner->words, start, error);
}

gsc_status gsc_learner_restore(gsc_learner *learner, size_t group, const gsc_word_use *uses,
                               size_t count, gsc_error *error) {
    gsc_group_state *state = &learner->set.states[group];
    free(state->uses);
    *state = (gsc_group_state){.uses = gsc_alloc(count, sizeof *uses)};
    if (!state->uses)
        return gsc_no_memory(error);
    for (size_t i = 0; i < count; i++) {
        if (uses[i].word >= learner->words.rows)
            return GSC_FAIL(error, GSC_INVALID, "group %zu uses a word that is not there", group);
        state->uses[state->count++] = uses[i];
    }
    return GSC_OK;
}

gsc_status gsc_learner_round(gsc_learner *learner, gsc_round *round, gsc_error *error) {
    const gsc_training_set *set = &learner->set;
    const gsc_learning_options *options = learner->options;
    gsc_matrix *words = &learner->words;
    *round = (gsc_round){.round = ++learner->rounds};
    GSC_SERIAL_BLAS;
    gsc_auto(gsc_moments) moments = {0};
    GSC_CHECK(gsc_moments_new(&moments, words->rows, words->cols, error));
    GSC_CHECK(gsc_code_groups(set, gsc_matrix_view(*words), options, &moments, error));
    GSC_CHECK(gsc_update_words(*words, &moments, options, &round->objective, error));

    for (size_t g = 0; g < set->count; g++) {
        round->objective += set->states[g].objective;
        round->nonzeros += (double)set->states[g].count / (double)set->count;
        round->worst_gap = fmax(round->worst_gap, set->states[g].gap);
    }
    round->objective += options->gamma * prune(words, set, learner->numbers);
    round->dictionary = gsc_matrix_view(*words);
    if (!words->rows)
        return GSC_FAIL(error, GSC_INVALID, "round %zu left no word: lower %s", round->round,
                        round->nonzeros > 0 ? "gamma" : "lambda");
    return GSC_OK;
}

void gsc_learner_free(gsc_learner *learner) {
    for (size_t g = 0; learner->set.states && g < learner->set.count; g++)
        free(learner->set.states[g].uses);
    gsc_matrix_free(&learner->words);
    gsc_arena_free(&learner->arena);
    *learner = (gsc_learner){0};
}

gsc_status gsc_learn(gsc_matrix *dictionary, gsc_view start, gsc_view descriptors,
                     const gsc_group *groups, size_t group_count,
                     const gsc_learning_options *options, gsc_error *error) {
    *dictionary = (gsc_matrix){0};
    gsc_auto(gsc_learner) learner = {0};
    GSC_CHECK(gsc_learner_new(&learner, start, descriptors, groups, group_count, options, error));
    gsc_learning_options served = *options;
    served.threads = gsc_blas_threads(options->threads);
    learner.options = &served;
    for (gsc_round round; learner.rounds < options->rounds;) {
        GSC_CHECK(gsc_learner_round(&learner, &round, error));
        if (options->on_round && !options->on_round(&round, options->context))
            return GSC_FAIL(error, GSC_STOPPED, "learning was stopped");
    }
    *dictionary = learner.words;
    learner.words = (gsc_matrix){0};
    return GSC_OK;
}
