/* Dense SIFT from VLFeat, with the flat window and the settings of its PHOW descriptor: the image
 * is smoothed first, and a descriptor of too little contrast is zero. */
#include <limits.h>
#include <math.h>
#include <pthread.h>
#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <vl/dsift.h>
#include <vl/imopv.h>

#include "core/matrix.h"
#include "features/descriptor.h"

enum { SIZE = 128 };

static const double SIGMA_PER_BIN = 1.0 / 6, WINDOW_BINS = 1.5;

/* Below this, VLFeat would scale rounding noise up to length 1. */
static const double LEAST_CONTRAST = 0.005;

static size_t size(const gsc_descriptor_options *options) {
    (void)options;
    return SIZE;
}

/* VLFeat does not check its allocations. While it describes an image, they come from the thread's
 * arena, and one that fails jumps back out of it. */
static _Thread_local struct {
    gsc_arena *arena;
    jmp_buf escape;
} vlfeat;

static void *take(size_t count, size_t size) {
    if (!vlfeat.arena)
        return calloc(count, size);
    void *memory = gsc_arena_zeros(vlfeat.arena, count, size);
    if (!memory)
        longjmp(vlfeat.escape, 1);
    return memory;
}

static void *take_bytes(size_t size) {
    return vlfeat.arena ? take(size, 1) : malloc(size);
}

static void give_back(void *memory) {
    if (!vlfeat.arena)
        free(memory);
}

static void redirect_allocations(void) {
    vl_set_alloc_func(take_bytes, realloc, take, give_back);
}

/* The centres of the outer cells stay `inset` pixels inside the window. */
static void run_dsift(const gsc_image *window, int step, int bin, int inset, gsc_matrix values) {
    const int width = (int)window->width, height = (int)window->height;
    VlDsiftFilter *filter = vl_dsift_new_basic(width, height, step, bin);
    vl_dsift_set_bounds(filter, inset, inset, width - 1 - inset, height - 1 - inset);
    vl_dsift_set_flat_window(filter, VL_TRUE);
    vl_dsift_set_window_size(filter, WINDOW_BINS);
    vl_dsift_process(filter, window->pixels);

    memcpy(values.data, vl_dsift_get_descriptors(filter), values.rows * SIZE * sizeof(float));
    for (size_t i = 0; i < values.rows; i++)
        if (vl_dsift_get_keypoints(filter)[i].norm < LEAST_CONTRAST)
            memset(gsc_matrix_row(values, i), 0, SIZE * sizeof(float));
    vl_dsift_delete(filter);
}

/* Smooths the window and describes it. Returns false if memory runs out. */
static bool run_vlfeat(const float *window, const gsc_image *smooth, size_t step, size_t bin,
                       gsc_matrix values, gsc_arena *arena) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, redirect_allocations);
    vlfeat.arena = arena;
    if (!setjmp(vlfeat.escape)) {
        const double sigma = SIGMA_PER_BIN * (double)bin;
        vl_imsmooth_f(smooth->pixels, smooth->width, window, smooth->width, smooth->height,
                      smooth->width, sigma, sigma);
        run_dsift(smooth, (int)step, (int)bin, (int)(3 * bin / 2), values);
    }
    vlfeat.arena = NULL;
    return !arena->failed;
}

/* RootSIFT (Arandjelovic and Zisserman) scales the histogram to sum 1 and takes square roots. */
static void take_roots(float *histogram) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t k = 0; k < SIZE; k++)
        sum += histogram[k];
    const float scale = sum > 0 ? 1 / sum : 0;
    /* VLFeat's running sums can leave an empty bin just below 0. */
    for (size_t k = 0; k < SIZE; k++)
        histogram[k] = sqrtf(histogram[k] > 0 ? histogram[k] * scale : 0);
}

static gsc_status describe(const gsc_descriptor_options *options, const gsc_image *image,
                           gsc_grid grid, gsc_matrix values, gsc_arena *arena, gsc_error *error) {
    /* A cell reads one bin beyond its centre, and the smoothing reads half a bin more. */
    const size_t bin = options->sift.bin, inset = 3 * bin / 2, reach = 3 * bin / 2 + inset;
    const size_t width = (grid.columns - 1) * grid.step + 2 * reach + 1;
    const size_t height = (grid.rows - 1) * grid.step + 2 * reach + 1;
    if (width * height > INT_MAX || values.rows > INT_MAX / SIZE)
        return GSC_FAIL(error, GSC_INVALID, "%zu x %zu pixels are too many for SIFT at step %zu",
                        image->width, image->height, grid.step);

    float *window = gsc_arena_take(arena, width * height, sizeof(float));
    const gsc_image smooth = {gsc_arena_take(arena, width * height, sizeof(float)), width, height,
                              false};
    if (arena->failed)
        return gsc_no_memory(error);

    const ptrdiff_t corner = (ptrdiff_t)grid.margin - (ptrdiff_t)reach;
    for (size_t y = 0; y < height; y++)
        gsc_image_mirrored_row(image, corner, corner + (ptrdiff_t)y, width, window + y * width);
    if (!run_vlfeat(window, &smooth, grid.step, bin, values, arena))
        return gsc_no_memory(error);
    for (size_t i = 0; options->sift.root && i < values.rows; i++)
        take_roots(gsc_matrix_row(values, i));
    return GSC_OK;
}

static double variance(const gsc_descriptor_options *options) {
    return options->sift.root ? 0.37 : 0.53;
}

const gsc_descriptor gsc_sift_descriptor = {"sift", size, describe, variance};
