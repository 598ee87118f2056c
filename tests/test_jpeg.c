/* JPEG files that are damaged, padded or large. libjpeg writes them, from a made-up scene. */
#include <math.h>
#include <stdio.h>

#include <jpeglib.h>

#include "formats/image.h"
#include "support/check.h"
#include "support/folder.h"
#include "support/pictures.h"
#include "support/refusal.h"
#include "support/scenes.h"

enum { WIDTH = 403, HEIGHT = 301, SCAN = 0xDA, HUFFMAN_TABLE = 0xC4 };

typedef enum { BASELINE, PROGRESSIVE, RESTARTS, MANY_SCANS } jpeg_form;

/* The DC coefficients, and then each other one alone and a bit at a time. */
static void ask_for_many_scans(struct jpeg_compress_struct *jpeg) {
    enum { TOP_BIT = 8 };
    static jpeg_scan_info scans[1 + (DCTSIZE2 - 1) * (TOP_BIT + 1)] = {{.comps_in_scan = 1}};
    jpeg_scan_info *next = scans + 1;
    for (int k = 1; k < DCTSIZE2; k++)
        for (int bit = TOP_BIT; bit >= 0; bit--)
            *next++ = (jpeg_scan_info){1, {0}, k, k, bit == TOP_BIT ? 0 : bit + 1, bit};
    jpeg->scan_info = scans;
    jpeg->num_scans = G_N_ELEMENTS(scans);
}

