/* JPEG and PNG files, and what all formats share. The files in tests/data hold the six blocks too.
 * Pillow saved them, in forms that stb cannot write. */
#include <string.h>

#include <zlib.h>

#include "formats/image.h"
#include "support/blocks.h"
#include "support/check.h"
#include "support/folder.h"
#include "support/pictures.h"
#include "support/program.h"
#include "support/refusal.h"
#include "system/file.h"

static void every_format_gives_the_same_grey(void **state) {
    for (int format = PICTURE_JPEG; format <= PICTURE_BMP; format++)
        for (int channels = 1; channels <= 4; channels++) {
            g_autoptr(GByteArray) file = blocks_encode(format, channels);
            assert_blocks(*state, file, 3, "012345", format == PICTURE_JPEG ? 0.005 : 1e-7);
            if (channels == 1)
                assert_every_cut_refused(*state, file);
        }
}

static void rarer_forms_give_the_same_grey(void **state) {
    const char *const names[] = {"grey.jpg",    "progressive.jpg", "cmyk.jpg",
                                 "palette.png", "16-bit.png",      "palette.bmp"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(GSC_SOURCE_DIR, "tests/data", names[i], NULL);
        size_t size = 0;
        uint8_t *bytes = (uint8_t *)gsc_file_read(path, 10000, &size, NULL);
        assert_non_null(bytes);
        g_autoptr(GByteArray) file = g_byte_array_new_take(bytes, size);
        assert_blocks(*state, file, 3, "012345", 0.005);
        assert_every_cut_refused(*state, file);
    }
}

static void colours_give_their_luma_and_transparency_is_white(void **state) {
    const uint8_t pixels[][4] = {
        {255, 0, 0, 255}, {0, 255, 0, 255}, {0, 0, 255, 255}, {0, 0, 0, 0}, {0, 0, 0, 51}};
    const double wanted[] = {0.299, 0.587, 0.114, 1, 0.8};
    g_autoptr(GByteArray) file = picture_encode(PICTURE_PNG, (const uint8_t *)pixels, 5, 1, 4);
    g_auto(gsc_image) image = image_in_grey(*state, file);
    for (size_t i = 0; i < G_N_ELEMENTS(wanted); i++)
        assert_near(image.pixels[i], wanted[i], 0.005);
}

/* A JPEG has no alpha. */
static void each_colour_has_a_plane_that_scaling_keeps(void **state) {
    const uint8_t pixels[][4] = {{204, 51, 102, 153}, {204, 51, 102, 153}};
    const double opaque[] = {0.8, 0.2, 0.4}, on_white[] = {0.88, 0.52, 0.64};
    for (int format = PICTURE_JPEG; format <= PICTURE_BMP; format++) {
        g_autoptr(GByteArray) file = picture_encode(format, (const uint8_t *)pixels, 2, 1, 4);
        g_auto(gsc_image) image = image_in_colour(*state, file);
        assert_true(picture_scale(&image, 4, NULL));
        for (size_t i = 0; i < GSC_COLOURS * image.width * image.height; i++)
            assert_near(image.pixels[i], (format == PICTURE_JPEG ? opaque : on_white)[i / 8], 0.01);
    }
}

/* The EXIF segment follows a comment and two stray bytes, and ends in the markers of a thumbnail.
 */
static GByteArray *encode_with_orientation(int orientation) {
    uint8_t start[] = "\xFF\xD8\xFF\xFE\0\4hi!!\xFF\xE1\0\x26"
                      "Exif\0\0MM\0*\0\0\0\x08"
                      "\0\1\x01\x12\0\3\0\0\0\1\0?\0\0\0\0\0\0"
                      "\xFF\xD8\xFF\xD9";
    *(uint8_t *)memchr(start, '?', sizeof start) = (uint8_t)orientation;
    GByteArray *file = blocks_encode(PICTURE_JPEG, 3);
    return g_byte_array_prepend(g_byte_array_remove_range(file, 0, 2), start, sizeof start - 1);
}

