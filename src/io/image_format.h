/* What an image file is, and whether all of it is there. stb_image cannot say the second: it reads
 * the size of any cut file, and decodes some of them. */
#pragma once

#include "io/failure.h"

typedef enum { GSC_IMAGE_JPEG, GSC_IMAGE_PNG, GSC_IMAGE_BMP } gsc_image_format;

/* Refuses a file that is empty, cut short or of another format. */
bool gsc_image_identify(const uint8_t *bytes, size_t size, const char *path,
                        gsc_image_format *format, GError **error);
