/* The picture that descriptors are computed from. */
#pragma once

#include "core/memory.h"

enum { GSC_IMAGE_PIXEL_LIMIT = 1 << 28, GSC_COLOURS = 3 };

/* Levels from 0 to 1, row by row from the top, without padding. A zeroed struct is empty. */
typedef struct {
    float *pixels;
    size_t width, height;
    bool colour; /* true for consecutive planes of red, green and blue; false for one of grey */
} gsc_image;

/* Releases the pixels with `free` and leaves the image empty. */
void gsc_image_free(gsc_image *image);

static inline size_t gsc_image_planes(const gsc_image *image) {
    return image->colour ? GSC_COLOURS : 1;
}

/* One colour plane, as a grey image in the same memory. A grey image returns itself. */
gsc_image gsc_image_plane(const gsc_image *image, size_t colour);

/* Writes each pixel's luma. */
void gsc_image_grey(const gsc_image *image, float *grey);

/* Returns the size of a `width` x `height` image after its longer side is scaled to `longer_side`.
 * The result has no pixels, and each of its sides is at least 1. */
gsc_image gsc_image_shape(size_t width, size_t height, size_t longer_side);

/* Copies `count` pixels of a grey image that is not empty, going right from (x, y). Beyond its
 * edges the image is mirrored, so that its columns continue ... 1 0 | 0 1 ... w-1 | w-1 w-2 ... */
void gsc_image_mirrored_row(const gsc_image *image, ptrdiff_t x, ptrdiff_t y, size_t count,
                            float *pixels);

/* Whether no two pixels differ by more than one level of 255. */
bool gsc_image_is_blank(const gsc_image *image);

/* resample.c: Resamples `source` into `target`. Both have the same planes, and neither is empty.
 * Scratch memory comes from `arena`, whose `failed` is set if memory runs out. */
void gsc_resample(const gsc_image *source, const gsc_image *target, gsc_arena *arena);
