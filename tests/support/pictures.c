#include "support/pictures.h"

#include <stb_image_write.h>
#include <zlib.h>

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

/* Where the data of a PNG's first two chunks starts. A length and a type come before it. */
enum { HEADER_AT = 16, PIXELS_AT = 41 };

static void renew_checksum(uint8_t *data) {
    uint32_t length = 0;
    memcpy(&length, data - 8, sizeof length);
    length = GUINT32_FROM_BE(length);
    const uint32_t checksum = (uint32_t)crc32(0, data - 4, length + 4);
    memcpy(data + length, &(uint32_t){GUINT32_TO_BE(checksum)}, sizeof checksum);
}

void picture_claim_size(GByteArray *png, uint32_t width, uint32_t height) {
    const uint32_t size[] = {GUINT32_TO_BE(width), GUINT32_TO_BE(height)};
    memcpy(png->data + HEADER_AT, size, sizeof size);
    renew_checksum(png->data + HEADER_AT);
}

void picture_spoil(GByteArray *png) {
    png->data[PIXELS_AT] = 0;
    renew_checksum(png->data + PIXELS_AT);
}

gsc_picture picture_read(const char *path) {
    g_auto(gsc_image_file) file = {0};
    gsc_picture picture = {0};
    assert_true(gsc_image_open(&file, path, NULL, NULL));
    assert_true(gsc_image_decode_picture(&file, (gsc_pixel_scale){0}, MAX(file.width, file.height),
                                         &picture, NULL));
    return picture;
}

bool picture_scale(gsc_image *image, size_t longer_side, GError **error) {
    return gsc_image_resize(image, gsc_image_shape(image->width, image->height, longer_side),
                            error);
}
