/* Drawing splits at random, with the same share of every class. */
#pragma once

#include "dataset/dataset.h"

/* A group is the images that must share a split or a fold: the copies of a file, those with one
 * cell in dataset.group_column, and any chain of these. A file that cannot be read has no copies.
 *
 * For each item, the number of its group's first, which may be its own. The caller frees them. */
size_t *gsc_find_originals(const gsc_dataset *dataset);

/* The items' numbers in the seeded order in which they are drawn. The caller frees them. */
size_t *gsc_draw_order(const gsc_dataset *dataset, uint64_t seed);

/* Draws val and test from train by the options' shares, which may be 0, and their seed. The outcome
 * depends on the ids and the labels, not on their order. It parts no group, and a draw of single
 * images that parts none stands as it is. */
void gsc_draw_shares(gsc_dataset *dataset, const gsc_dataset_options *options);

/* How many of a split's items share their entry in `hashes` with an item of an earlier split. If
 * that is NULL, their cell in dataset.group_column. If any do, and `warning` is not NULL, sets it
 * to a message that the caller frees. */
size_t gsc_count_parted(const gsc_dataset *dataset, const gsc_hash *hashes, gsc_split split,
                        char **warning);
