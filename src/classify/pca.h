/* Principal component analysis of images' vectors. A projection has a column for each axis, by
 * falling variance. It has a row for each of a vector's values, and a last row that is added to
 * the result and so takes away the mean. */
#pragma once

#include "classify/vectors.h"

enum {
    GSC_PCA_IMAGES = 5000, /* a fit takes at most this many vectors, evenly spaced */
    GSC_PCA_AXES = 4096,
};

/* Errors: GSC_INVALID if `count` vectors of `size` values cannot give so many axes. */
gsc_status gsc_pca_check(size_t count, size_t size, size_t axes, gsc_error *error);

/* Makes a projection, which the caller frees even on failure. An axis along which the vectors do
 * not vary is zero. With `project`, it also replaces each vector by its coordinates, which are
 * those of gsc_pca_project up to rounding. Errors: GSC_INVALID if there are too few vectors or
 * values; GSC_NO_MEMORY. */
gsc_status gsc_pca_fit(gsc_matrix *made, gsc_vectors *all, size_t axes, bool project, int threads,
                       gsc_error *error);

/* Replaces each vector by its coordinates, whose bits depend on no other vector.
 * Errors: GSC_NO_MEMORY. */
gsc_status gsc_pca_project(gsc_view projection, gsc_vectors *vectors, int threads,
                           gsc_error *error);
