/* The picture that descriptors are computed from. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

enum { GSC_IMAGE_PIXEL_LIMIT = 1 << 28, GSC_COLOURS = 3 };

/* Levels from 0 to 1, row by row from the top, without padding. A zeroed struct is empty. */
typedef struct {
    float *pixels;
    size_t width, height;
    bool colour; /* planes of red, green and blue follow each other, in place of one of grey */
} gsc_image;

/* Releases the pixels with `free` and leaves the image empty. */
void gsc_image_free(gsc_image *image);

static inline size_t gsc_image_planes(const gsc_image *image) {
    return image->colour ? GSC_COLOURS : 1;
}

/* One colour, as a grey image in the same memory. A grey image is each of its own colours. */
gsc_image gsc_image_plane(const gsc_image *image, size_t colour);

/* Writes each pixel's luma. */
void gsc_image_grey(const gsc_image *image, float *grey);

/* An image without pixels, as near as can be to the shape of one of `width` x `height`, whose
 * longer side has `longer_side` pixels. Its sides are at least 1. */
gsc_image gsc_image_shape(size_t width, size_t height, size_t longer_side);

/* Copies `count` pixels of a grey image, from (x, y) to the right. They may lie outside it, but it
 * must not be empty: mirrors at its edges continue it as ... 1 0 | 0 1 ... width-1 | width-1 ... */
void gsc_image_mirrored_row(const gsc_image *image, ptrdiff_t x, ptrdiff_t y, size_t count,
                            float *pixels);
