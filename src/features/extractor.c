#include "features/extractor.h"

#include <math.h>
#include <string.h>

#include "core/matrix.h"
#include "features/descriptor.h"
#include "features/image.h"
#include "kernels/cpu.h"

static const gsc_descriptor *const types[] = {
    [GSC_DESCRIPTOR_GABOR] = &gsc_gabor_descriptor,
    [GSC_DESCRIPTOR_SIFT] = &gsc_sift_descriptor,
    [GSC_DESCRIPTOR_PATCHES] = &gsc_patches_descriptor,
};

/* Coates and Ng's 10, for levels from 0 to 255. It keeps the noise of a flat patch small. */
static const double CONTRAST_FLOOR = 10.0 / (255 * 255);

/* On photographs, the variance of a value of Gabor or SIFT after contrast normalisation. */
static const double CONTRAST_VARIANCE = 0.75;

const char *gsc_descriptor_name(size_t type) {
    return type < sizeof types / sizeof(const gsc_descriptor *) ? types[type]->name : NULL;
}

static bool appends_colour(const gsc_descriptor_options *options) {
    return options->colour && types[options->type]->variance;
}

size_t gsc_descriptor_size(const gsc_descriptor_options *options) {
    return types[options->type]->size(options) + (appends_colour(options) ? GSC_COLOUR_SIZE : 0) +
           (options->position > 0 ? GSC_POSITION_SIZE : 0);
}

static size_t points_along(const gsc_descriptor_options *options, size_t pixels) {
    const size_t margins = 2 * options->margin;
    return pixels > margins ? (pixels - margins - 1) / options->step + 1 : 0;
}

/* The image at one scale. */
typedef struct {
    gsc_image image; /* only its size is set */
    gsc_grid grid;
    size_t count; /* the number of grid points */
} level;

static level level_of(const gsc_descriptor_options *options, size_t scale, size_t width,
                      size_t height) {
    if (!width || !height)
        return (level){0};
    const double side = options->scales.factors[scale] * (double)gsc_max(width, height);
    const gsc_image shape = gsc_image_shape(width, height, (size_t)round(side));
    const gsc_grid grid = {points_along(options, shape.width), points_along(options, shape.height),
                           options->margin, options->step};
    return (level){shape, grid, grid.columns * grid.rows};
}

size_t gsc_descriptor_count(const gsc_descriptor_options *options, size_t width, size_t height) {
    size_t count = 0;
    for (size_t s = 0; s < options->scales.count; s++)
        count += level_of(options, s, width, height).count;
    return count;
}

/* This function and the next set `arena->failed` if memory runs out. */
static gsc_image in_shape(const gsc_image *image, gsc_image shape, gsc_arena *arena) {
    if (shape.width == image->width && shape.height == image->height)
        return *image;
    shape.colour = image->colour;
    shape.pixels =
        gsc_arena_take(arena, gsc_image_planes(image) * shape.width * shape.height, sizeof(float));
    gsc_resample(image, &shape, arena);
    return shape;
}

static gsc_image in_grey(gsc_image image, gsc_arena *arena) {
    if (!image.colour)
        return image;
    float *grey = gsc_arena_take(arena, image.width * image.height, sizeof *grey);
    if (!arena->failed)
        gsc_image_grey(&image, grey);
    return (gsc_image){grey, image.width, image.height, false};
}

static void normalise_contrast(float *values, size_t count) {
    double sum = 0;
#pragma omp simd reduction(+ : sum)
    for (size_t k = 0; k < count; k++)
        sum += values[k];
    const float mean = (float)(sum / (double)count);
    for (size_t k = 0; k < count; k++)
        values[k] -= mean;
    const double variance = gsc_dot(values, values, count) / (double)count;
    const float scale = (float)(1 / sqrt(variance + CONTRAST_FLOOR));
    for (size_t k = 0; k < count; k++)
        values[k] *= scale;
}

/* At weight 1, colour gets a third of the type's own variance, which is a quarter of the total. */
static double colour_variance(const gsc_descriptor_options *options) {
    const gsc_descriptor *type = types[options->type];
    const double own = options->contrast ? CONTRAST_VARIANCE * (double)type->size(options)
                                         : type->variance(options);
    return options->colour_weight * options->colour_weight * own / 3;
}

