/* The sums from which both EM and the Fisher vector are made. With p the posterior of Gaussian j
 * for a descriptor x, and v = x - mean_j, they are the sums of p, of p v and of p v^2. */
#pragma once

#include "core/memory.h"
#include "pooling/mixture.h"

/* A row for each Gaussian of each cell in turn. */
typedef struct {
    gsc_matrix weights;       /* the sum of p, in one column */
    gsc_matrix first, second; /* the sums of p v and of p v^2, in rows that are padded with zeros */
    double log_likelihood;    /* of all the descriptors, up to a constant for each */
} gsc_posterior_sums;

/* The sums live in `arena`. With no levels in `cells`, there is one cell that holds every row.
 * `kernel` is resolved. Errors: GSC_NO_MEMORY. */
gsc_status gsc_sum_posteriors(gsc_posterior_sums *sums, gsc_kernel kernel,
                              const gsc_mixture *mixture, gsc_view group, gsc_cells cells,
                              gsc_arena *arena, gsc_error *error);
