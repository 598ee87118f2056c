/* The halves of a learning round: coding every group (round.c), and the best words for those
 * codes (word_update.c). */
#pragma once

#include <gsc/learning.h>

/* moments.c: the sums of Eq. 9, v = A' X and nu = A' A, over all groups. Threads code groups in any
 * order, and each leaves its share in a record. Adding the records in the order of their groups
 * makes the sums the same on any number of threads. */

typedef struct {
    gsc_matrix v;  /* K x n */
    gsc_matrix nu; /* K x K */
} gsc_moments;

/* Errors: GSC_NO_MEMORY. */
gsc_status gsc_moments_new(gsc_moments *moments, size_t words, size_t cols, gsc_error *error);

void gsc_moments_free(gsc_moments *moments);

/* One group's share. A zeroed struct is an empty record. */
typedef struct {
    struct gsc_record_part *first, *last;
} gsc_record;

/* Fills an empty record from the solved `code` of `group`. Errors: GSC_NO_MEMORY. */
gsc_status gsc_record_code(gsc_record *record, gsc_code *code, gsc_view group, gsc_error *error);

/* Leaves the record empty. */
void gsc_record_free(gsc_record *record);

/* Adds a record to the rows of the words j with j % shards == shard, so that threads can share the
 * work. `group` names the record's rows in `descriptors`. */
void gsc_moments_add(gsc_moments *moments, const gsc_record *record, gsc_view descriptors,
                     gsc_group group, size_t shard, size_t shards);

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
