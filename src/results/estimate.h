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

/* One result's value of a quantity. */
typedef struct {
    const gsc_result *result;
    double value;
    const GArray *resamples; /* or NULL */
    size_t split;            /* the first observation that was made on the same images */
} gsc_observation;

typedef struct {
    gsc_observation *list;
    size_t count, splits;
    gsc_measured_on on;
    bool of_class, of_score;
} gsc_observations;

/* Of the results that have a quantity, for one class unless `class` is NULL. */
gsc_observations gsc_observe(const GPtrArray *results, const char *quantity, const char *class);

static inline void gsc_observations_clear(gsc_observations *observations) {
    g_free(observations->list);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_observations, gsc_observations_clear)

/* The mean. Unless `reference` is NULL, it is that of the differences from it, on the images that
 * both scored. On each split, the two means over the seeds are compared. */
gsc_estimate gsc_estimate_from(const gsc_observations *own, const gsc_observations *reference);

/* Observes the results and any reference, and gives that estimate. */
gsc_estimate gsc_estimate_of(const GPtrArray *results, const GPtrArray *reference,
                             const char *quantity, const char *class);

/* From the standard deviation that a score has over its resamples. */
gsc_estimate gsc_estimate_around(double mean, double sd);

/* Just the mean, over the results that have the quantity. */
double gsc_mean(const GPtrArray *results, const char *quantity);
