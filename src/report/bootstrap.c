#include "report/bootstrap.h"

#include <math.h>
#include <stdlib.h>

static const json_t *part_of(const json_t *result, const char *part) {
    return json_object_get(json_object_get(result, "bootstrap"), part);
}

/* Adds the results' mean, times `sign`, to each sum, if they all have these resamples. */
static bool add_mean(double *sums, size_t count, const json_t *id, const json_t *results,
                     double sign) {
    for (size_t r = 0; r < json_array_size(results); r++) {
        const json_t *result = json_array_get(results, r), *maps = part_of(result, "map");
        if (!json_equal(part_of(result, "id"), id) || json_array_size(maps) != count)
            return false;
        for (size_t i = 0; i < count; i++) {
            const json_t *map = json_array_get(maps, i);
            sums[i] += json_is_number(map)
                           ? sign * json_number_value(map) / (double)json_array_size(results)
                           : NAN;
        }
    }
    return true;
}

static int ascending(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

/* Linear between neighbours, as NumPy's is. */
static double quantile(const double *sorted, size_t count, double share) {
    const double place = share * (double)(count - 1);
    const size_t below = (size_t)place, above = MIN(below + 1, count - 1);
    return sorted[below] + (place - (double)below) * (sorted[above] - sorted[below]);
}

gsc_interval gsc_bootstrap_interval(const json_t *a, const json_t *b) {
    static const gsc_interval none = {NAN, NAN, NAN};
    const json_t *first = json_array_get(a, 0), *id = part_of(first, "id");
    const size_t count = json_array_size(part_of(first, "map"));
    g_autofree double *values = g_new0(double, count);
    if (!add_mean(values, count, id, a, 1) || !add_mean(values, count, id, b, -1))
        return none;
    size_t defined = 0, positive = 0;
    for (size_t i = 0; i < count; i++) {
        positive += values[i] > 0;
        if (!isnan(values[i]))
            values[defined++] = values[i];
    }
    if (!defined)
        return none;
    qsort(values, defined, sizeof *values, ascending);
    return (gsc_interval){quantile(values, defined, 0.025), quantile(values, defined, 0.975),
                          (double)positive / (double)defined};
}

char *gsc_interval_text(gsc_interval interval) {
    return isnan(interval.low) ? NULL
                               : g_strdup_printf("%.4f to %.4f", interval.low, interval.high);
}
