/* Every mean, difference and 95% interval, over lists of gsc_result.
 *
 * On one set of images, the interval is the estimate plus or minus 1.96 standard deviations of its
 * values on the resamples of those images, which all results share. Resampling biases AP upwards,
 * so percentiles could exclude the estimate. Over several splits it is Student's, with the mean of
 * each split as one observation, because seeds on one split are not independent draws. */
#pragma once

#include "results/result.h"

/* Any number is NaN where there is none. */
typedef struct {
    double mean, low, high;
    double sd;         /* of the results' own values */
    double own, other; /* the two means whose difference `mean` is */
    double above;      /* the share of the resamples on which `mean` is above 0 */
    size_t count;      /* of the results that have the quantity, or of the pairs */
    size_t splits;     /* the distinct sets of images among those */
} gsc_estimate;

/* The mean of a quantity, for one class unless `class` is NULL. Unless `reference` is NULL, it is
 * that of the differences from it, on the images that both scored. Results with the same seeds are
 * pairs, and on a split that has no such pair, the two means are. */
gsc_estimate gsc_estimate_of(const GPtrArray *results, const GPtrArray *reference,
                             const char *quantity, const char *class);

/* From the standard deviation that a value has over its resamples. */
gsc_estimate gsc_estimate_around(double mean, double sd);

/* Just the mean, over the results that have the quantity. */
double gsc_mean(const GPtrArray *results, const char *quantity);

/* The results that have a quantity, as a list for each set of images on which it was measured. */
GPtrArray *gsc_by_split(const GPtrArray *results, const char *quantity, const char *class);
