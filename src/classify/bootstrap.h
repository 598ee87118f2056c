/* The bootstrap of mean average precision over images. */
#pragma once

#include <gsc/core.h>

enum { GSC_RESAMPLES = 1000 }; /* behind every interval */

/* Draws resample number `replicate`, with replacement, and writes to `weights` how often each image
 * was drawn. The draw depends only on the arguments, so all methods see the same resamples. */
void gsc_bootstrap_weights(size_t replicate, size_t images, uint32_t *weights);

/* The 11-point mAP of the first `replicates` resamples, for the scores and labels that
 * gsc_average_precision takes. A mean leaves out the classes that have no positive in the resample
 * or no score at all, and is NaN if none remains. Errors: GSC_NO_MEMORY. */
gsc_status gsc_bootstrap_map(gsc_view scores, const int8_t *labels, size_t replicates, int threads,
                             double *map, gsc_error *error);

/* The same for each class: `ap` has a row for each resample and a column for each class. */
gsc_status gsc_bootstrap_ap(gsc_view scores, const int8_t *labels, size_t replicates, int threads,
                            double *ap, gsc_error *error);

/* The sample standard deviation of `count` values that lie `stride` apart. NaNs are left out, and
 * the answer is NaN if fewer than two values remain. */
double gsc_bootstrap_sd(const double *values, size_t count, size_t stride);
