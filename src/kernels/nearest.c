/* The loops around the nearest-centre kernels, and the portable kernel. */
#include "kernels/nearest.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "core/blas.h"
#include "core/matrix.h"
#include "kernels/nearest_block.h"
#include "kernels/pursuit.h"

/* BLAS needs the rows side by side, so they are gathered a stretch of columns at a time. */
static void nearest_portable(gsc_nearest_block *block, const float *panel, size_t cols,
                             uint32_t first) {
    enum { STRETCH = 128 };
    float gathered[GSC_NEAREST_ROWS][STRETCH], scores[GSC_NEAREST_ROWS][GSC_PANEL_CENTRES];
    for (size_t i = 0; i < block->count; i++)
        memcpy(scores[i], panel, sizeof scores[i]);
    for (size_t d = 0; d < cols; d += STRETCH) {
        const size_t width = gsc_min(STRETCH, cols - d);
        for (size_t i = 0; i < block->count; i++)
            memcpy(gathered[i], block->rows[i] + d, width * sizeof(float));
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)block->count, GSC_PANEL_CENTRES,
                    (int)width, -1, gathered[0], STRETCH, panel + (d + 1) * GSC_PANEL_CENTRES,
                    GSC_PANEL_CENTRES, 1, scores[0], GSC_PANEL_CENTRES);
    }
    for (size_t i = 0; i < block->count; i++)
        for (size_t j = 0; j < GSC_PANEL_CENTRES; j++) {
            gsc_lanes *lanes = &block->lanes[i];
            const float score = scores[i][j], held = lanes->lowest[j];
            lanes->second[j] = gsc_lower(held > score ? held : score, lanes->second[j]);
            lanes->first[j] = score < held ? first : lanes->first[j];
            lanes->lowest[j] = gsc_lower(score, held);
        }
}

static void distances_portable(const float *x, const float *const *centres, size_t cols,
                               float *distances) {
    for (size_t j = 0; j < GSC_SHORTLIST; j++)
        distances[j] = gsc_rough_distance(x, centres[j], cols);
}

static const struct {
    gsc_nearest_kernel *run;
    gsc_distance_kernel *measure;
    size_t span;
} kernels[] = {
    [GSC_KERNEL_PORTABLE] = {nearest_portable, distances_portable, 1},
#ifdef __x86_64__
    [GSC_KERNEL_AVX2] = {gsc_nearest_avx2, gsc_distances_avx2, GSC_SPAN_AVX2},
    [GSC_KERNEL_AVX512] = {gsc_nearest_avx512, gsc_distances_avx512, GSC_SPAN_AVX512},
#endif
};

static size_t panel_count(size_t centres) {
    return centres < 2 ? 0 : (centres - 2) / GSC_PANEL_CENTRES + 1;
}

/* Enough for the widest span. */
static size_t panel_size(size_t cols) {
    return GSC_PANEL_CENTRES * (GSC_SPAN_AVX512 + gsc_round_up(cols, GSC_SPAN_AVX512));
}

size_t gsc_panels_size(size_t centres, size_t cols) {
    return panel_count(centres) * panel_size(cols);
}

/* Copies of a centre would tie for every descriptor near them, so the panels leave them out. `seen`
 * holds the last centre for each hash of a length. A copy that it misses only costs time. */
static bool is_copy(gsc_view centres, uint32_t j, double length, uint32_t *seen, size_t slots) {
    uint64_t bits = 0;
    memcpy(&bits, &length, sizeof bits);
    uint32_t *last = &seen[(bits * 0x9e3779b97f4a7c15U >> 32) % slots];
    const float *earlier = gsc_view_row(centres, *last);
    *last = j;
    return memcmp(gsc_view_row(centres, j), earlier, centres.cols * sizeof(float)) == 0;
}

