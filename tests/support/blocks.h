/* A test picture for image formats, and assertions on what a file's bytes decode to. The picture
 * has six 8 x 8 blocks, in two rows of three, whose grey rises from 0 to 1. */
#pragma once

#include "formats/image.h"
#include "support/pictures.h"

enum { BLOCK = 8, BLOCKS_WIDTH = 3 * BLOCK, BLOCKS_HEIGHT = 2 * BLOCK };

static inline uint8_t blocks_grey(size_t x, size_t y) {
    return (uint8_t)(51 * (y / BLOCK * 3 + x / BLOCK));
}

/* Any alpha is opaque. */
GByteArray *blocks_encode(picture_format format, int channels);

/* The blocks after each EXIF orientation from 0 to 9. The first and the last have no meaning. */
extern const char *const blocks_upright[];

/* EXIF data that holds only an orientation, without the "Exif" prefix. */
GByteArray *exif_of(int orientation);

/* Appends a little-endian integer of `size` bytes. */
void append_little(GByteArray *file, uint32_t value, size_t size);

/* Writes the bytes as photo.jpg, whatever their format, and returns its path. */
char *image_save(const char *folder, const void *bytes, size_t size);

/* Opens a file and decodes it in grey, at its own size. */
bool image_read(const char *path, gsc_image *image, GError **error);

gsc_image image_in_grey(const char *folder, const GByteArray *file);
gsc_image image_in_colour(const char *folder, const GByteArray *file);

/* `blocks` gives the grey of each block in fifths, row by row. Each colour must have it too. */
void assert_blocks(const char *folder, const GByteArray *file, size_t columns, const char *blocks,
                   double tolerance);

/* The two files must give the same bits, in grey and in colour. */
void assert_same_pixels(const char *folder, const GByteArray *file, const GByteArray *other);

/* These two require a refusal before any decoding. */
void assert_image_refused(const char *folder, const void *bytes, size_t size, const char *cause);
void assert_every_cut_refused(const char *folder, const GByteArray *file);

void assert_undecodable(const char *folder, const GByteArray *file, const char *cause);
