/* Patches, colour, contrast, RootSIFT, scales and position, against their definitions. */
#include <math.h>

/* stb's resizer is the independent truth for scales. The program does not use it. */
#ifndef __clang_analyzer__
#define STB_IMAGE_RESIZE_IMPLEMENTATION
#endif
#include <stb_image_resize.h>

#include "core/matrix.h"
#include "features/descriptor.h"
#include "formats/image.h"
#include "support/check.h"
#include "support/pictures.h"
#include "support/scenes.h"

static gsc_descriptor_options options_of(size_t type, bool colour) {
    gsc_descriptor_options options = default_descriptor();
    options.type = (gsc_descriptor_type)type;
    options.colour = colour;
    return options;
}

static gsc_image colour_scene(size_t width, size_t height) {
    const gsc_image planes = disc_scene(width, GSC_COLOURS * height, 3);
    return (gsc_image){planes.pixels, width, height, true};
}

static void assert_all_near(const float *values, const float *wanted, size_t count, double within) {
    for (size_t i = 0; i < count; i++)
        assert_near(values[i], wanted[i], within);
}

static void patches_are_centred_and_mirrored(void **state G_GNUC_UNUSED) {
    float pixels[] = {1, 2, 3, 4, 5, 6, 11, 12, 13, 14, 15, 16, 21, 22, 23, 24, 25, 26};
    gsc_descriptor_options options = options_of(GSC_DESCRIPTOR_PATCHES, false);
    options.margin = 0;
    options.step = 2;
    options.patches.side = 3;
    g_auto(gsc_matrix) grey = describe_scene(&options, &(gsc_image){pixels, 3, 2, false});
    assert_true(grey.rows == 2 && grey.cols == 9);
    assert_all_near(grey.data, (float[]){1, 1, 2, 1, 1, 2, 4, 4, 5, 2, 3, 3, 2, 3, 3, 5, 6, 6}, 18,
                    0);

    options.colour = true;
    options.patches.side = 2;
    g_auto(gsc_matrix) colour = describe_scene(&options, &(gsc_image){pixels, 3, 2, true});
    assert_true(colour.rows == 2 && colour.cols == 12);
    assert_all_near(colour.data, (float[]){1, 2, 4, 5, 11, 12, 14, 15, 21, 22, 24, 25}, 12, 0);
}

/* The mean is 0.5, and the variance 0.04. */
static void contrast_follows_coates_and_ng(void **state G_GNUC_UNUSED) {
    gsc_descriptor_options options = options_of(GSC_DESCRIPTOR_PATCHES, false);
    options.margin = 0;
    options.patches.side = 2;
    options.contrast = true;
    options.position = 2;
    const gsc_image image = {(float[]){0.3f, 0.7f, 0.7f, 0.3f}, 2, 2, false};
    g_auto(gsc_matrix) found = describe_scene(&options, &image);
    const float v = 51 / sqrtf(51 * 51 + 10);
    assert_int_equal(found.cols, 6);
    assert_all_near(found.data, (float[]){-v, v, v, -v, -0.5f, -0.5f}, 6, 1e-6);
}

static void root_sift_squares_to_the_histogram(void **state G_GNUC_UNUSED) {
    g_auto(gsc_image) image = disc_scene(60, 50, 1);
    g_auto(gsc_image) blank = flat_scene(30, 30, 0.4f);
    gsc_descriptor_options options = options_of(GSC_DESCRIPTOR_SIFT, false);
    g_auto(gsc_matrix) plain = describe_scene(&options, &image);
    options.sift.root = true;
    g_auto(gsc_matrix) root = describe_scene(&options, &image);
    for (size_t i = 0; i < plain.rows; i++) {
        double sum = 0;
        for (size_t k = 0; k < 128; k++)
            sum += gsc_matrix_row(plain, i)[k];
        for (size_t k = 0; k < 128; k++)
            assert_near(pow(gsc_matrix_row(root, i)[k], 2) * sum, gsc_matrix_row(plain, i)[k],
                        1e-5);
    }
    g_auto(gsc_matrix) nothing = describe_scene(&options, &blank);
    assert_near(gsc_dot(nothing.data, nothing.data, 128), 0, 0);
}

