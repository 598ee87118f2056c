/* The checkpoint has a piece for each gamma that is tried, which each round replaces. */
#include "model/dictionary_checkpoint.h"

#define PIECE "(a(tddd)ayaa(uu))" /* the history, the words, and each group's uses, as bits */

bool gsc_learning_save(const gsc_checkpoint *checkpoint, size_t trial, const gsc_learner *learner,
                       const gsc_past_round *history, GError **error) {
    if (!checkpoint)
        return true;
    GVariantBuilder groups;
    g_variant_builder_init(&groups, G_VARIANT_TYPE("aa(uu)"));
    for (size_t g = 0; g < learner->set.count; g++) {
        const gsc_group_state *state = &learner->set.states[g];
        g_variant_builder_add_value(&groups,
                                    g_variant_new_fixed_array(G_VARIANT_TYPE("(uu)"), state->uses,
                                                              state->count, sizeof *state->uses));
    }
    const gsc_matrix words = learner->words;
    GVariant *parts[] = {g_variant_new_fixed_array(G_VARIANT_TYPE("(tddd)"), history,
                                                   learner->rounds, sizeof *history),
                         gsc_variant_of_bytes(words.data, words.rows * words.cols * sizeof(float)),
                         g_variant_builder_end(&groups)};
    return gsc_checkpoint_write(checkpoint, trial, g_variant_new_tuple(parts, 3), error);
}

bool gsc_learning_resume(gsc_checkpoint *checkpoint, size_t trial, gsc_learner *learner,
                         gsc_past_round *history, GError **error) {
    g_autoptr(GVariant) piece = checkpoint ? gsc_checkpoint_read(checkpoint, trial, PIECE) : NULL;
    if (!piece)
        return true;
    g_autoptr(GVariant) past = g_variant_get_child_value(piece, 0);
    g_autoptr(GVariant) words = g_variant_get_child_value(piece, 1);
    g_autoptr(GVariant) groups = g_variant_get_child_value(piece, 2);
    const size_t rounds = g_variant_n_children(past), size = g_variant_get_size(words);
    const size_t word_size = learner->words.cols * sizeof(float);
    if (rounds > learner->options->rounds || size > learner->words.rows * word_size ||
        g_variant_n_children(groups) != learner->set.count)
        return true;
    g_variant_store(past, history);
    g_variant_store(words, learner->words.data);
    learner->words.rows = size / word_size;
    learner->rounds = rounds;
    for (size_t g = 0; g < learner->set.count; g++) {
        g_autoptr(GVariant) group = g_variant_get_child_value(groups, g);
        size_t count = 0;
        const gsc_word_use *uses = g_variant_get_fixed_array(group, &count, sizeof *uses);
        if (!gsc_try(error, gsc_learner_restore, learner, g, uses, count))
            return false;
    }
    return true;
}