static void photographs_are_turned_upright(void **state) {
    for (int i = 0; i <= 9; i++) {
        g_autoptr(GByteArray) file = encode_with_orientation(i);
        assert_blocks(*state, file, i >= 5 && i <= 8 ? 2 : 3, blocks_upright[i], 0.005);

        g_autofree char *path = image_save(*state, file->data, file->len);
        g_auto(gsc_image) grey = image_in_grey(*state, file);
        g_auto(gsc_picture) colour = picture_read(path);
        assert_int_equal(colour.width, grey.width);
        for (size_t at = 0; at < grey.width * grey.height; at++)
            assert_near(colour.pixels[3 * at] / 255.0, grey.pixels[at], 0.01);
    }
}

static void a_jpeg_ends_at_its_own_end_marker(void **state) {
    g_autoptr(GByteArray) file = encode_with_orientation(1);
    assert_every_cut_refused(*state, file);
    g_byte_array_append(file, (const uint8_t *)"a phone's video", 15);
    assert_blocks(*state, file, 3, "012345", 0.005);
}

static void a_png_with_any_flipped_bit_is_refused(void **state) {
    g_autoptr(GByteArray) file = blocks_encode(PICTURE_PNG, 1);
    for (size_t at = 8; at < file->len; at++) {
        file->data[at] ^= 1;
        assert_image_refused(*state, file->data, file->len, "the PNG image is");
        file->data[at] ^= 1;
    }
}

static void a_png_is_turned_upright(void **state) {
    for (int i = 0; i <= 9; i++) {
        g_autoptr(GByteArray) file = blocks_encode(PICTURE_PNG, 3), chunk = exif_of(i);
        const uint8_t end[] = {0, 0, 0, 0, 'I', 'E', 'N', 'D', 0xAE, 0x42, 0x60, 0x82};
        g_byte_array_set_size(file, file->len - sizeof end);
        append_little(file, GUINT32_SWAP_LE_BE(chunk->len), 4);
        g_byte_array_prepend(chunk, (const uint8_t *)"eXIf", 4);
        g_byte_array_append(file, chunk->data, chunk->len);
        const uint32_t checksum = crc32(0, chunk->data, chunk->len);
        append_little(file, GUINT32_SWAP_LE_BE(checksum), 4);
        g_byte_array_append(file, end, sizeof end);
        assert_blocks(*state, file, i >= 5 && i <= 8 ? 2 : 3, blocks_upright[i], 1e-7);
    }
}

static void a_drawing_on_a_transparent_background_stays_visible(void **state) {
    const struct {
        uint8_t pixels[2][2]; /* grey and alpha */
        double wanted[2];
    } cases[] = {
        {{{0, 255}, {0, 0}}, {0, 1}},                 /* black goes on white */
        {{{204, 255}, {0, 0}}, {0.8, 1}},             /* and so does light grey */
        {{{255, 255}, {255, 0}}, {1, 0}},             /* white goes on black */
        {{{250, 51}, {0, 0}}, {50.0 / 255, 0}},       /* and so does what is nearly white */
        {{{255, 255}, {250, 255}}, {1, 250.0 / 255}}, /* an opaque picture has no background */
        {{{51, 0}, {204, 0}}, {0.2, 0.8}},            /* alpha was left at zero */
        {{{0, 0}, {0, 0}}, {1, 1}},                   /* nothing was drawn */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GByteArray) file =
            picture_encode(PICTURE_PNG, (const uint8_t *)cases[i].pixels, 2, 1, 2);
        g_auto(gsc_image) grey = image_in_grey(*state, file),
                          colour = image_in_colour(*state, file);
        for (size_t at = 0; at < 6; at++) {
            assert_near(grey.pixels[at % 2], cases[i].wanted[at % 2], 1e-6);
            assert_near(colour.pixels[at], cases[i].wanted[at % 2], 1e-6);
        }
    }
}

