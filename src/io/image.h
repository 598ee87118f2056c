/* JPEG, PNG and BMP files as images. The format comes from the content, not from the name.
 * All calls may run on many threads at once, and their errors name the file. */
#pragma once

#include "features/image.h"
#include "io/hash.h"
#include "io/picture.h"

/* Decodes an image in grey, and turns it upright by its EXIF orientation. It stays empty on
 * failure. */
bool gsc_image_read(const char *path, gsc_image *image, GError **error);

/* The same in colour, even if the file is grey. */
bool gsc_image_read_planes(const char *path, gsc_image *image, GError **error);

/* The same into an empty picture. */
bool gsc_image_read_colour(const char *path, gsc_picture *picture, GError **error);

/* Finds, without decoding, that a file is readable, of a known format, within the pixel limit and
 * not cut short, and hashes its bytes. The size is as it is stored. */
bool gsc_image_measure(const char *path, gsc_hash *hash, size_t *width, size_t *height,
                       GError **error);

/* Replaces the image by one of the same shape whose longer side has `longer_side` pixels. */
bool gsc_image_scale(gsc_image *image, size_t longer_side, GError **error);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_image, gsc_image_free)
