/* Matrices and feature maps as NumPy's .npy files. */
#pragma once

#include "system/errors.h"

/* Reads a two-dimensional array of booleans, integers or floats as float32. It may have either
 * order, either byte order and a header of version 1 to 3. Only the matrix is allocated, and it
 * stays empty on failure. Another shape or type, NaN, infinity and a cut file are errors that name
 * the file. */
bool gsc_npy_read(const char *path, gsc_matrix *matrix, GError **error);

/* An image's descriptors, one in each row. Those of a feature map have positions, and follow each
 * other row by row from the top left. A zeroed struct is empty. */
typedef struct {
    gsc_matrix values;
    size_t height, width; /* of a feature map, and otherwise 0 */
} gsc_npy_descriptors;

/* Reads a file's bytes likewise, and `name` stands for them in errors. The shape is n, N x n, or
 * that of a feature map: H x W x C, or C x H x W with `channels_first`. The last three may follow
 * an axis of 1. */
bool gsc_npy_parse(const void *bytes, size_t size, const char *name, bool channels_first,
                   gsc_npy_descriptors *descriptors, GError **error);

void gsc_npy_descriptors_clear(gsc_npy_descriptors *descriptors);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_npy_descriptors, gsc_npy_descriptors_clear)

/* Writes float32 in C order, atomically and without a copy. */
bool gsc_npy_write(const char *path, gsc_view matrix, GError **error);

/* Starts a staged file with 0 rows. Once the caller has appended some, it corrects their number. */
bool gsc_npy_write_shape(const char *path, size_t rows, size_t cols, GError **error);
