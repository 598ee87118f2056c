/* The nearest centre of each descriptor.
 *
 * With the first centre as m, (|x - c|^2 - |x - m|^2) / 2 = (|c|^2 - |m|^2) / 2 - x.(c - m). So the
 * nearest centre has the lowest score `offset - x.direction`: 0 for the first, and one inner
 * product for each of the others.
 *
 * The kernels find the scores in single precision. The centres that rounding could have put first
 * are measured again in double precision. So the label depends on neither the kernel nor the size
 * of the values. */
#pragma once

#include <gsc/core.h>

enum { GSC_SHORTLIST = 13 };

/* Centre 0, and a descriptor's nearest in each of the groups that the others are dealt into. */
typedef struct {
    uint32_t centres[GSC_SHORTLIST];
} gsc_shortlist;

/* Centres laid out for one kernel. */
typedef struct {
    gsc_kernel kernel;
    const float *values;
    size_t count;         /* of panels */
    gsc_view centres;     /* borrowed */
    double origin, reach; /* |m|, and a bound on |c - m| */
    double offset;        /* the largest size of an offset */
    bool finite;          /* the centres are; if not, the panels must not be used */
} gsc_panels;

/* How many floats the panels of that many centres take. */
size_t gsc_panels_size(size_t centres, size_t cols);

/* Lays out one centre or more in `memory`, which is best aligned as by gsc_alloc. `kernel` is
 * resolved. The centres must outlive the panels. */
gsc_panels gsc_panels_pack(gsc_kernel kernel, gsc_view centres, float *memory);

/* Some rows of a matrix, which stay where they are. */
typedef struct {
    gsc_view matrix;
    const uint32_t *rows;
    size_t count;
} gsc_selection;

static inline const float *gsc_selection_row(gsc_selection selection, size_t i) {
    return selection.matrix.data + selection.rows[i] * selection.matrix.cols;
}

/* `count` of the selected rows from the `first` on. */
static inline gsc_selection gsc_selection_part(gsc_selection selection, size_t first,
                                               size_t count) {
    return (gsc_selection){selection.matrix, selection.rows + first, count};
}

/* Writes the number of each descriptor's nearest centre, the lowest of equals. `shortlists` is
 * optional, and needs GSC_SHORTLIST centres or more. */
void gsc_nearest(gsc_panels centres, gsc_selection descriptors, uint32_t *labels,
                 gsc_shortlist *shortlists);

/* The same number for one descriptor, without panels, among 1 to GSC_SHORTLIST selected centres. */
uint32_t gsc_nearest_among(gsc_kernel kernel, gsc_selection centres, const float *x);

/* Likewise for a few descriptors, in one pass over the centres `first`, `first + step` and so on.
 * Returns false if it meets a centre that is not finite. */
bool gsc_nearest_from(gsc_kernel kernel, gsc_view centres, uint32_t first, uint32_t step,
                      gsc_selection descriptors, uint32_t *labels);

/* Unlike fminf, this is one instruction. */
static inline float gsc_lower(float a, float b) {
    return a < b ? a : b;
}

/* |a - b|^2 in single precision. Its last bits depend on the caller's instruction set. */
static inline float gsc_rough_distance(const float *a, const float *b, size_t count) {
    enum { WAYS = 16 };
    float sums[WAYS] = {0}, rest[4] = {0};
    size_t i = 0;
    for (; i + WAYS <= count; i += WAYS)
#pragma omp simd
        for (size_t k = 0; k < WAYS; k++)
            sums[k] += (a[i + k] - b[i + k]) * (a[i + k] - b[i + k]);
    for (; i + 4 <= count; i += 4) {
#pragma omp simd
        for (size_t k = 0; k < 4; k++)
            rest[k] += (a[i + k] - b[i + k]) * (a[i + k] - b[i + k]);
    }
#pragma omp simd
    for (size_t k = 0; k < 4; k++)
        rest[k] += (sums[k] + sums[k + 4]) + (sums[k + 8] + sums[k + 12]);
    float sum = (rest[0] + rest[2]) + (rest[1] + rest[3]);
    for (; i < count; i++)
        sum += (a[i] - b[i]) * (a[i] - b[i]);
    return sum;
}

/* Copies `count` rows to `sorted` in order of their labels, keeping the order among equals. Label
 * j's rows are those from starts[j] up to starts[j + 1], of `label_count` + 1 starts. */
void gsc_sort_by_label(const uint32_t *rows, const uint32_t *labels, size_t count,
                       size_t label_count, uint32_t *sorted, size_t *starts);
