#include "support/pictures.h"

#include <stb_image_write.h>

#include "support/check.h"

static void append(void *file, void *bytes, int size) {
    g_byte_array_append(file, bytes, (guint)size);
}

GByteArray *picture_encode(picture_format format, const uint8_t *pixels, int width, int height,
                           int channels) {
    GByteArray *file = g_byte_array_new();
    if (format == PICTURE_JPEG)
        assert_true(stbi_write_jpg_to_func(append, file, width, height, channels, pixels, 100));
    else if (format == PICTURE_PNG)
        assert_true(stbi_write_png_to_func(append, file, width, height, channels, pixels, 0));
    else
        assert_true(stbi_write_bmp_to_func(append, file, width, height, channels, pixels));
    return file;
}
