#include "formats/thumbnail.h"

#include <math.h>

#include <stb_image_write.h>

#include "features/image.h"

enum { JPEG_QUALITY = 80 };

void gsc_picture_clear(gsc_picture *picture) {
    g_free(picture->pixels);
    *picture = (gsc_picture){0};
}

static void append(void *file, void *bytes, int size) {
    g_byte_array_append(file, bytes, (guint)size);
}

char *gsc_thumbnail_jpeg(gsc_picture picture, gsc_window window, size_t longer_side,
                         GError **error) {
    gsc_auto(gsc_arena) arena = {0};
    const gsc_image from = {gsc_arena_take(&arena, window.width * window.height, sizeof(float)),
                            window.width, window.height, false};
    gsc_image to = gsc_image_shape(window.width, window.height, longer_side);
    to.pixels = gsc_arena_take(&arena, to.width * to.height, sizeof(float));
    uint8_t *bytes = gsc_arena_take(&arena, to.width * to.height, GSC_PICTURE_CHANNELS);
    for (size_t c = 0; c < GSC_PICTURE_CHANNELS && !arena.failed; c++) {
        for (size_t y = 0; y < from.height; y++) {
            const size_t first = (window.top + y) * picture.width + window.left;
            const uint8_t *row = picture.pixels + first * GSC_PICTURE_CHANNELS + c;
            for (size_t x = 0; x < from.width; x++)
                from.pixels[y * from.width + x] = (float)row[x * GSC_PICTURE_CHANNELS] / UINT8_MAX;
        }
        gsc_resample(&from, &to, &arena);
        for (size_t i = 0; i < to.width * to.height && !arena.failed; i++)
            bytes[i * GSC_PICTURE_CHANNELS + c] = (uint8_t)lrintf(to.pixels[i] * UINT8_MAX);
    }
    g_autoptr(GByteArray) jpeg = g_byte_array_new();
    if (!arena.failed && stbi_write_jpg_to_func(append, jpeg, (int)to.width, (int)to.height,
                                                GSC_PICTURE_CHANNELS, bytes, JPEG_QUALITY))
        return g_base64_encode(jpeg->data, jpeg->len);
    gsc_refuse(error, GSC_FAILURE_WORK, "out of memory while scaling an image");
    return NULL;
}

char *gsc_thumbnail_png(const uint8_t *pixels, size_t width, size_t height, size_t channels,
                        GError **error) {
    g_autoptr(GByteArray) png = g_byte_array_new();
    if (stbi_write_png_to_func(append, png, (int)width, (int)height, (int)channels, pixels, 0))
        return g_base64_encode(png->data, png->len);
    gsc_refuse(error, GSC_FAILURE_WORK, "out of memory while compressing an image");
    return NULL;
}
