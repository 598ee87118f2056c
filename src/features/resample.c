/* Separable cubic resampling: Catmull-Rom's filter to enlarge, and Mitchell's, widened to the new
 * pixels, to shrink. Past an edge, the edge pixel repeats. These are the choices of stb's resizer,
 * which takes as long as the Gabor descriptors themselves, at every scale of every image.
 *
 * Each new row is summed from whole old rows, and then filtered along its length. */
#include "features/image.h"

#include <math.h>
#include <string.h>

enum { LANES = 4, SUPPORT = 2 };

typedef float lanes __attribute__((vector_size(LANES * sizeof(float))));

/* New pixel i is a weighted sum of `taps` old pixels, starting at firsts[i]. The last few may lie
 * past the edge, and then have weight 0. */
typedef struct {
    size_t taps; /* a multiple of LANES */
    size_t *firsts;
    float *weights;
} axis_filter;

/* Mitchell and Netravali's cubic filter with the parameters b and c, where b + 2c = 1. */
static double cubic(double distance, double b) {
    const double x = fabs(distance), c = (1 - b) / 2;
    if (x < 1)
        return ((12 - 9 * b - 6 * c) * x + 12 * b + 6 * c - 18) * x * x + 6 - 2 * b;
    return x < SUPPORT ? (x - 2) * (x - 2) * (2 * b + 6 * c - (b + 6 * c) * x) : 0;
}

static axis_filter design(size_t old_size, size_t new_size, gsc_arena *arena) {
    const double spacing = (double)old_size / (double)new_size, width = fmax(spacing, 1);
    const double b = new_size > old_size ? 0 : 1.0 / 3, last = (double)old_size - 1;
    const size_t taps = gsc_round_up((size_t)ceil(2 * SUPPORT * width), LANES);
    const axis_filter filter = {taps, gsc_arena_take(arena, new_size, sizeof(size_t)),
                                gsc_arena_zeros(arena, new_size * taps, sizeof(float))};
    for (size_t i = 0; i < new_size && !arena->failed; i++) {
        const double centre = ((double)i + 0.5) * spacing - 0.5;
        const double start = floor(centre - SUPPORT * width) + 1;
        float *weights = filter.weights + i * taps;
        double total = 0;
        filter.firsts[i] = (size_t)fmax(start, 0);
        for (size_t t = 0; t < taps; t++) {
            const double at = start + (double)t, weight = cubic((at - centre) / width, b);
            weights[(size_t)(at < 0      ? 0
                             : at > last ? last
                                         : at) -
                    filter.firsts[i]] += (float)weight;
            total += weight;
        }
        for (size_t t = 0; t < taps; t++)
            weights[t] /= (float)total;
    }
    return filter;
}

static void filter_down(const gsc_image *plane, axis_filter filter, size_t y,
                        float *restrict line) {
    memset(line, 0, plane->width * sizeof *line);
    for (size_t t = 0; t < filter.taps; t += LANES) {
        const float *w = filter.weights + y * filter.taps + t, *rows[LANES];
        for (size_t k = 0; k < LANES; k++)
            rows[k] =
                plane->pixels + gsc_min(filter.firsts[y] + t + k, plane->height - 1) * plane->width;
        for (size_t x = 0; x < plane->width; x++)
            line[x] +=
                w[0] * rows[0][x] + w[1] * rows[1][x] + w[2] * rows[2][x] + w[3] * rows[3][x];
    }
}

static void filter_along(const float *line, axis_filter filter, size_t count, float *row) {
    for (size_t x = 0; x < count; x++) {
        lanes sum = {0}, weights, pixels;
        for (size_t t = 0; t < filter.taps; t += LANES) {
            memcpy(&weights, filter.weights + x * filter.taps + t, sizeof weights);
            memcpy(&pixels, line + filter.firsts[x] + t, sizeof pixels);
            sum += weights * pixels;
        }
        row[x] = (sum[0] + sum[2]) + (sum[1] + sum[3]);
    }
    /* The filters overshoot at sharp edges, so clamp the levels to between 0 and 1. */
    for (size_t x = 0; x < count; x++) {
        const float level = row[x] > 0 ? row[x] : 0;
        row[x] = level < 1 ? level : 1;
    }
}

void gsc_resample(const gsc_image *source, const gsc_image *target, gsc_arena *arena) {
    const axis_filter down = design(source->height, target->height, arena);
    const axis_filter along = design(source->width, target->width, arena);
    float *line = gsc_arena_zeros(arena, source->width + along.taps, sizeof *line);
    for (size_t c = 0; c < gsc_image_planes(source) && !arena->failed; c++) {
        const gsc_image from = gsc_image_plane(source, c), to = gsc_image_plane(target, c);
        for (size_t y = 0; y < to.height; y++) {
            filter_down(&from, down, y, line);
            filter_along(line, along, to.width, to.pixels + y * to.width);
        }
    }
}