static double opponent(const gsc_image *image, long x, long y, size_t channel) {
    const long width = (long)image->width, height = (long)image->height;
    x = x < 0 ? -1 - x : MIN(x, 2 * width - 1 - x);
    y = y < 0 ? -1 - y : MIN(y, 2 * height - 1 - y);
    const float *red = image->pixels + y * width + x;
    const double r = red[0], g = red[width * height], b = red[2 * width * height];
    return (double[]){(r + g + b) / 3 - 0.5, r - g, (r + g) / 2 - b}[channel];
}

/* Value k of the colour statistics at (x, y), before their scaling. */
static double plain_statistic(const gsc_image *image, long x, long y, size_t k) {
    const long left = k / 6 % 2 ? x : x - 11, top = k / 12 ? y : y - 11;
    double mean = 0, variance = 0;
    for (long i = 0; i < 144; i++)
        mean += opponent(image, left + i % 12, top + i / 12, k % 3) / 144;
    for (long i = 0; i < 144; i++)
        variance += pow(opponent(image, left + i % 12, top + i / 12, k % 3) - mean, 2) / 144;
    const double value = k % 6 < 3 ? mean : sqrt(variance);
    return k % 6 ? value / sqrt(fabs(value) + 0.01) : value;
}

static void colour_statistics_follow_the_grey_descriptor(void **state G_GNUC_UNUSED) {
    g_auto(gsc_image) image = colour_scene(33, 56);
    g_auto(gsc_image) luma = flat_scene(33, 56, 0);
    for (size_t i = 0, n = luma.width * luma.height; i < n; i++)
        luma.pixels[i] = 0.299f * image.pixels[i] + 0.587f * image.pixels[n + i] +
                         0.114f * image.pixels[2 * n + i];
    for (size_t step = 3; step < 30; step += 12) {
        gsc_descriptor_options options = options_of(GSC_DESCRIPTOR_GABOR, false);
        options.step = step;
        options.margin = 1;
        g_auto(gsc_matrix) grey = describe_scene(&options, &luma);
        options.colour = true;
        options.colour_weight = 2;
        g_auto(gsc_matrix) found = describe_scene(&options, &image);
        assert_true(found.rows == grey.rows && found.cols == 108 + 24);
        const double gain = 2 * sqrt(0.13 / 3 / 0.86);
        for (size_t i = 0, columns = 30 / step + 1; i < found.rows; i++) {
            const long x = (long)(1 + i % columns * step), y = (long)(1 + i / columns * step);
            assert_all_near(gsc_matrix_row(found, i), gsc_matrix_row(grey, i), 108, 1e-4);
            for (size_t k = 0; k < 24; k++)
                assert_near(gsc_matrix_row(found, i)[108 + k],
                            gain * plain_statistic(&image, x, y, k), 1e-4);
        }
    }
}

static void a_grey_image_has_no_chroma(void **state G_GNUC_UNUSED) {
    g_auto(gsc_image) image = disc_scene(40, 40, 2);
    const gsc_descriptor_options options = options_of(GSC_DESCRIPTOR_SIFT, true);
    g_auto(gsc_matrix) found = describe_scene(&options, &image);
    for (size_t i = 0; i < found.rows; i++)
        for (size_t k = 0; k < GSC_COLOUR_SIZE; k++)
            assert_int_equal(gsc_matrix_row(found, i)[128 + k] == 0, k % 3 != 0);
}

static void resampling_agrees_with_stb(void **state G_GNUC_UNUSED) {
    static const size_t cases[][3] = {{61, 47, 6},   {61, 47, 30}, {47, 61, 43}, {61, 47, 60},
                                      {61, 47, 244}, {40, 1, 28},  {1, 1, 4},    {3, 2, 1}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_auto(gsc_image) source = colour_scene(cases[i][0], cases[i][1]);
        g_auto(gsc_image) scaled = colour_scene(cases[i][0], cases[i][1]);
        assert_true(picture_scale(&scaled, cases[i][2], NULL));
        const size_t count = scaled.width * scaled.height;
        g_autofree float *wanted = g_new(float, count);
        for (size_t c = 0; c < GSC_COLOURS; c++) {
            assert_true(stbir_resize_float(gsc_image_plane(&source, c).pixels, (int)source.width,
                                           (int)source.height, 0, wanted, (int)scaled.width,
                                           (int)scaled.height, 0, 1));
            for (size_t k = 0; k < count; k++)
                wanted[k] = CLAMP(wanted[k], 0, 1);
            assert_all_near(gsc_image_plane(&scaled, c).pixels, wanted, count, 1e-4);
        }
    }
}

