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

/* The row or column that stands at `index` when an image is continued by mirrors at its edges:
 * ... 1 0 | 0 1 ... size-1 | size-1 ... */
static inline size_t gsc_mirror(ptrdiff_t index, size_t size) {
    size_t folded = (size_t)(index < 0 ? -index - 1 : index);
    if (folded < size)
        return folded;
    folded %= 2 * size;
    return folded < size ? folded : 2 * size - 1 - folded;
}
