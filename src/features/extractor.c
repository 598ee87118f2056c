#include "features/extractor.h"

#include <stdlib.h>

#include "core/error.h"
#include "features/descriptor.h"
#include "kernels/cpu.h"

const char *const gsc_descriptor_names[] = {"gabor", "sift", NULL};

static const gsc_descriptor *const types[] = {
    [GSC_DESCRIPTOR_GABOR] = &gsc_gabor_descriptor,
    [GSC_DESCRIPTOR_SIFT] = &gsc_sift_descriptor,
};

struct gsc_extractor {
    gsc_descriptor_options options; /* with the kernel resolved */
    gsc_arena arena;
};

gsc_descriptor_options gsc_descriptor_defaults(void) {
    return (gsc_descriptor_options){
        .type = GSC_DESCRIPTOR_GABOR,
        .step = 7,
        .margin = 13,
        .gabor = {.scales = 3,
                  .wavelengths = {4, 8, 16},
                  .blurs = {2, 3.5, 6},
                  .radii = {4, 8, 14}},
        .sift = {.bin = 8},
    };
}

gsc_status gsc_descriptor_check_range(const char *name, double value, double low, double high,
                                      gsc_error *error) {
    if (value >= low && value <= high)
        return GSC_OK;
    return GSC_FAIL(error, GSC_INVALID, "the descriptor's %s must be from %g to %g, not %g", name,
                    low, high, value);
}

gsc_status gsc_descriptor_check(const gsc_descriptor_options *options, gsc_error *error) {
    gsc_kernel kernel = options->kernel;
    if ((size_t)options->type >= sizeof types / sizeof(const gsc_descriptor *))
        return GSC_FAIL(error, GSC_INVALID, "there is no descriptor type %d", (int)options->type);
    if (gsc_descriptor_check_range("step", (double)options->step, 1, 1024, error) ||
        gsc_descriptor_check_range("margin", (double)options->margin, 0, 1024, error) ||
        gsc_kernel_resolve(&kernel, error))
        return GSC_INVALID;
    return types[options->type]->check(options, error);
}

size_t gsc_descriptor_size(const gsc_descriptor_options *options) {
    return types[options->type]->size(options);
}

static size_t points_along(const gsc_descriptor_options *options, size_t pixels) {
    const size_t margins = 2 * options->margin;
    return pixels > margins ? (pixels - margins - 1) / options->step + 1 : 0;
}

size_t gsc_descriptor_count(const gsc_descriptor_options *options, size_t width, size_t height) {
    return points_along(options, width) * points_along(options, height);
}

gsc_status gsc_extractor_new(gsc_extractor **extractor, const gsc_descriptor_options *options,
                             gsc_error *error) {
    *extractor = NULL;
    const gsc_status status = gsc_descriptor_check(options, error);
    if (status != GSC_OK)
        return status;
    *extractor = malloc(sizeof **extractor);
    if (!*extractor)
        return gsc_no_memory(error);
    **extractor = (gsc_extractor){.options = *options};
    return gsc_kernel_resolve(&(*extractor)->options.kernel, error);
}

static void list_positions(gsc_grid grid, gsc_position *positions) {
    for (size_t row = 0; row < grid.rows; row++)
        for (size_t column = 0; column < grid.columns; column++)
            *positions++ = (gsc_position){(float)(grid.margin + column * grid.step),
                                          (float)(grid.margin + row * grid.step)};
}

gsc_status gsc_extractor_run(gsc_extractor *extractor, const gsc_image *image,
                             gsc_descriptors *descriptors, gsc_error *error) {
    const gsc_descriptor_options *options = &extractor->options;
    const gsc_grid grid = {points_along(options, image->width),
                           points_along(options, image->height), options->margin, options->step};
    const size_t count = grid.columns * grid.rows, size = gsc_descriptor_size(options);
    gsc_arena *arena = &extractor->arena;

    *descriptors = (gsc_descriptors){.values.cols = size};
    gsc_arena_reset(arena);
    const gsc_matrix values = {gsc_arena_take(arena, count, size * sizeof(float)), count, size};
    gsc_position *positions = gsc_arena_take(arena, count, sizeof *positions);
    if (arena->failed)
        return gsc_no_memory(error);

    list_positions(grid, positions);
    const gsc_status status =
        count ? types[options->type]->describe(options, image, grid, values, arena, error) : GSC_OK;
    if (status == GSC_OK)
        *descriptors = (gsc_descriptors){values, positions, image->width, image->height};
    return status;
}

void gsc_extractor_free(gsc_extractor *extractor) {
    if (extractor)
        gsc_arena_free(&extractor->arena);
    free(extractor);
}
