#include "classify/compression.h"

#include "core/matrix.h"

enum { MOST_STEPS = 100 };

static bool is_nearer_next(const float *level, float value) {
    return value > ((double)level[0] + level[1]) / 2;
}

size_t gsc_nearest_level(const float *levels, size_t level_count, float value) {
    size_t low = 0, high = level_count - 1;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (is_nearer_next(levels + middle, value))
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* Moves each level to the mean of the values that round to it. Returns true if any has moved. */
static bool step(const float *sorted, size_t count, float *levels, size_t level_count) {
    bool moved = false;
    for (size_t j = 0, end = 0; j < level_count; j++) {
        const size_t first = end;
        double sum = 0;
        while (end < count && (j + 1 == level_count || !is_nearer_next(levels + j, sorted[end])))
            sum += sorted[end++];
        const float mean = end > first ? (float)(sum / (double)(end - first)) : levels[j];
        moved |= mean != levels[j];
        levels[j] = mean;
    }
    gsc_sort_floats(levels, level_count); /* an unused one may be passed */
    return moved;
}

void gsc_levels_fit(float *values, size_t count, float *levels, size_t level_count) {
    gsc_sort_floats(values, count);
    /* The best levels are spread more evenly than quantiles, so they start half way from those to
     * equal steps. */
    for (size_t j = 0; j < level_count; j++) {
        const double share = ((double)j + 0.5) / (double)level_count;
        levels[j] = !count ? 0
                           : (float)((values[(size_t)(share * (double)count)] + values[0] +
                                      share * ((double)values[count - 1] - values[0])) /
                                     2);
    }
    for (size_t i = 0; i < MOST_STEPS && step(values, count, levels, level_count); i++)
        continue;
}
