/* The picture that descriptors are computed from. */
#pragma once

#include <stddef.h>

/* Grey levels from 0 to 1, row by row from the top, without padding. A zeroed struct is empty. */
typedef struct {
    float *pixels;
    size_t width, height;
} gsc_image;

/* Releases the pixels with `free` and leaves the image empty. */
void gsc_image_free(gsc_image *image);

/* Copies `count` pixels, from (x, y) to the right. They may lie outside the image, which must not
 * be empty: mirrors at its edges continue it as ... 1 0 | 0 1 ... width-1 | width-1 ... */
void gsc_image_mirrored_row(const gsc_image *image, ptrdiff_t x, ptrdiff_t y, size_t count,
                            float *pixels);