gsc_panels gsc_panels_pack(gsc_kernel kernel, gsc_view centres, float *memory) {
    const size_t count = panel_count(centres.rows), n = centres.cols, span = kernels[kernel].span;
    const float *origin = centres.data;
    gsc_panels panels = {kernel, memory, count, .centres = centres};
    const gsc_pursuit_kernels *loops = GSC_VARIANT(gsc_pursuit, kernel);
    loops->lengths(gsc_view_rows(centres, 0, 1), &panels.origin);
    panels.finite = isfinite(panels.origin);
    uint32_t seen[1 << 14];
    const size_t slots = gsc_min(8 * centres.rows, sizeof seen / sizeof *seen);
    memset(seen, 0, slots * sizeof *seen);
    memset(memory, 0, count * panel_size(n) * sizeof *memory);
    for (uint32_t j = 0; j < count * GSC_PANEL_CENTRES; j++) {
        float *place =
            memory + j / GSC_PANEL_CENTRES * panel_size(n) + j % GSC_PANEL_CENTRES * span;
        *place = INFINITY;
        if (j + 1 >= centres.rows)
            continue;
        const float *centre = gsc_view_row(centres, j + 1);
        double length;
        loops->lengths((gsc_view){centre, 1, n}, &length);
        panels.finite &= isfinite(length) != 0;
        const double offset = (length - panels.origin) * (length + panels.origin) / 2;
        if (is_copy(centres, j + 1, length, seen, slots))
            continue;
        *place = (float)offset;
        size_t d = 0;
        for (; span == GSC_SPAN_AVX512 && d + span <= n; d += span) /* the same, but vectorised */
#pragma omp simd
            for (size_t k = 0; k < GSC_SPAN_AVX512; k++)
                place[(d + span) * GSC_PANEL_CENTRES + k] = centre[d + k] - origin[d + k];
        for (; d < n; d++)
            place[((d & -span) + span) * GSC_PANEL_CENTRES + (d & (span - 1))] =
                centre[d] - origin[d];
        panels.offset = fmax(panels.offset, fabs(offset));
        panels.reach = fmax(panels.reach, gsc_rough_distance(centre, origin, n));
    }
    panels.reach = sqrt(1.01 * panels.reach + (double)n * FLT_MIN);
    return panels;
}

/* A bound on what rounding adds to the difference of two scores of a descriptor with at most that
 * squared length. The sizes of a score's terms add up to at most `terms`, and each of its n
 * additions loses half an epsilon of that. The offsets and the distances in double precision are
 * rounded too. The FLT_MINs cover underflow. */
static double rounding_bound(const gsc_panels *panels, float squares) {
    const double n = (double)panels->centres.cols;
    const double length = sqrt(squares + n * FLT_MIN);
    const double terms = panels->offset + panels->reach * length;
    const double size = length + panels->origin + panels->reach;
    return terms < FLT_MAX / 4
               ? (n + 8) * (FLT_EPSILON * terms + 2 * DBL_EPSILON * size * size + FLT_MIN)
               : INFINITY;
}

/* A centre whose rough distance is above this is farther than the one that has `rough`. */
static float rough_limit(float rough, size_t cols) {
    return rough + (float)(2 * cols + 8) * (FLT_EPSILON * rough + FLT_MIN);
}

uint32_t gsc_nearest_among(gsc_kernel kernel, gsc_selection centres, const float *x) {
    const size_t n = centres.matrix.cols;
    const float *rows[GSC_SHORTLIST];
    for (size_t j = 0; j < GSC_SHORTLIST; j++)
        rows[j] = j < centres.count ? gsc_selection_row(centres, j) : x;
    float rough[GSC_SHORTLIST], lowest = INFINITY;
    kernels[kernel].measure(x, rows, n, rough);
    for (size_t j = 0; j < centres.count; j++)
        lowest = gsc_lower(rough[j], lowest);
    const float limit = rough_limit(lowest, n);
    uint32_t close = 0, nearest = UINT32_MAX;
    for (size_t j = 0; j < centres.count; j++)
        close |= (uint32_t)(rough[j] <= limit) << j;
    if (!(close & (close - 1)))
        return centres.rows[__builtin_ctz(close)];
    for (double least = INFINITY; close; close &= close - 1) {
        const int j = __builtin_ctz(close);
        const double distance = gsc_squared_distance(x, rows[j], n);
        if (distance < least || (distance == least && centres.rows[j] < nearest)) {
            nearest = centres.rows[j];
            least = distance;
        }
    }
    return nearest;
}

