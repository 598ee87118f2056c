/* Vectors in the encode stage's output. "counts" has the number of values that each image stores,
 * "values" has them all in a column, and "indices" has the indices of those that are sparse. The
 * metadata "size" is a vector's size. */
#pragma once

#include "classify/compression.h"
#include "pooling/pooling.h"
#include "storage/array_set.h"

/* Frees the rows, and the array of them. */
void gsc_vectors_clear(gsc_vectors *vectors);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_vectors, gsc_vectors_clear)

bool gsc_vectors_put(gsc_array_set *set, gsc_vectors vectors, GError **error);

/* Adds a set's vectors, normalised, after those that are there. */
bool gsc_vectors_append(gsc_vectors *vectors, const gsc_array_set *set, gsc_vector_norm norm,
                        int threads, GError **error);

/* The compression whose arrays are in a model or in the compress stage's output, which may be NULL.
 */
gsc_compression gsc_compression_in(const gsc_array_set *set, gsc_compression_options options,
                                   size_t input_size);
