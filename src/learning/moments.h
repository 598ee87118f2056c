/* The sums of Eq. 9, v = A' X and nu = A' A, over all groups.
 *
 * Threads code groups in any order, and each leaves its share in a record. Adding the records in
 * the order of their groups makes the sums the same on any number of threads. */
#pragma once

#include <gsc/learning.h>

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
