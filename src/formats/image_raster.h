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
