/* A vocabulary is the array set that the last of the tree and dictionary stages makes. It holds the
 * descriptors' normaliser, and the arrays of its kind of encoder. */
#pragma once

#include "features/normalise.h"
#include "storage/array_set.h"
#include <gsc/tree.h>

gsc_status gsc_vocabulary_tree(const gsc_array_set *vocabulary, gsc_tree *tree, gsc_error *error);

/* A copy of the words, which for a tree are its leaves. */
bool gsc_vocabulary_words(const gsc_array_set *vocabulary, gsc_matrix *words, GError **error);

/* The normaliser borrows the set's memory. */
gsc_normaliser gsc_vocabulary_normaliser(const gsc_array_set *vocabulary);

bool gsc_vocabulary_put_normaliser(gsc_array_set *vocabulary, gsc_normaliser normaliser,
                                   GError **error);
