/* The halves of a learning round: coding every group (round.c), and the best words for those
 * codes (word_update.c). */
#pragma once

#include "learning/moments.h"

typedef struct {
    uint32_t word;
    float norm;
} gsc_word_use;

/* What is kept of a group's latest code. Its norms start the next round's solver. */
typedef struct {
    gsc_word_use *uses;
    size_t count;
    double objective, gap;
} gsc_group_state;

typedef struct {
    gsc_view descriptors;
    const gsc_group *groups;
    gsc_group_state *states; /* one a group; zeroed before the first round */
    size_t count;
} gsc_training_set;

/* Codes every group, replaces its state, and adds it to `moments`.
 * Errors: those of gsc_coder_new and gsc_code_solve, and GSC_STOPPED. */
gsc_status gsc_code_groups(const gsc_training_set *set, gsc_view words,
                           const gsc_learning_options *options, gsc_moments *moments,
                           gsc_error *error);

/* Sweeps Eq. 11 over the words until that gains little. A word that no code uses becomes zero.
 * It uses up v. `fit_change` receives the change in |X - A D|^2 / 2. Errors: GSC_NO_MEMORY. */
gsc_status gsc_update_words(gsc_matrix words, gsc_moments *moments,
                            const gsc_learning_options *options, double *fit_change,
                            gsc_error *error);
