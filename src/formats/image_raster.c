#include "formats/image_raster.h"

#include <stdlib.h>
#include <string.h>

#include "core/memory.h"

void gsc_raster_clear(gsc_raster *raster) {
    free(raster->samples);
    *raster = (gsc_raster){0};
}

bool gsc_raster_allocate(gsc_raster *raster) {
    raster->samples = calloc(raster->width * raster->height, gsc_raster_pixel_size(raster));
    return raster->samples != NULL;
}

/* The stored image is mirrored first, and then its rows and columns are swapped. */
bool gsc_raster_turn_upright(gsc_raster *raster, int orientation) {
    static const struct {
        bool x, y;
    } mirrors[] = {[2] = {true, false}, [3] = {true, true}, [4] = {false, true},
                   [6] = {false, true}, [7] = {true, true}, [8] = {true, false}};
    if (orientation < 2 || orientation > 8)
        return true;
    const size_t columns = raster->width, rows = raster->height,
                 size = gsc_raster_pixel_size(raster);
    const bool swap = gsc_orientation_swaps(orientation);
    char *upright = gsc_alloc(columns * rows, size);
    if (!upright)
        return false;
    for (size_t row = 0; row < rows; row++)
        for (size_t column = 0; column < columns; column++) {
            const size_t x = mirrors[orientation].x ? columns - 1 - column : column;
            const size_t y = mirrors[orientation].y ? rows - 1 - row : row;
            memcpy(upright + (swap ? x * rows + y : y * columns + x) * size,
                   (const char *)raster->samples + (row * columns + column) * size, size);
        }
    free(raster->samples);
    raster->samples = upright;
    raster->width = swap ? rows : columns;
    raster->height = swap ? columns : rows;
    return true;
}

static inline unsigned sample_at(gsc_raster raster, size_t pixel, size_t channel) {
    const size_t at = raster.channels * pixel + channel;
    return raster.type == GSC_UINT16 ? ((const uint16_t *)raster.samples)[at]
                                     : ((const uint8_t *)raster.samples)[at];
}

static inline float full_scale(gsc_raster raster) {
    return raster.type == GSC_UINT16 ? UINT16_MAX : UINT8_MAX;
}

static inline float alpha_at(gsc_raster raster, size_t pixel) {
    return (float)sample_at(raster, pixel, raster.channels - 1) / full_scale(raster);
}

/* Luma has the integer weights that stb_image gives a PNG, so that the same pixels have the same
 * grey in every lossless format. */
static inline void fill_plane(gsc_raster raster, bool colour, size_t channel, float *plane) {
    const size_t count = raster.width * raster.height;
    const float scale = full_scale(raster);
    const unsigned flip = raster.inverted ? (unsigned)scale : 0;
    if (colour || raster.channels < GSC_RGB)
        for (size_t i = 0; i < count; i++)
            plane[i] =
                (float)(sample_at(raster, i, raster.channels < GSC_RGB ? 0 : channel) ^ flip) /
                scale;
    else
        for (size_t i = 0; i < count; i++)
            plane[i] = (float)((77 * sample_at(raster, i, 0) + 150 * sample_at(raster, i, 1) +
                                29 * sample_at(raster, i, 2)) >>
                               8) /
                       scale;
}

/* Returns the level of a pixel in front of a background. */
static inline float blend(gsc_raster raster, size_t pixel, float level, float background) {
    const float alpha = alpha_at(raster, pixel);
    return raster.premultiplied ? MIN(level + (1 - alpha) * background, 1)
                                : level * alpha + (1 - alpha) * background;
}

static bool is_all_but_white(gsc_raster raster, const gsc_image *image) {
    for (size_t c = 0; c < gsc_image_planes(image); c++) {
        const float *plane = gsc_image_plane(image, c).pixels;
        for (size_t i = 0; i < image->width * image->height; i++)
            if (blend(raster, i, plane[i], 1) < 15.0f / 16)
                return false;
    }
    return true;
}

static bool has_one_alpha(gsc_raster raster) {
    for (size_t i = 1; i < raster.width * raster.height; i++)
        if (alpha_at(raster, i) != alpha_at(raster, 0))
            return false;
    return true;
}

/* A white drawing would vanish on white, so it goes on black. A picture whose every pixel is
 * transparent comes from a program that left alpha at zero, so its alpha is ignored. */
static void add_background(gsc_raster raster, gsc_image *image) {
    const bool one_alpha = has_one_alpha(raster);
    if (one_alpha &&
        (alpha_at(raster, 0) == 1 || (alpha_at(raster, 0) == 0 && !gsc_image_is_blank(image))))
        return;
    const float background = !one_alpha && is_all_but_white(raster, image) ? 0 : 1;
    for (size_t c = 0; c < gsc_image_planes(image); c++) {
        float *plane = gsc_image_plane(image, c).pixels;
        for (size_t i = 0; i < image->width * image->height; i++)
            plane[i] = blend(raster, i, plane[i], background);
    }
}

bool gsc_raster_to_image(const gsc_raster *raster, bool colour, gsc_image *image) {
    *image = (gsc_image){NULL, raster->width, raster->height, colour};
    image->pixels =
        gsc_alloc(gsc_image_planes(image) * image->width * image->height, sizeof(float));
    if (!image->pixels)
        return false;
    for (size_t c = 0; c < gsc_image_planes(image); c++)
        fill_plane(*raster, colour, c, gsc_image_plane(image, c).pixels);
    if (raster->channels == GSC_GREY_ALPHA || raster->channels == GSC_RGB_ALPHA)
        add_background(*raster, image);
    return true;
}