/* Writes the descriptors of one scale, except for their position values. */
static gsc_status describe_level(const gsc_descriptor_options *options, const gsc_image *original,
                                 level at, gsc_matrix values, gsc_arena *arena, gsc_error *error) {
    if (at.image.width * at.image.height > GSC_IMAGE_PIXEL_LIMIT)
        return GSC_FAIL(error, GSC_INVALID,
                        "one of the scales makes the image %zu x %zu: the limit is %d pixels",
                        at.image.width, at.image.height, GSC_IMAGE_PIXEL_LIMIT);
    const gsc_descriptor *type = types[options->type];
    gsc_arena_reset(arena);
    const gsc_image image = in_shape(original, at.image, arena);
    const gsc_image seen = options->colour && !type->variance ? image : in_grey(image, arena);
    if (arena->failed)
        return gsc_no_memory(error);

    /* The type writes its rows without gaps. They are then spread out, last row first. */
    const gsc_matrix own = {values.data, values.rows, type->size(options)};
    GSC_CHECK(type->describe(options, &seen, at.grid, own, arena, error));
    for (size_t i = own.rows; i--;) {
        if (options->contrast)
            normalise_contrast(gsc_matrix_row(own, i), own.cols);
        if (own.cols < values.cols)
            memmove(gsc_matrix_row(values, i), gsc_matrix_row(own, i), own.cols * sizeof(float));
    }
    if (appends_colour(options))
        gsc_colour_describe(&image, at.grid, colour_variance(options), values, own.cols, arena);
    return arena->failed ? gsc_no_memory(error) : GSC_OK;
}

/* The position of a pixel's centre after a side of `from` pixels is scaled to `to` pixels. */
static float carry(size_t pixel, size_t from, size_t to) {
    return (float)(((double)pixel + 0.5) * ((double)to / (double)from) - 0.5);
}

static void list_positions(const gsc_image *original, level at, gsc_position *positions) {
    const gsc_grid grid = at.grid;
    for (size_t row = 0; row < grid.rows; row++)
        for (size_t column = 0; column < grid.columns; column++)
            *positions++ = (gsc_position){
                carry(grid.margin + column * grid.step, at.image.width, original->width),
                carry(grid.margin + row * grid.step, at.image.height, original->height)};
}

static void append_positions(const gsc_descriptors *descriptors, float weight) {
    const gsc_matrix values = descriptors->values;
    for (size_t i = 0; i < values.rows; i++) {
        const gsc_position position = descriptors->positions[i];
        float *last = gsc_matrix_row(values, i + 1) - GSC_POSITION_SIZE;
        last[0] = weight * ((position.x + 0.5f) / (float)descriptors->width - 0.5f);
        last[1] = weight * ((position.y + 0.5f) / (float)descriptors->height - 0.5f);
    }
}

gsc_status gsc_extractor_run(gsc_extractor *extractor, const gsc_descriptor_options *given,
                             const gsc_image *image, gsc_descriptors *descriptors,
                             gsc_error *error) {
    gsc_descriptor_options resolved = *given, *options = &resolved;
    GSC_CHECK(gsc_kernel_resolve(&resolved.kernel, error));
    const size_t count = gsc_descriptor_count(options, image->width, image->height);
    const size_t size = gsc_descriptor_size(options);
    gsc_arena *arena = &extractor->results;

    *descriptors = (gsc_descriptors){.values.cols = size};
    gsc_arena_reset(arena);
    const gsc_matrix values = {gsc_arena_take(arena, count, size * sizeof(float)), count, size};
    gsc_position *positions = gsc_arena_take(arena, count, sizeof *positions);
    float *factors = gsc_arena_take(arena, count, sizeof *factors);
    if (arena->failed)
        return gsc_no_memory(error);

    for (size_t s = 0, first = 0; s < options->scales.count; s++) {
        const level at = level_of(options, s, image->width, image->height);
        const gsc_matrix rows = {gsc_matrix_row(values, first), at.count, size};
        if (at.count)
            GSC_CHECK(describe_level(options, image, at, rows, &extractor->scratch, error));
        list_positions(image, at, positions + first);
        for (size_t i = 0; i < at.count; i++)
            factors[first++] = (float)options->scales.factors[s];
    }
    *descriptors =
        (gsc_descriptors){values, positions, image->width, image->height, factors, .blank = false};
    if (options->position > 0)
        append_positions(descriptors, (float)options->position);
    return GSC_OK;
}

void gsc_extractor_free(gsc_extractor *extractor) {
    gsc_arena_free(&extractor->results);
    gsc_arena_free(&extractor->scratch);
}