/* Every 8 x 8 block has the same mean, so the stripes vanish when a JPEG is decoded small. */
static bool stripes_are_blank(const char *folder, picture_format format, const uint8_t *even,
                              const uint8_t *odd) {
    uint8_t pixels[32 * 32][3];
    for (size_t i = 0; i < G_N_ELEMENTS(pixels); i++)
        memcpy(pixels[i], i % 2 ? odd : even, 3);
    g_autoptr(GByteArray) bytes = picture_encode(format, (const uint8_t *)pixels, 32, 32, 3);
    g_autofree char *path = image_save(folder, bytes->data, bytes->len);
    g_auto(gsc_image_file) file = {0};
    bool blank = false;
    assert_true(gsc_image_open(&file, path, NULL, NULL) && gsc_image_verify(&file, &blank, NULL));
    return blank;
}

static void only_an_image_of_one_colour_is_blank(void **state) {
    const uint8_t red[] = {150, 0, 0}, green_of_that_luma[] = {0, 77, 0}, white[] = {255, 255, 255};
    for (int format = PICTURE_JPEG; format <= PICTURE_BMP; format++) {
        assert_true(stripes_are_blank(*state, format, red, red));
        assert_false(stripes_are_blank(*state, format, red, white));
        assert_false(stripes_are_blank(*state, format, red, green_of_that_luma));
    }
}

static void a_run_counts_its_blank_images(void **state) {
    const uint8_t black[48 * 48] = {0};
    g_autoptr(GByteArray) file = picture_encode(PICTURE_PNG, black, 48, 48, 1);
    folder_write(*state, "data/JPEGImages/test_002.png", file->data, file->len);
    folder_write(*state, "data/JPEGImages/test_005.png", file->data, file->len);
    for (int cached = 0; cached <= 1; cached++) {
        program_succeeds(*state, "run c.yaml coding.method=tree -o o");
        g_autofree char *result = file_text(*state, "o/result.json");
        assert_contains(result, "blank, with one colour all over: 2, the first 'test_002'");
    }
    for (int i = 0; i < 10; i++) {
        g_autofree char *name = g_strdup_printf("blank/%d/%d.png", i % 2, i);
        const uint8_t grey = (uint8_t)i;
        g_autoptr(GByteArray) dot = picture_encode(PICTURE_PNG, &grey, 1, 1, 1);
        folder_write(*state, name, dot->data, dot->len);
    }
    program_fails(*state, 1, "run c.yaml coding.method=tree dataset.path=blank image.resize=64",
                  "every image of the train split is blank");
}

#define assert_named(bytes, name) assert_image_refused(*state, bytes, sizeof(bytes) - 1, name)

static void other_files_are_named_for_what_they_are(void **state) {
    assert_named("", "empty");
    assert_named("\1\2\3", "not a JPEG, PNG, BMP, TIFF, WebP, GIF or PNM image");
    assert_named("\xEF\xBB\xBF\n<!DOCTYPE HTML>\n<svg>", "an HTML page");
    assert_named("<?xml version='1.0'?>\n<svg xmlns=''>", "an SVG drawing");
    assert_named("<?xml version='1.0'?><Error>", "an XML document");
    assert_named("{\"error\": 403}", "JSON text");
    assert_named("Not Found\r\n", "plain text");
    assert_named("version https://git-lfs.github.com/spec/v1\n", "git lfs pull");
    assert_named("\0\0\0\030ftypheic\0\0\0\0mif1", "a HEIC image");
    assert_named("\0\0\0\030ftypmif1\0\0\0\0mif1avif", "an AVIF image");
    assert_named("\0\0\0\030ftypisom", "a video");
    assert_named("\0\0\0\x0CjP  \r\n", "a JPEG 2000 image");
    assert_named("%PDF-1.7", "a PDF document");
    assert_named("II*\0\x10\0\0\0CR\2\0", "a camera's raw image");
    assert_named("\x93NUMPY\1\0", "descriptor.type=npy");
    assert_named("\xFF\xD8\xFF\xD9", "damaged");
}

