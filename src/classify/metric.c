#include "classify/metric.h"

#include <math.h>
#include <string.h>

#include "classify/ap.h"
#include "classify/bootstrap.h"
#include "core/error.h"
#include "core/matrix.h"
#include "core/memory.h"

const char *const gsc_metric_names[] = {"map", "accuracy", "mean_class_accuracy", NULL};

size_t gsc_best_class(const float *row, size_t classes) {
    size_t best = classes;
    for (size_t k = 0; k < classes; k++)
        if (gsc_is_score(row[k]) && (best == classes || row[k] > row[best]))
            best = k;
    return best;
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
 * and mean class accuracy has one for each class. */
typedef struct {
    size_t images, groups;
    size_t *group;     /* of each image */
    bool *right;       /* whether its best class is its own */
    uint32_t *weights; /* how often it counts */
    size_t *hits, *totals;
} tally;

static tally tally_of(gsc_metric metric, gsc_view scores, const int8_t *labels, gsc_arena *arena) {
    tally t = {scores.rows, .groups = metric == GSC_METRIC_ACCURACY ? 1 : scores.cols};
    t.group = gsc_arena_zeros(arena, t.images, sizeof *t.group);
    t.right = gsc_arena_take(arena, t.images, sizeof *t.right);
    t.weights = gsc_arena_take(arena, t.images, sizeof *t.weights);
    t.hits = gsc_arena_take(arena, t.groups, sizeof *t.hits);
    t.totals = gsc_arena_take(arena, t.groups, sizeof *t.totals);
    for (size_t i = 0; !arena->failed && i < t.images; i++) {
        const int8_t *own = labels + i * scores.cols;
        const size_t best = gsc_best_class(gsc_view_row(scores, i), scores.cols);
        for (size_t k = 0; k < scores.cols; k++)
            if (own[k] > 0)
                t.group[i] = k % t.groups;
        t.right[i] = best < scores.cols && own[best] > 0;
        t.weights[i] = 1;
    }
    return t;
}

static double accuracy(const tally *t) {
    memset(t->hits, 0, t->groups * sizeof *t->hits);
    memset(t->totals, 0, t->groups * sizeof *t->totals);
    for (size_t i = 0; i < t->images; i++) {
        t->totals[t->group[i]] += t->weights[i];
        t->hits[t->group[i]] += t->right[i] ? t->weights[i] : 0;
    }
    double sum = 0, present = 0;
    for (size_t g = 0; g < t->groups; g++)
        if (t->totals[g]) {
            sum += (double)t->hits[g] / (double)t->totals[g];
            present++;
        }
    return present > 0 ? sum / present : NAN;
}

static gsc_status mean_ap(gsc_view scores, const int8_t *labels, double *value, gsc_arena *arena,
                          gsc_error *error) {
    gsc_ap *ap = gsc_arena_take(arena, scores.cols, sizeof *ap);
    const gsc_status status =
        ap ? gsc_average_precision(scores, labels, ap, error) : gsc_no_memory(error);
    if (status != GSC_OK)
        return status;
    for (size_t k = 0; k < scores.cols; k++) {
        size_t i = 0;
        while (i < scores.rows && isnan(gsc_view_row(scores, i)[k]))
            i++;
        if (i == scores.rows)
            ap[k] = (gsc_ap){NAN, NAN};
    }
    *value = gsc_mean_ap(ap, scores.cols, NULL).eleven_point;
    return GSC_OK;
}

gsc_status gsc_metric_of(gsc_metric metric, gsc_view scores, const int8_t *labels, double *value,
                         gsc_error *error) {
    gsc_arena arena = {0};
    gsc_status status = GSC_OK;
    if (metric == GSC_METRIC_MAP) {
        status = mean_ap(scores, labels, value, &arena, error);
    } else {
        const tally t = tally_of(metric, scores, labels, &arena);
        if (arena.failed)
            status = gsc_no_memory(error);
        else
            *value = accuracy(&t);
    }
    gsc_arena_free(&arena);
    return status;
}

gsc_status gsc_bootstrap_metric(gsc_metric metric, gsc_view scores, const int8_t *labels,
                                size_t replicates, int threads, double *values, gsc_error *error) {
    if (metric == GSC_METRIC_MAP)
        return gsc_bootstrap_map(scores, labels, replicates, threads, values, error);
    gsc_arena arena = {0};
    const tally t = tally_of(metric, scores, labels, &arena);
    const gsc_status status = arena.failed ? gsc_no_memory(error) : GSC_OK;
    for (size_t r = 0; !arena.failed && r < replicates; r++) {
        gsc_bootstrap_weights(r, t.images, t.weights);
        values[r] = accuracy(&t);
    }
    gsc_arena_free(&arena);
    return status;
}