/* Whether a centre is within `limit`, other than the first and its later copies. */
static bool has_rival(gsc_selection centres, const float *rough, float limit) {
    for (size_t j = 1; j < centres.count; j++)
        if (rough[j] <= limit &&
            (centres.rows[j] < centres.rows[0] ||
             memcmp(gsc_selection_row(centres, j), gsc_selection_row(centres, 0),
                    centres.matrix.cols * sizeof(float)) != 0))
            return true;
    return false;
}

bool gsc_nearest_from(gsc_kernel kernel, gsc_view centres, uint32_t first, uint32_t step,
                      gsc_selection descriptors, uint32_t *labels) {
    const size_t n = centres.cols;
    for (size_t i = 0; i < descriptors.count; i++)
        labels[i] = first;
    /* A turn takes one centre from each of twelve stretches, so that each is read in order. */
    const size_t stretch = step * ((centres.rows - first - 1) / step / GSC_PANEL_CENTRES + 1);
    bool checked = false;
    for (size_t start = first; start < first + stretch; start += step) {
        uint32_t numbers[GSC_SHORTLIST]; /* a descriptor's nearest so far, and the turn's */
        const float *rows[GSC_SHORTLIST];
        size_t count = 1;
        for (size_t j = 1, next = start; j < GSC_SHORTLIST; j++, next += stretch) {
            count += next < centres.rows;
            numbers[j] = (uint32_t)(next < centres.rows ? next : first);
            rows[j] = centres.data + numbers[j] * n;
        }
        for (size_t i = 0; i < descriptors.count; i++) {
            const float *x = gsc_selection_row(descriptors, i);
            float rough[GSC_SHORTLIST];
            numbers[0] = labels[i];
            rows[0] = centres.data + labels[i] * n;
            kernels[kernel].measure(x, rows, n, rough);
            const float limit = rough_limit(rough[0], n);
            int close = 0, wild = 0;
#pragma omp simd reduction(| : close, wild)
            for (size_t j = 1; j < GSC_SHORTLIST; j++) {
                close |= rough[j] <= limit;
                wild |= !(rough[j] <= FLT_MAX);
            }
            if (wild && !checked && !(checked = gsc_view_is_finite(centres)))
                return false;
            if (close && has_rival((gsc_selection){centres, numbers, count}, rough, limit))
                labels[i] = gsc_nearest_among(kernel, (gsc_selection){centres, numbers, count}, x);
        }
    }
    return true;
}

/* Finds the nearest centre, and returns whether it leads all the others by more than `bound`. */
static inline bool has_clear_lead(const gsc_lanes *lanes, float bound, uint32_t *label) {
    const float *all = lanes->lowest;
    float four[4];
    for (size_t j = 0; j < 4; j++)
        four[j] = gsc_lower(gsc_lower(all[j], all[j + 4]), all[j + 8]);
    const float lowest = gsc_lower(gsc_lower(four[0], four[2]), gsc_lower(four[1], four[3]));
    const float limit = lowest + bound;
    uint32_t tally = 0; /* 16 for each lane within the limit, and its number */
#pragma omp simd reduction(+ : tally)
    for (uint32_t j = 0; j < GSC_PANEL_CENTRES; j++)
        tally += (16 + j) & -(uint32_t)(all[j] <= limit);
    const uint32_t lane = tally % 16;
    *label = (lanes->first[lane] + lane) & -(uint32_t)(limit < 0);
    return (lowest > bound) + (limit < 0) * (tally < 32) * (lanes->second[lane] > limit);
}

/* Lists centre 0, and the nearest centre of each lane. If `only_close`, it leaves out the lanes
 * that cannot hold the nearest of all. Counts the lanes that it has to measure again in `scans`. */
