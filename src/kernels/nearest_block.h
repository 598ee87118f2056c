/* What each instruction set supplies to gsc_nearest.
 *
 * The centres after the first are packed in panels of twelve, which covers a tree's node up to
 * branching 13. A panel is a run of steps, and a step holds `span` adjacent values for each centre
 * in turn. The first step holds the offsets, each followed by zeros, and the others the directions,
 * padded with zeros. A spare centre has an infinite offset.
 *
 * The span is a quarter of a register, so a step fills three registers, and each load from a
 * descriptor feeds three multiply-adds.
 *
 * A lane is the centres that have one place in their panels. A kernel keeps each lane's two lowest
 * scores, which takes no branch and no comparison across a register. */
#pragma once

#include "kernels/nearest.h"

enum {
    GSC_PANEL_CENTRES = GSC_SHORTLIST - 1,
    GSC_SPAN_AVX2 = 2,
    GSC_SPAN_AVX512 = 4,
    GSC_NEAREST_TILE = 8,   /* rows: a multiple of every kernel's tile */
    GSC_NEAREST_ROWS = 48,  /* in a block: a multiple of that */
    GSC_NEAREST_AHEAD = 16, /* how many rows ahead a kernel prefetches */
    GSC_LINE_FLOATS = 16,   /* in a cache line */
};

/* One row's scores so far. Each array is padded to a register. */
typedef struct {
    _Alignas(64) float lowest[GSC_LINE_FLOATS];
    float second[GSC_LINE_FLOATS];
    uint32_t first[GSC_LINE_FLOATS]; /* the first centre of the panel that gave the lowest */
} gsc_lanes;

typedef struct {
    gsc_lanes lanes[GSC_NEAREST_ROWS];
    const float *rows[GSC_NEAREST_ROWS + GSC_NEAREST_AHEAD]; /* descriptors, to a tile and more */
    size_t count;                                            /* those that need a label */
} gsc_nearest_block;

/* Enters each row's scores for the centres of one panel, numbered from `first`. */
typedef void gsc_nearest_kernel(gsc_nearest_block *block, const float *panel, size_t cols,
                                uint32_t first);

/* Writes x's squared distances from GSC_SHORTLIST centres, in single precision. */
typedef void gsc_distance_kernel(const float *x, const float *const *centres, size_t cols,
                                 float *distances);

gsc_nearest_kernel gsc_nearest_avx2, gsc_nearest_avx512;
gsc_distance_kernel gsc_distances_avx2, gsc_distances_avx512;

/* The rows are scattered over a large matrix, so the processor cannot guess which come next. */
static inline void gsc_nearest_prefetch(const float *const *rows, size_t count, size_t col) {
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(rows[GSC_NEAREST_AHEAD + i] + col);
}
