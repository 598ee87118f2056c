/* A Gaussian mixture, and the Fisher vectors that are computed from it. */
#pragma once

#include "pooling/pooling.h"

/* K Gaussians with diagonal covariances. A zeroed struct is empty. */
typedef struct {
    gsc_matrix means, variances; /* K x n */
    gsc_matrix priors;           /* K x 1 */
} gsc_mixture;

/* Runs at most `iterations` steps of EM, starting from equal Gaussians at the K `centres`.
 * The result does not depend on `threads`.
 * Errors: GSC_INVALID and GSC_NO_MEMORY; the mixture is then empty. */
gsc_status gsc_mixture_fit(gsc_mixture *mixture, gsc_view descriptors, gsc_view centres,
                           size_t iterations, int threads, gsc_error *error);

/* Errors: GSC_INVALID unless the shapes agree, all values are finite, the variances are positive
 * and the priors are not negative. */
gsc_status gsc_mixture_check(const gsc_mixture *mixture, gsc_error *error);

void gsc_mixture_free(gsc_mixture *mixture);

/* fisher.c: the Fisher vector (Perronnin, Sanchez and Mensink, 2010). It stands in for coding and
 * pooling at once: a group becomes the gradient of its likelihood under the mixture. */

/* The number of values per cell, which is 2 K n. */
static inline size_t gsc_fisher_size(const gsc_mixture *mixture) {
    return 2 * mixture->means.rows * mixture->means.cols;
}

/* Writes each cell's Fisher vector, times the cell's share of the group. Check the mixture first.
 * Errors: GSC_INVALID for a group of the wrong width or that is not finite; GSC_NO_MEMORY. */
gsc_status gsc_fisher_pool(const gsc_mixture *mixture, gsc_view group, gsc_cells cells,
                           float *vector, gsc_error *error);