static void a_jpeg_of_a_rare_kind_is_not_called_damaged(void **state) {
    g_autoptr(GByteArray) file = blocks_encode(PICTURE_JPEG, 3);
    uint8_t *frame = file->data;
    while (frame[0] != 0xFF || frame[1] != 0xC0)
        frame++;
    frame[1] = 0xC5;
    assert_image_refused(*state, file->data, file->len, "with lossless or hierarchical coding");
}

static void too_many_pixels_are_refused_before_decoding(void **state) {
    g_autoptr(GByteArray) file = blocks_encode(PICTURE_PNG, 1);
    picture_claim_size(file, 16385, 16384);
    assert_image_refused(*state, file->data, file->len, "268451840 pixels");
}

/* Away from the edges, any sound filter keeps a ramp. */
static void scaling_keeps_the_shape_and_a_ramp(void **state) {
    uint8_t ramp[64][128];
    for (size_t y = 0; y < 64; y++)
        for (size_t x = 0; x < 128; x++)
            ramp[y][x] = (uint8_t)(x + 2 * y);
    g_autoptr(GByteArray) file = picture_encode(PICTURE_PNG, (const uint8_t *)ramp, 128, 64, 1);
    for (size_t side = 32; side <= 384; side += 88) {
        g_auto(gsc_image) image = image_in_grey(*state, file);
        assert_true(picture_scale(&image, side, NULL));
        assert_int_equal(image.width, side);
        assert_int_equal(image.height, side / 2);
        const double step = 128.0 / (double)side;
        for (size_t y = 6; y < image.height - 6; y++)
            for (size_t x = 6; x < side - 6; x++)
                assert_near(255 * image.pixels[y * side + x],
                            (x + 0.5) * step - 0.5 + 2 * ((y + 0.5) * step - 0.5), 0.1);
    }
}

static void scaling_keeps_the_range_and_at_least_one_pixel(void **state) {
    const uint8_t edge[] = {0, 0, 0, 255, 255, 255};
    g_autoptr(GByteArray) file = picture_encode(PICTURE_PNG, edge, 1, 6, 1);
    g_auto(gsc_image) image = image_in_grey(*state, file);
    assert_true(picture_scale(&image, 18, NULL));
    for (size_t i = 0; i < image.width * image.height; i++)
        assert_near(image.pixels[i], 0.5, 0.5);
    assert_true(picture_scale(&image, 2, NULL));
    GError *error = NULL;
    assert_false(picture_scale(&image, 1000000, &error));
    assert_says(error, "500000 x 1000000");
    assert_int_equal(image.width, 1);
    assert_int_equal(image.height, 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(every_format_gives_the_same_grey),
        folder_test(rarer_forms_give_the_same_grey),
        folder_test(colours_give_their_luma_and_transparency_is_white),
        folder_test(each_colour_has_a_plane_that_scaling_keeps),
        folder_test(photographs_are_turned_upright),
        folder_test(a_jpeg_ends_at_its_own_end_marker),
        folder_test(a_png_with_any_flipped_bit_is_refused),
        folder_test(a_png_is_turned_upright),
        folder_test(a_drawing_on_a_transparent_background_stays_visible),
        folder_test(only_an_image_of_one_colour_is_blank),
        project_test(a_run_counts_its_blank_images),
        folder_test(other_files_are_named_for_what_they_are),
        folder_test(a_jpeg_of_a_rare_kind_is_not_called_damaged),
        folder_test(too_many_pixels_are_refused_before_decoding),
        folder_test(scaling_keeps_the_shape_and_a_ramp),
        folder_test(scaling_keeps_the_range_and_at_least_one_pixel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
