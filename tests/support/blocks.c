#include "support/blocks.h"

#include "support/check.h"
#include "support/folder.h"
#include "support/refusal.h"

GByteArray *blocks_encode(picture_format format, int channels) {
    uint8_t pixels[BLOCKS_HEIGHT * BLOCKS_WIDTH * 4], *next = pixels;
    for (int y = 0; y < BLOCKS_HEIGHT; y++)
        for (int x = 0; x < BLOCKS_WIDTH; x++)
            for (int c = 0; c < channels; c++) {
                const bool is_alpha = channels % 2 == 0 && c == channels - 1;
                *next++ = is_alpha ? 255 : blocks_grey(x, y);
            }
    return picture_encode(format, pixels, BLOCKS_WIDTH, BLOCKS_HEIGHT, channels);
}

char *image_save(const char *folder, const void *bytes, size_t size) {
    folder_write(folder, "photo.jpg", bytes, (gssize)size);
    return g_build_filename(folder, "photo.jpg", NULL);
}

bool image_read(const char *path, gsc_image *image, GError **error) {
    *image = (gsc_image){0};
    g_auto(gsc_image_file) file = {0};
    return gsc_image_open(&file, path, NULL, error) &&
           gsc_image_decode(&file, (gsc_pixel_scale){0}, false, MAX(file.width, file.height), image,
                            error);
}

gsc_image image_in_grey(const char *folder, const GByteArray *file) {
    g_autofree char *path = image_save(folder, file->data, file->len);
    gsc_image image;
    assert_true(image_read(path, &image, NULL));
    return image;
}

gsc_image image_in_colour(const char *folder, const GByteArray *file) {
    g_autofree char *path = image_save(folder, file->data, file->len);
    gsc_image image;
    g_auto(gsc_image_file) opened = {0};
    assert_true(gsc_image_open(&opened, path, NULL, NULL));
    assert_true(gsc_image_decode(&opened, (gsc_pixel_scale){0}, true,
                                 MAX(opened.width, opened.height), &image, NULL));
    assert_true(image.colour);
    return image;
}

static void assert_plane(gsc_image image, size_t columns, const char *blocks, double tolerance) {
    assert_int_equal(image.width, columns * BLOCK);
    assert_int_equal(image.height, 6 / columns * BLOCK);
    for (size_t y = 0; y < image.height; y++)
        for (size_t x = 0; x < image.width; x++) {
            const int fifths = blocks[y / BLOCK * columns + x / BLOCK] - '0';
            assert_near(image.pixels[y * image.width + x], fifths / 5.0, tolerance);
        }
}

void assert_blocks(const char *folder, const GByteArray *file, size_t columns, const char *blocks,
                   double tolerance) {
    g_auto(gsc_image) grey = image_in_grey(folder, file), colour = image_in_colour(folder, file);
    assert_plane(grey, columns, blocks, tolerance);
    for (size_t c = 0; c < GSC_COLOURS; c++)
        assert_plane(gsc_image_plane(&colour, c), columns, blocks, tolerance);
}

void assert_image_refused(const char *folder, const void *bytes, size_t size, const char *cause) {
    g_autofree char *path = image_save(folder, bytes, size);
    g_auto(gsc_image_file) file = {0};
    gsc_image image;
    GError *error = NULL;
    assert_false(gsc_image_open(&file, path, NULL, &error));
    assert_says(error, path, cause);
    assert_false(image_read(path, &image, &error));
    assert_says(error, path, cause);
    assert_null(image.pixels);
}

void assert_every_cut_refused(const char *folder, const GByteArray *file) {
    for (size_t size = 12; size < file->len; size++)
        assert_image_refused(folder, file->data, size, "cut short");
}

void assert_undecodable(const char *folder, const GByteArray *file, const char *cause) {
    g_autofree char *path = image_save(folder, file->data, file->len);
    gsc_image image;
    GError *error = NULL;
    assert_false(image_read(path, &image, &error));
    assert_says(error, path, cause);
    assert_null(image.pixels);
}

void assert_same_pixels(const char *folder, const GByteArray *file, const GByteArray *other) {
    for (int colour = 0; colour <= 1; colour++) {
        g_auto(gsc_image) a = (colour ? image_in_colour : image_in_grey)(folder, file);
        g_auto(gsc_image) b = (colour ? image_in_colour : image_in_grey)(folder, other);
        assert_true(a.width == b.width && a.height == b.height);
        assert_memory_equal(a.pixels, b.pixels,
                            gsc_image_planes(&a) * a.width * a.height * sizeof(float));
    }
}

void append_little(GByteArray *file, uint32_t value, size_t size) {
    g_byte_array_append(file, (const uint8_t *)&(uint32_t){GUINT32_TO_LE(value)}, size);
}

const char *const blocks_upright[] = {"012345", "012345", "210543", "543210", "345012",
                                      "031425", "304152", "524130", "251403", "012345"};

GByteArray *exif_of(int orientation) {
    uint8_t exif[] = "MM\0*\0\0\0\x08\0\1\x01\x12\0\3\0\0\0\1\0?\0\0\0\0\0";
    *(uint8_t *)memchr(exif, '?', sizeof exif) = (uint8_t)orientation;
    return g_byte_array_append(g_byte_array_new(), exif, sizeof exif);
}
