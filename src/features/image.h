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
