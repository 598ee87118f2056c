/* JPEG, PNG, BMP, TIFF, WebP, GIF and PNM files as images. The content decides the format.
 * All calls may run on many threads at once, and their errors name the file. */
#pragma once

#include "formats/image_raster.h"
#include "formats/thumbnail.h"
#include "system/hash.h"

typedef struct gsc_image_format gsc_image_format;

/* A file in memory that has passed every check short of decoding. A zeroed struct is empty. */
typedef struct {
    const char *path; /* borrowed */
    uint8_t *bytes;   /* followed by a NUL, which `size` does not count */
    size_t size;
    const gsc_input *array; /* borrowed: a caller's pixels, in place of the bytes */
    const gsc_image_format *format;
    size_t width, height; /* as stored, before it is turned upright */
    int orientation;      /* as EXIF numbers it; only 2 to 8 turn the image */
    bool deep;            /* its samples are not 8-bit levels */
    gsc_raster form;      /* of its pixels, without a size or samples */
} gsc_image_file;

/* Replaces the error of a failed reading by a GSC_FAILURE_WORK if memory ran out, and returns
 * false. Set errno to 0 before the reading. */
bool gsc_blame_memory(const char *path, GError **error);

/* Reads a file and checks its format, its number of pixels and that it is not cut short. Unless
 * `expected` is NULL, the file must have that hash. Clear `file` even on failure. */
bool gsc_image_open(gsc_image_file *file, const char *path, const gsc_hash *expected,
                    GError **error);

/* The same, unless `input` is an array in memory. That is then checked, and `name` stands for it.
 */
bool gsc_image_open_input(gsc_image_file *file, const gsc_input *input, const char *name,
                          const gsc_hash *expected, GError **error);

void gsc_image_file_clear(gsc_image_file *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_image_file, gsc_image_file_clear)

/* Decodes the pixels only to find any damage in them, and whether the image is blank in colour. */
bool gsc_image_verify(const gsc_image_file *file, bool *blank, GError **error);

/* Decodes a deep image to find its levels. Any other has none. */
bool gsc_image_measure(const gsc_image_file *file, gsc_levels *levels, GError **error);

/* Decodes an image as grey or as colour, turns it upright, and scales it so that its longer side
 * has `longer_side` pixels. The image stays empty on failure. */
bool gsc_image_decode(const gsc_image_file *file, gsc_pixel_scale scale, bool colour,
                      size_t longer_side, gsc_image *image, GError **error);

/* Decodes an upright picture for a thumbnail whose longer side has `longer_side` pixels.
 * A picture much larger than that may come out smaller than it is in the file. */
bool gsc_image_decode_picture(const gsc_image_file *file, gsc_pixel_scale scale, size_t longer_side,
                              gsc_picture *picture, GError **error);

/* Replaces the image by one with the width and height of `shape`. */
bool gsc_image_resize(gsc_image *image, gsc_image shape, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_image, gsc_image_free)