/* At 0.2 the image is too small for a descriptor. */
static void a_scale_is_the_resized_image(void **state G_GNUC_UNUSED) {
    static const double factors[] = {0.5, 0.2, 1, 1.3};
    g_auto(gsc_image) image = colour_scene(80, 70);
    for (size_t type = 0; gsc_descriptor_name(type); type++) {
        gsc_descriptor_options single = options_of(type, true);
        single.position = 3;
        gsc_descriptor_options options = single;
        options.scales.count = G_N_ELEMENTS(factors);
        memcpy(options.scales.factors, factors, sizeof factors);
        g_auto(gsc_matrix) joined = describe_scene(&options, &image);
        assert_int_equal(joined.rows, 2 * 2 + 0 + 8 * 7 + 12 * 10);
        assert_int_equal(joined.rows, gsc_descriptor_count(&options, 80, 70));
        for (size_t s = 0, first = 0; s < G_N_ELEMENTS(factors); s++) {
            g_auto(gsc_image) resized = colour_scene(80, 70);
            assert_true(picture_scale(&resized, (size_t)lround(80 * factors[s]), NULL));
            g_auto(gsc_matrix) wanted = describe_scene(&single, &resized);
            assert_all_near(gsc_matrix_row(joined, first), wanted.data, wanted.rows * wanted.cols,
                            1e-3);
            first += wanted.rows;
        }
    }
}

/* Pixel (13, 13) of the half-sized image covers pixels 26 and 27 of the whole one. */
static void positions_lie_in_the_given_image(void **state G_GNUC_UNUSED) {
    g_auto(gsc_image) image = flat_scene(108, 54, 0);
    gsc_descriptor_options options = options_of(GSC_DESCRIPTOR_PATCHES, false);
    options.position = 2;
    options.scales.factors[0] = 0.5;
    gsc_auto(gsc_extractor) extractor = {0};
    gsc_descriptors found;
    assert_int_equal(gsc_extractor_run(&extractor, &options, &image, &found, NULL), GSC_OK);
    assert_true(found.width == 108 && found.height == 54 && found.values.rows == 4);
    assert_near(found.factors[3], 0.5, 0);
    assert_near(found.positions[1].x, 40.5, 0);
    assert_near(found.positions[1].y, 26.5, 0);
    assert_all_near(found.values.data + 64, (float[]){-0.5f, 0}, 2, 1e-6);
}

/* The refusal comes before any pixel is read. */
static void a_scale_cannot_pass_the_pixel_limit(void **state G_GNUC_UNUSED) {
    gsc_descriptor_options options = options_of(GSC_DESCRIPTOR_GABOR, false);
    options.step = 1024;
    options.scales.factors[0] = 4;
    gsc_auto(gsc_extractor) extractor = {0};
    gsc_descriptors found;
    gsc_error error;
    assert_int_equal(gsc_extractor_run(&extractor, &options, &(gsc_image){NULL, 5000, 4000, false},
                                       &found, &error),
                     GSC_INVALID);
    assert_non_null(strstr(error.message, "20000 x 16000"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(patches_are_centred_and_mirrored),
        cmocka_unit_test(contrast_follows_coates_and_ng),
        cmocka_unit_test(root_sift_squares_to_the_histogram),
        cmocka_unit_test(colour_statistics_follow_the_grey_descriptor),
        cmocka_unit_test(a_grey_image_has_no_chroma),
        cmocka_unit_test(resampling_agrees_with_stb),
        cmocka_unit_test(a_scale_is_the_resized_image),
        cmocka_unit_test(positions_lie_in_the_given_image),
        cmocka_unit_test(a_scale_cannot_pass_the_pixel_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
