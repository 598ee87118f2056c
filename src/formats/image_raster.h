/* The pixels that a decoder returns, and the way from them to levels between 0 and 1. */
#pragma once

#include <gsc/images.h>

#include "features/image.h"
#include "system/errors.h"

/* The samples of a pixel. Each value is also their number. */
typedef enum { GSC_GREY = 1, GSC_GREY_ALPHA, GSC_RGB, GSC_RGB_ALPHA } gsc_channels;

/* Pixels row by row from the top, without padding. A zeroed struct is empty. */
typedef struct {
    void *samples; /* from malloc */
    size_t width, height;
    gsc_channels channels;
    gsc_value_type type;
    bool inverted;      /* grey runs from white to black */
    bool premultiplied; /* the colours have been multiplied by alpha */
} gsc_raster;

void gsc_raster_clear(gsc_raster *raster);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_raster, gsc_raster_clear)

/* Allocates zeroed samples for a raster whose other fields are set. Returns false if memory runs
 * out, as do the functions below. */
bool gsc_raster_allocate(gsc_raster *raster);

static inline float gsc_value_at(gsc_value_type type, const void *values, size_t index) {
    if (type == GSC_FLOAT32)
        return ((const float *)values)[index];
    return type == GSC_UINT16 ? (float)((const uint16_t *)values)[index]
                              : (float)((const uint8_t *)values)[index];
}

static inline size_t gsc_raster_pixel_size(const gsc_raster *raster) {
    return (size_t)raster->channels * (raster->type == GSC_FLOAT32  ? 4
                                       : raster->type == GSC_UINT16 ? 2
                                                                    : 1);
}

/* Whether an EXIF orientation swaps the width and the height. */
static inline bool gsc_orientation_swaps(int orientation) {
    return orientation >= 5 && orientation <= 8;
}

bool gsc_raster_turn_upright(gsc_raster *raster, int orientation);

/* Makes an image of the raster's size from integer samples. Transparent pixels show white, unless
 * that would hide the picture. */
bool gsc_raster_to_image(const gsc_raster *raster, bool colour, gsc_image *image);

/* image_scale.c: one scale of pixels for a data set. Instruments store 12 bits in 16, or floats in
 * any unit, and a file seldom says which value is white. So the training images decide for all deep
 * images, which are those whose samples are not 8-bit. docs/descriptors.md has the rules. */

/* The values of one image's colours, without missing data. A zeroed struct stands for none. */
typedef struct {
    bool known;
    float min, max;
    float low, high;    /* without hot and dead pixels */
    float lower, upper; /* without the darkest and the brightest tenth */
    bool whole, steps;  /* all are whole numbers; all are multiples of 1/255 */
} gsc_levels;

gsc_levels gsc_raster_levels(const gsc_raster *raster);

/* A zeroed struct makes each image a data set of its own. */
typedef struct {
    enum { GSC_SCALE_ALONE, GSC_SCALE_FOUND, GSC_SCALE_UNRECORDED /* by an old model */ } source;
    float given;        /* image.white, or 0 */
    float black, white; /* both 0 if nothing is given and no training image is deep */
    float glare;        /* white, or the level of a training image that passes it */
    bool fractions;     /* some training values are not whole numbers */
} gsc_pixel_scale;

/* `names` name the images in an error. */
bool gsc_pixel_scale_find(gsc_pixel_scale *scale, double given, const gsc_levels *images,
                          const char *const *names, size_t count, GError **error);

/* Changes the white level for an image in another usual form, and refuses one that seems to have
 * any other unit. The error does not name it. */
bool gsc_pixel_scale_adapt(gsc_pixel_scale *scale, gsc_levels image, GError **error);

/* Adapts the scale, and leaves integer samples whose whole range runs from black to white. */
bool gsc_raster_rescale(gsc_raster *raster, gsc_pixel_scale scale, GError **error);
