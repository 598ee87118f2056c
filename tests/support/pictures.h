/* Image files made in memory. */
#pragma once

#include <stdint.h>

#include <glib.h>

typedef enum { PICTURE_JPEG, PICTURE_PNG, PICTURE_BMP } picture_format;

/* `channels` is 1 for grey, 2 for grey and alpha, 3 for RGB or 4 for RGBA. */
GByteArray *picture_encode(picture_format format, const uint8_t *pixels, int width, int height,
                           int channels);
