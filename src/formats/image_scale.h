/* One scale of pixels for a data set. Instruments store 12 bits in 16, or floats in any unit, and a
 * file seldom says which value is white. So the training images decide for all deep images, which
 * are those whose samples are not 8-bit. docs/descriptors.md has the rules. */
#pragma once

#include "formats/image_raster.h"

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