static gsc_selection list_lanes(const gsc_panels *panels, const gsc_lanes *lanes, gsc_selection x,
                                double bound, bool only_close, uint32_t *list, size_t *scans) {
    float lowest = only_close ? 0 : INFINITY;
    for (size_t j = 0; only_close && j < GSC_PANEL_CENTRES; j++)
        lowest = gsc_lower(lanes->lowest[j], lowest);
    gsc_selection listed = {panels->centres, list, 1};
    list[0] = 0;
    for (uint32_t j = 0; j < GSC_PANEL_CENTRES && j + 1 < listed.matrix.rows; j++) {
        if (lanes->lowest[j] > lowest + bound)
            continue;
        const bool clear = lanes->second[j] > lanes->lowest[j] + bound;
        *scans += !clear;
        list[listed.count++] = lanes->first[j] + j;
        if (!clear)
            gsc_nearest_from(panels->kernel, listed.matrix, j + 1, GSC_PANEL_CENTRES, x,
                             &list[listed.count - 1]);
    }
    return listed;
}

/* Starts at the descriptor `first`. Returns the greatest of the block's squared lengths. */
static float score_block(const gsc_panels *centres, gsc_selection descriptors, size_t first,
                         gsc_nearest_block *block, float *squares) {
    const size_t cols = centres->centres.cols;
    block->count = gsc_min(GSC_NEAREST_ROWS, descriptors.count - first);
    const size_t tiled = gsc_round_up(block->count, GSC_NEAREST_TILE);
    for (size_t i = 0; i < tiled + GSC_NEAREST_AHEAD; i++)
        block->rows[i] = gsc_selection_row(descriptors, gsc_min(first + i, descriptors.count - 1));
    for (size_t i = 0; i < tiled; i++)
        for (size_t j = 0; j < GSC_LINE_FLOATS; j++) {
            block->lanes[i].lowest[j] = block->lanes[i].second[j] = INFINITY;
            block->lanes[i].first[j] = 0;
        }
    for (size_t p = 0; p < centres->count; p++)
        kernels[centres->kernel].run(block, centres->values + p * panel_size(cols), cols,
                                     (uint32_t)(1 + p * GSC_PANEL_CENTRES));
    float most = 0;
    for (size_t i = 0; i < block->count; i++) {
        squares[i] = cblas_sdot((int)cols, block->rows[i], 1, block->rows[i], 1);
        most = most > squares[i] ? most : squares[i];
    }
    return most;
}

/* A blank descriptor may tie with every centre, and blank ones are many and all alike. So the one
 * that took the most scans answers for its copies. */
void gsc_nearest(gsc_panels centres, gsc_selection descriptors, uint32_t *labels,
                 gsc_shortlist *shortlists) {
    const size_t row_size = centres.centres.cols * sizeof(float);
    gsc_nearest_block block;
    float squares[GSC_NEAREST_ROWS], block_bound = 0;
    for (size_t i = 0, hardest = 0, most_scans = 0; i < descriptors.count; i++) {
        const size_t row = i % GSC_NEAREST_ROWS;
        if (row == 0)
            block_bound = (float)rounding_bound(
                &centres, score_block(&centres, descriptors, i, &block, squares));
        const gsc_lanes *lanes = &block.lanes[row];
        const bool clear = has_clear_lead(lanes, block_bound, &labels[i]);
        if (clear && !shortlists)
            continue;
        const float *x = block.rows[row];
        if (most_scans && memcmp(x, gsc_selection_row(descriptors, hardest), row_size) == 0) {
            labels[i] = labels[hardest];
            if (shortlists)
                shortlists[i] = shortlists[hardest];
            continue;
        }
        uint32_t close[GSC_SHORTLIST];
        size_t scans = 0;
        const gsc_selection listed =
            list_lanes(&centres, lanes, gsc_selection_part(descriptors, i, 1),
                       rounding_bound(&centres, squares[row]), !shortlists,
                       shortlists ? shortlists[i].centres : close, &scans);
        if (!clear)
            labels[i] = gsc_nearest_among(centres.kernel, listed, x);
        if (scans && scans >= most_scans) {
            hardest = i;
            most_scans = scans;
        }
    }
}

void gsc_sort_by_label(const uint32_t *rows, const uint32_t *labels, size_t count,
                       size_t label_count, uint32_t *sorted, size_t *starts) {
    memset(starts, 0, (label_count + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++)
        starts[labels[i]]++;
    for (size_t j = 1; j <= label_count; j++)
        starts[j] += starts[j - 1];
    for (size_t i = count; i-- > 0;)
        sorted[--starts[labels[i]]] = rows[i];
}
