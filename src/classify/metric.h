/* The scores by which classifiers are compared. */
#pragma once

#include <gsc/core.h>

typedef enum { GSC_METRIC_MAP, GSC_METRIC_ACCURACY, GSC_METRIC_MEAN_CLASS_ACCURACY } gsc_metric;

/* Indexed by gsc_metric, and then NULL. */
extern const char *const gsc_metric_names[];

/* Stands for NaN where a format needs a number. It ranks below every score. */
#define GSC_NO_SCORE (-1e30F)

static inline bool gsc_is_score(float value) {
    return value > GSC_NO_SCORE;
}

/* Whether any of a class's scores is not NaN. */
bool gsc_has_a_score(gsc_view scores, size_t class);

/* The class with the highest score or probability, the first of equals, or `classes` if none has
 * one. */
size_t gsc_best_class(const float *row, size_t classes);

/* Whether every row of labels has exactly one class, and is left out of none. */
bool gsc_are_exclusive(const int8_t *labels, size_t rows, size_t classes);

/* For the scores and labels that gsc_average_precision takes. mAP leaves out the classes that have
 * no score. The accuracies need exclusive labels, and judge gsc_best_class. Errors: GSC_NO_MEMORY.
 */
gsc_status gsc_metric_of(gsc_metric metric, gsc_view scores, const int8_t *labels, double *value,
                         gsc_error *error);

/* The same for each of the first `replicates` resamples of bootstrap.h. */
gsc_status gsc_bootstrap_metric(gsc_metric metric, gsc_view scores, const int8_t *labels,
                                size_t replicates, int threads, double *values, gsc_error *error);
