#include <math.h>

#include "core/matrix.h"
#include "core/random.h"
#include "support/check.h"
#include "support/kernels.h"
#include "support/plain_gabor.h"
#include "support/scenes.h"

/* What summing the blur over a lattice may cost: over an image, and for its worst descriptor. */
static const double LATTICE_ERROR = 0.01, WORST_LATTICE_ERROR = 0.025;

static void assert_close(gsc_matrix found, gsc_matrix wanted, double overall, double worst) {
    assert_true(wanted.rows > 0);
    assert_int_equal(found.rows, wanted.rows);
    assert_int_equal(found.cols, wanted.cols);
    double errors = 0;
    for (size_t i = 0; i < wanted.rows; i++) {
        double error = 0;
        for (size_t k = 0; k < wanted.cols; k++)
            error += pow(gsc_matrix_row(found, i)[k] - gsc_matrix_row(wanted, i)[k], 2);
        assert_at_most(sqrt(error), worst);
        errors += error;
    }
    /* A descriptor has length 1 unless it lacks contrast. */
    assert_at_most(sqrt(errors / (double)wanted.rows), overall);
}

/* Checks the kernel against the definition and against the portable one. Frees the image. */
static void check_kernels(gsc_descriptor_options options, gsc_image image, double overall,
                          double worst) {
    options.kernel = GSC_KERNEL_PORTABLE;
    gsc_matrix wanted = plain_gabor(&options, &image), portable = describe_scene(&options, &image);
    options.kernel = tested_kernel;
    gsc_matrix found = describe_scene(&options, &image);
    assert_close(found, wanted, overall, worst);
    assert_close(found, portable, 1e-5, 1e-4);
    gsc_matrix_free(&found);
    gsc_matrix_free(&portable);
    gsc_matrix_free(&wanted);
    gsc_image_free(&image);
}

static void defaults_follow_the_definition(void **state) {
    (void)state;
    check_kernels(default_descriptor(), disc_scene(97, 70, 1), LATTICE_ERROR, WORST_LATTICE_ERROR);
}

/* A blur this narrow makes every pixel a lattice point, which leaves only rounding. */
static void filters_are_exact(void **state) {
    (void)state;
    gsc_descriptor_options options = default_descriptor();
    options.margin = 2;
    options.gabor = (gsc_gabor_options){3, {3, 7.5, 16}, {0.7, 0.7, 0.8}, {1, 5, 14}};
    check_kernels(options, disc_scene(53, 41, 2), 1e-4, 1e-4);
}

static void any_settings_follow_the_definition(void **state) {
    (void)state;
    for (uint64_t seed = 0; seed < 30; seed++) {
        gsc_random random = gsc_random_stream(seed, 1);
        gsc_descriptor_options options = default_descriptor();
        options.step = 3 + gsc_random_below(&random, 25);
        options.margin = gsc_random_below(&random, 6);
        options.gabor.scales = 1 + seed % 2;
        for (size_t i = 0; i < options.gabor.scales; i++) {
            options.gabor.wavelengths[i] = 2 + 12 * gsc_random_uniform(&random);
            options.gabor.blurs[i] = 0.5 + 4 * gsc_random_uniform(&random);
            options.gabor.radii[i] = 12 * gsc_random_uniform(&random);
        }
        const size_t width = 2 * options.margin + 1 + gsc_random_below(&random, 60);
        const size_t height = 2 * options.margin + 1 + gsc_random_below(&random, 40);
        check_kernels(options, disc_scene(width, height, seed), 2 * LATTICE_ERROR,
                      WORST_LATTICE_ERROR);
    }
}

/* A wave of amplitude a has a magnitude of a / 2 in its own filter, which has a gain of 1. This one
 * is faint enough for the descriptor to be divided by 0.3. */
static void a_wave_excites_its_own_filter(void **state) {
    (void)state;
    const double amplitude = 0.004;
    gsc_descriptor_options options = default_descriptor();
    options.margin = 60;
    for (size_t scale = 0; scale < 3; scale++)
        for (size_t orientation = 0; orientation < 4; orientation++) {
            gsc_image image = wave_scene(121, options.gabor.wavelengths[scale],
                                         (double)orientation * M_PI / 4, amplitude);
            gsc_matrix found = describe_scene(&options, &image);
            const double peak = sqrt(amplitude / 2) / 0.3;
            for (size_t k = 0; k < 108; k++)
                if (k / 36 == scale && k % 4 == orientation)
                    assert_near(found.data[k], peak, 0.01 * peak);
                else
                    assert_at_most(found.data[k], 0.7 * peak);
            gsc_matrix_free(&found);
            gsc_image_free(&image);
        }
}

static void mirroring_the_image_permutes_the_values(void **state) {
    (void)state;
    enum { COLUMNS = 8, WIDTH = 2 * 13 + 7 * (COLUMNS - 1) + 1, HEIGHT = 50 };
    static const size_t opposite_point[9] = {0, 5, 4, 3, 2, 1, 8, 7, 6};
    const gsc_descriptor_options options = default_descriptor();
    gsc_image image = disc_scene(WIDTH, HEIGHT, 3), mirrored = flat_scene(WIDTH, HEIGHT, 0);
    for (size_t i = 0; i < image.width * image.height; i++)
        mirrored.pixels[i] = image.pixels[i / WIDTH * WIDTH + WIDTH - 1 - i % WIDTH];

    gsc_matrix plain = describe_scene(&options, &image), wanted;
    gsc_matrix found = describe_scene(&options, &mirrored);
    assert_int_equal(gsc_matrix_new(&wanted, plain.rows, plain.cols, NULL), GSC_OK);
    for (size_t i = 0; i < plain.rows; i++) {
        const float *row = gsc_matrix_row(plain, i / COLUMNS * COLUMNS + COLUMNS - 1 - i % COLUMNS);
        for (size_t k = 0; k < plain.cols; k++)
            gsc_matrix_row(wanted, i)[k] =
                row[k / 36 * 36 + opposite_point[k % 36 / 4] * 4 + (4 - k % 4) % 4];
    }
    assert_close(found, wanted, 2 * LATTICE_ERROR, 2 * WORST_LATTICE_ERROR);
    gsc_matrix_free(&plain);
    gsc_matrix_free(&found);
    gsc_matrix_free(&wanted);
    gsc_image_free(&image);
    gsc_image_free(&mirrored);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        kernel_tests(defaults_follow_the_definition),
        kernel_tests(filters_are_exact),
        kernel_tests(any_settings_follow_the_definition),
        cmocka_unit_test(a_wave_excites_its_own_filter),
        cmocka_unit_test(mirroring_the_image_permutes_the_values),
    };
    return run_kernel_tests(tests, argc > 1 ? argv[1] : NULL);
}
