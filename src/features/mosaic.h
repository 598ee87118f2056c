/* A dictionary of patches as one picture. */
#pragma once

#include "features/extractor.h"

/* Bytes, row by row from the top: a grey one a pixel, or red, green and blue. */
typedef struct {
    uint8_t *pixels; /* the caller releases them with `free` */
    size_t width, height, channels;
} gsc_mosaic;

/* Draws one or more words, for the patches that `options` describe, as tiles in reading order with
 * a white pixel between them. In a tile, 0 is mid-grey, and the value furthest from 0 is black or
 * white. If the words are in PCA's coordinates, `pca` is its whitening matrix, and else empty.
 * Errors: GSC_NO_MEMORY. */
gsc_status gsc_mosaic_draw(gsc_mosaic *mosaic, gsc_view words, gsc_view pca,
                           const gsc_descriptor_options *options, gsc_error *error);
