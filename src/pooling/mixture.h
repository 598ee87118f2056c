/* The Gaussian mixture from which Fisher vectors are computed. */
#pragma once

#include <gsc/core.h>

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
