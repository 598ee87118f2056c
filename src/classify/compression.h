/* Compression of normalised vectors, between the encoder and the SVM. It takes three steps, each of
 * which can be off: project onto principal axes, keep the largest values, and round each value to
 * one of a few levels. packing.c turns the result into bytes, and loses nothing more. */
#pragma once

#include "classify/vectors.h"

enum { GSC_MOST_BITS = 8 };

/* A step is off if its number is 0. */
typedef struct {
    size_t pca, keep, bits;
    bool unit;   /* a vector has length 1, and gets it back after the first two steps */
    bool sparse; /* the encoder's vectors hold many zeros */
} gsc_compression_options;

static inline bool gsc_compresses(gsc_compression_options options) {
    return options.pca || options.keep || options.bits;
}

/* A fitted compression. It borrows its matrices. */
typedef struct {
    gsc_compression_options options;
    size_t input_size;
    gsc_view projection; /* see pca.h */
    gsc_view levels;     /* 2^bits rising values: a row for each principal axis, or one for all */
} gsc_compression;

/* The number of values in a compressed vector, zeros included. */
static inline size_t gsc_compressed_size(const gsc_compression *c) {
    return c->options.pca ? c->options.pca : c->input_size;
}

/* True if only the non-zeros are stored, with their indices. Otherwise every value is stored. */
static inline bool gsc_stores_indices(const gsc_compression *c) {
    return (c->options.keep && c->options.keep < gsc_compressed_size(c)) ||
           (c->options.sparse && !c->options.pca);
}

/* The levels of the value at `index`. */
static inline const float *gsc_levels_at(const gsc_compression *c, size_t index) {
    return c->levels.data + (c->options.pca ? index : 0) * c->levels.cols;
}

/* Makes the matrices that the options need, and leaves the others empty. It changes `train`.
 * Free both even on failure. Errors: GSC_INVALID, GSC_NO_MEMORY. */
gsc_status gsc_compression_fit(gsc_compression_options options, gsc_vectors *train, int threads,
                               gsc_matrix *projection, gsc_matrix *levels, gsc_error *error);

/* Errors: GSC_INVALID unless the matrices have the shapes that the options need. */
gsc_status gsc_compression_check(const gsc_compression *compression, gsc_error *error);

/* Replaces each vector by what its bytes decode to, which depends on no other vector. A zero
 * vector stays zero. Errors: GSC_NO_MEMORY. */
gsc_status gsc_compress(const gsc_compression *compression, gsc_vectors *vectors, int threads,
                        gsc_error *error);

/* levels.c: scalar quantisation. */

/* Writes rising levels that lower the squared error of rounding, by Lloyd's method. It sorts the
 * values. Without any, every level is 0. */
void gsc_levels_fit(float *values, size_t count, float *levels, size_t level_count);

/* The index of the level that is nearest to a value. */
size_t gsc_nearest_level(const float *levels, size_t level_count, float value);

/* packing.c: the bytes in which a compressed vector is stored. docs/files.md describes them. */

/* Returns the number of bytes, and writes them unless `bytes` is NULL. The vector is one that
 * gsc_compress has made. */
size_t gsc_pack_vector(const gsc_compression *compression, gsc_vector vector, uint8_t *bytes);

double gsc_mean_bytes(const gsc_compression *compression, gsc_vectors vectors);