static GByteArray *encode(jpeg_form form) {
    g_auto(gsc_image) scene = disc_scene(WIDTH, HEIGHT, 1);
    struct jpeg_error_mgr handlers;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&handlers)};
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &bytes, &size);
    jpeg.image_width = WIDTH;
    jpeg.image_height = HEIGHT;
    jpeg.input_components = 1;
    jpeg.in_color_space = JCS_GRAYSCALE;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, 95, TRUE);
    jpeg.restart_in_rows = form == RESTARTS;
    if (form == PROGRESSIVE)
        jpeg_simple_progression(&jpeg);
    if (form == MANY_SCANS)
        ask_for_many_scans(&jpeg);
    jpeg_start_compress(&jpeg, TRUE);
    for (size_t y = 0; y < HEIGHT; y++) {
        JSAMPLE row[WIDTH];
        for (size_t x = 0; x < WIDTH; x++)
            row[x] = (JSAMPLE)lroundf(255 * CLAMP(scene.pixels[y * WIDTH + x], 0, 1));
        jpeg_write_scanlines(&jpeg, (JSAMPROW[]){row}, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    GByteArray *file = g_byte_array_append(g_byte_array_new(), bytes, (guint)size);
    free(bytes);
    return file;
}

/* A copy in which `text` replaces `count` bytes. */
static GByteArray *splice(const GByteArray *file, size_t at, size_t count, const char *text,
                          size_t length) {
    GByteArray *copy = g_byte_array_append(g_byte_array_new(), file->data, (guint)at);
    g_byte_array_append(copy, (const uint8_t *)text, (guint)length);
    return g_byte_array_append(copy, file->data + at + count, (guint)(file->len - at - count));
}

static size_t last_marker(const GByteArray *file, uint8_t code) {
    size_t at = file->len - 2;
    while (file->data[at] != 0xFF || file->data[at + 1] != code)
        at--;
    return at;
}

static gsc_image decode(const char *folder, const GByteArray *bytes, size_t side, GError **error) {
    folder_write(folder, "a.jpg", bytes->data, bytes->len);
    g_autofree char *path = g_build_filename(folder, "a.jpg", NULL);
    g_auto(gsc_image_file) file = {0};
    gsc_image image = {0};
    if (gsc_image_open(&file, path, NULL, error)) {
        const bool decoded =
            gsc_image_decode(&file, (gsc_pixel_scale){0}, false, side, &image, error);
        assert_int_equal(gsc_image_verify(&file, &(bool){0}, NULL), decoded);
    }
    return image;
}

/* These two take `changed` over. */
static void assert_refused(const char *folder, GByteArray *changed, const char *cause) {
    GError *error = NULL;
    assert_null(decode(folder, changed, WIDTH, &error).pixels);
    assert_says(error, "a.jpg", cause);
    g_byte_array_unref(changed);
}

static void assert_same(const char *folder, const GByteArray *file, GByteArray *changed) {
    g_auto(gsc_image) wanted = decode(folder, file, WIDTH, NULL);
    g_auto(gsc_image) found = decode(folder, changed, WIDTH, NULL);
    assert_true(wanted.pixels && found.pixels);
    assert_memory_equal(found.pixels, wanted.pixels, sizeof(float) * WIDTH * HEIGHT);
    g_byte_array_unref(changed);
}

static void lost_bytes_are_refused(void **state) {
    for (jpeg_form form = BASELINE; form <= RESTARTS; form++) {
        g_autoptr(GByteArray) file = encode(form);
        for (size_t tenth = 1; tenth <= 7; tenth++)
            assert_refused(*state, splice(file, file->len * tenth / 10, 4096, "", 0), "damaged");
    }
}

/* No Huffman code is all ones. 0xFF is followed by a zero so that it is no marker. */
static void an_invalid_code_is_refused(void **state) {
    g_autoptr(GByteArray) file = encode(BASELINE);
    assert_refused(*state, splice(file, file->len / 2, 0, "\xFF\0\xFF\0\xFF\0\xFF\0\xFF\0\xFF", 12),
                   "bad Huffman code");
}

static void a_lost_scan_is_refused(void **state) {
    g_autoptr(GByteArray) file = encode(PROGRESSIVE);
    const size_t at = last_marker(file, SCAN);
    assert_refused(*state, splice(file, at, file->len - 2 - at, "", 0), "scans are missing");
}

static void data_left_after_a_scan_is_refused(void **state) {
    g_autoptr(GByteArray) file = encode(BASELINE);
    const char rest[] = "what a decoder that lost its place leaves";
    assert_refused(*state, splice(file, file->len - 2, 0, rest, sizeof rest - 1), "extraneous");
}

static void padding_is_passed_over(void **state) {
    static const char zeros[40];
    for (jpeg_form form = BASELINE; form <= RESTARTS; form++) {
        g_autoptr(GByteArray) file = encode(form);
        assert_same(*state, file, splice(file, last_marker(file, SCAN), 0, "stray", 5));
        for (size_t count = 1; count <= sizeof zeros; count += 3) {
            assert_same(*state, file, splice(file, file->len - 2, 0, zeros, count));
            for (uint8_t k = 0; form == RESTARTS && k < 8; k++)
                assert_same(*state, file,
                            splice(file, last_marker(file, JPEG_RST0 + k), 0, zeros, count));
        }
    }
}

/* A frame of Motion JPEG leaves out the standard tables. */
static void huffman_tables_may_be_left_out(void **state) {
    g_autoptr(GByteArray) file = encode(BASELINE);
    const size_t second = last_marker(file, HUFFMAN_TABLE);
    g_autoptr(GByteArray) fewer = splice(file, second, last_marker(file, SCAN) - second, "", 0);
    const size_t first = last_marker(fewer, HUFFMAN_TABLE);
    assert_same(*state, file, splice(fewer, first, second - first, "", 0));
}

static void scans_are_limited(void **state) {
    assert_refused(*state, encode(MANY_SCANS), "more than 500 scans");
}

static void a_reduced_decoding_matches_the_scaled_image(void **state) {
    g_autoptr(GByteArray) file = encode(BASELINE);
    for (size_t side = 20; side <= 110; side++) {
        g_auto(gsc_image) wanted = decode(*state, file, WIDTH, NULL);
        g_auto(gsc_image) found = decode(*state, file, side, NULL);
        assert_true(picture_scale(&wanted, side, NULL));
        assert_int_equal(found.width, side);
        assert_int_equal(found.height, lround((double)side * HEIGHT / WIDTH));
        double distance = 0;
        for (size_t i = 0; i < side * found.height; i++)
            distance += fabsf(found.pixels[i] - wanted.pixels[i]);
        assert_near(distance / (double)(side * found.height), 0, 0.02);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(lost_bytes_are_refused),
        folder_test(an_invalid_code_is_refused),
        folder_test(a_lost_scan_is_refused),
        folder_test(data_left_after_a_scan_is_refused),
        folder_test(padding_is_passed_over),
        folder_test(huffman_tables_may_be_left_out),
        folder_test(scans_are_limited),
        folder_test(a_reduced_decoding_matches_the_scaled_image),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
