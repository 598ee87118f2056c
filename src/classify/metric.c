#include "classify/metric.h"

#include <math.h>
#include <string.h>

#include "classify/ap.h"
#include "classify/bootstrap.h"
#include "core/matrix.h"

const char *const gsc_metric_names[] = {"map", "accuracy", "mean_class_accuracy", NULL};

size_t gsc_best_class(const float *row, size_t classes) {
    size_t best = classes;
    for (size_t k = 0; k < classes; k++)
        if (gsc_is_score(row[k]) && (best == classes || row[k] > row[best]))
            best = k;
    return best;
}

bool gsc_has_a_score(gsc_view scores, size_t class) {
    for (size_t i = 0; i < scores.rows; i++)
        if (!isnan(gsc_view_row(scores, i)[class]))
            return true;
    return false;
}

bool gsc_are_exclusive(const int8_t *labels, size_t rows, size_t classes) {
    for (size_t i = 0; i < rows; i++) {
        size_t present = 0, absent = 0;
        for (size_t k = i * classes; k < (i + 1) * classes; k++) {
            present += labels[k] > 0;
            absent += labels[k] < 0;
        }
        if (present != 1 || absent + 1 != classes)
            return false;
    }
    return true;
}

/* Both accuracies are a mean over groups of the share that is right. Plain accuracy has one group,
 * and mean class accuracy has one for each class. Unless they are `resampled`, the images count
 * once in each of the values. */
static gsc_status accuracies(gsc_metric metric, gsc_view scores, const int8_t *labels,
                             bool resampled, size_t count, double *values, gsc_error *error) {
    const size_t images = scores.rows, groups = metric == GSC_METRIC_ACCURACY ? 1 : scores.cols;
    gsc_auto(gsc_arena) arena = {0};
    size_t *group = gsc_arena_zeros(&arena, images, sizeof *group);
    bool *right = gsc_arena_take(&arena, images, sizeof *right); /* its best class is its own */
    uint32_t *weights = gsc_arena_take(&arena, images, sizeof *weights);
    struct {
        size_t hits, total;
    } *tallies = gsc_arena_take(&arena, groups, sizeof *tallies);
    if (arena.failed)
        return gsc_no_memory(error);
    for (size_t i = 0; i < images; i++) {
        const int8_t *own = labels + i * scores.cols;
        const size_t best = gsc_best_class(gsc_view_row(scores, i), scores.cols);
        for (size_t k = 0; k < scores.cols; k++)
            if (own[k] > 0)
                group[i] = k % groups;
        right[i] = best < scores.cols && own[best] > 0;
        weights[i] = 1;
    }
    for (size_t r = 0; r < count; r++) {
        if (resampled)
            gsc_bootstrap_weights(r, images, weights);
        memset(tallies, 0, groups * sizeof *tallies);
        for (size_t i = 0; i < images; i++) {
            tallies[group[i]].total += weights[i];
            tallies[group[i]].hits += right[i] ? weights[i] : 0;
        }
        double sum = 0, present = 0;
        for (size_t g = 0; g < groups; g++)
            if (tallies[g].total) {
                sum += (double)tallies[g].hits / (double)tallies[g].total;
                present++;
            }
        values[r] = present > 0 ? sum / present : NAN;
    }
    return GSC_OK;
}

gsc_status gsc_metric_of(gsc_metric metric, gsc_view scores, const int8_t *labels, double *value,
                         gsc_error *error) {
    if (metric != GSC_METRIC_MAP)
        return accuracies(metric, scores, labels, false, 1, value, error);
    gsc_auto(gsc_arena) arena = {0};
    gsc_ap *ap = gsc_arena_take(&arena, scores.cols, sizeof *ap);
    GSC_CHECK(ap ? gsc_average_precision(scores, labels, ap, error) : gsc_no_memory(error));
    for (size_t k = 0; k < scores.cols; k++)
        if (!gsc_has_a_score(scores, k))
            ap[k] = (gsc_ap){NAN, NAN};
    *value = gsc_mean_ap(ap, scores.cols, NULL).eleven_point;
    return GSC_OK;
}

gsc_status gsc_bootstrap_metric(gsc_metric metric, gsc_view scores, const int8_t *labels,
                                size_t replicates, int threads, double *values, gsc_error *error) {
    if (metric == GSC_METRIC_MAP)
        return gsc_bootstrap_map(scores, labels, replicates, threads, values, error);
    return accuracies(metric, scores, labels, true, replicates, values, error);
}
