/* Image files made in memory. */
#pragma once

#include <stdint.h>

#include "formats/image.h"

typedef enum { PICTURE_JPEG, PICTURE_PNG, PICTURE_BMP } picture_format;

/* `channels` is 1 for grey, 2 for grey and alpha, 3 for RGB or 4 for RGBA. */
GByteArray *picture_encode(picture_format format, const uint8_t *pixels, int width, int height,
                           int channels);

/* Makes a PNG's header claim another size, with a checksum to match. */
void picture_claim_size(GByteArray *png, uint32_t width, uint32_t height);

/* Spoils a PNG's compressed pixels under a valid checksum, so that only decoding shows it. */
void picture_spoil(GByteArray *png);

/* Reads a file in colour, at its own size. */
gsc_picture picture_read(const char *path);

/* Scales an image so that its longer side has that many pixels. */
bool picture_scale(gsc_image *image, size_t longer_side, GError **error);
