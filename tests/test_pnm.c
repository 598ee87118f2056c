/* PBM, PGM and PPM files, laid out by hand. */
#include <string.h>

#include "support/blocks.h"
#include "support/check.h"
#include "support/folder.h"

#define FILE_OF(text)                                                                              \
    g_byte_array_append(g_byte_array_new(), (const uint8_t *)(text), sizeof(text) - 1)
#define assert_pnm_refused(text, cause) assert_image_refused(*state, text, sizeof(text) - 1, cause)

/* Takes the file, which has three pixels. */
static void assert_levels(const char *folder, GByteArray *file, double a, double b, double c) {
    g_auto(gsc_image) image = image_in_grey(folder, file);
    assert_int_equal(image.width * image.height, 3);
    assert_near(image.pixels[0], a, 1e-5);
    assert_near(image.pixels[1], b, 1e-5);
    assert_near(image.pixels[2], c, 1e-5);
    g_byte_array_unref(file);
}

static void every_kind_gives_its_levels(void **state) {
    assert_levels(*state, FILE_OF("P1\n3 1\n011"), 1, 0, 0);
    assert_levels(*state, FILE_OF("P4\n1 3\n\x7F\x80\xFF"), 1, 0, 0);
    assert_levels(*state, FILE_OF("P2 # by hand\r\n3 1\r\n5\r\n0 1 #\r\n5\r\n"), 0, 0.2, 1);
    assert_levels(*state, FILE_OF("P5\n#\n3 1 255\n\n\x33\xFF"), 10.0 / 255, 0.2, 1);
    assert_levels(*state, FILE_OF("P5\r\n3 1\r\n255\r\n\0\x33\xFF"), 0, 0.2, 1);
    assert_levels(*state, FILE_OF("P5 3 1 1000\n\0\0\x01\xF4\x03\x20"), 0, 0.5, 0.8);
}

static void the_headers_white_becomes_65535(void **state) {
    assert_levels(*state, FILE_OF("P2 3 1 4095 0 819 4095\n"), 0, 0.2, 1);
    assert_levels(*state, FILE_OF("P2 3 1 65535 0 819 4095\n"), 0, 0.2, 1); /* 12 bits in 16 */
}

static void colours_are_those_of_a_png(void **state) {
    g_autoptr(GByteArray) text = FILE_OF("P3 2 1 255 200 10 30 7 99 250\n");
    g_autoptr(GByteArray) binary = FILE_OF("P6 2 1 255\n\xC8\x0A\x1E\x07\x63\xFA");
    g_autoptr(GByteArray) png = picture_encode(PICTURE_PNG, binary->data + 11, 2, 1, 3);
    assert_same_pixels(*state, text, png);
    assert_same_pixels(*state, binary, png);
    assert_every_cut_refused(*state, binary);
}

static void faults_are_named(void **state) {
    assert_pnm_refused("P2 3 1 255 1 2 ", "cut short");
    assert_pnm_refused("P5 3 1 25", "cut short");
    assert_pnm_refused("P2 3 1 255 1 2 x", "in place of a number");
    assert_pnm_refused("P2 1 1 9 10", "above the header's largest value");
    assert_pnm_refused("P5 1 1 0 a", "header is invalid");
    assert_pnm_refused("P5 0 1 255 ", "no pixels");
    assert_pnm_refused("P5 1 1 255 ab", "more samples");
    assert_pnm_refused("P5 1 1 255 aP5 1 1 255 b", "with more than one picture");
    assert_pnm_refused("P5 16385 16384 255 a", "268451840 pixels");
    assert_pnm_refused("P5 4294967297 1 255 a", "the limit");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(every_kind_gives_its_levels),
        folder_test(the_headers_white_becomes_65535),
        folder_test(colours_are_those_of_a_png),
        folder_test(faults_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
