/* What every type of descriptor owes to its caller, and SIFT's own properties. */
#include <math.h>
#include <string.h>

#include "config/config.h"
#include "core/matrix.h"
#include "support/check.h"
#include "support/program.h"
#include "support/scenes.h"

static gsc_descriptor_options defaults_of(size_t type) {
    gsc_descriptor_options options = default_descriptor();
    options.type = (gsc_descriptor_type)type;
    return options;
}

static double row_length(gsc_matrix values, size_t row) {
    return sqrt(gsc_dot(gsc_matrix_row(values, row), gsc_matrix_row(values, row), values.cols));
}

static void the_grid_keeps_its_margin(void **state) {
    (void)state;
    static const struct {
        size_t width, height, columns, rows;
    } cases[] = {{0, 0, 0, 0},   {1, 1, 0, 0},   {26, 90, 0, 10},   {90, 26, 10, 0},
                 {27, 27, 1, 1}, {33, 34, 1, 2}, {500, 333, 68, 44}};
    static const size_t sizes[] = {108, 128, 64};
    for (size_t type = 0; gsc_descriptor_name(type); type++) {
        const gsc_descriptor_options options = defaults_of(type);
        if (type < sizeof sizes / sizeof *sizes)
            assert_int_equal(gsc_descriptor_size(&options), sizes[type]);
        gsc_auto(gsc_extractor) extractor = {0};
        for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
            const size_t columns = cases[i].columns, rows = cases[i].rows;
            gsc_image image = disc_scene(cases[i].width, cases[i].height, i);
            gsc_descriptors found;
            assert_int_equal(gsc_extractor_run(&extractor, &options, &image, &found, NULL), GSC_OK);
            assert_int_equal(found.values.rows, columns * rows);
            assert_int_equal(found.values.cols, gsc_descriptor_size(&options));
            for (size_t k = 0; k < columns * rows; k++) {
                const size_t column = k % columns, row = k / columns;
                assert_near(found.positions[k].x, 13 + 7 * column, 0);
                assert_near(found.positions[k].y, 13 + 7 * row, 0);
                const double length = row_length(found.values, k);
                if (type == GSC_DESCRIPTOR_GABOR || (type == GSC_DESCRIPTOR_SIFT && length > 0))
                    assert_near(length, 1, 1e-4);
                assert_true(isfinite(length));
            }
            gsc_image_free(&image);
        }
    }
}

static void blank_images_give_next_to_nothing(void **state) {
    (void)state;
    static const float greys[] = {0, 0.37f, 1};
    for (size_t type = 0; gsc_descriptor_name(type); type++)
        for (size_t i = 0; i < 3; i++)
            for (size_t side = 1; side < 100; side *= 4) {
                gsc_descriptor_options options = defaults_of(type);
                options.margin = 0;
                options.contrast = type == GSC_DESCRIPTOR_PATCHES;
                gsc_image image = flat_scene(side, side, greys[i]);
                gsc_matrix found = describe_scene(&options, &image);
                assert_true(found.rows > 0);
                for (size_t k = 0; k < found.rows; k++)
                    assert_at_most(row_length(found, k), 0.01);
                gsc_matrix_free(&found);
                gsc_image_free(&image);
            }
}

static void earlier_images_leave_no_trace(void **state) {
    (void)state;
    for (size_t type = 0; gsc_descriptor_name(type); type++) {
        const gsc_descriptor_options options = defaults_of(type);
        gsc_auto(gsc_extractor) extractor = {0};
        for (size_t i = 0; i < 6; i++) {
            gsc_image image = disc_scene(30 + i * 67 % 150, 30 + i * 41 % 90, i);
            gsc_matrix fresh = describe_scene(&options, &image);
            gsc_descriptors reused;
            assert_int_equal(gsc_extractor_run(&extractor, &options, &image, &reused, NULL),
                             GSC_OK);
            assert_memory_equal(reused.values.data, fresh.data,
                                fresh.rows * fresh.cols * sizeof(float));
            gsc_matrix_free(&fresh);
            gsc_image_free(&image);
        }
    }
}

/* Both grids have a point at (41, 41). */
static void a_descriptor_depends_on_its_position_and_not_on_the_grid(void **state) {
    (void)state;
    gsc_image image = disc_scene(83, 83, 7);
    for (size_t type = 0; gsc_descriptor_name(type); type++) {
        gsc_descriptor_options options = defaults_of(type);
        gsc_matrix dense = describe_scene(&options, &image);
        options.margin = 41;
        gsc_matrix single = describe_scene(&options, &image);
        assert_int_equal(single.rows, 1);
        for (size_t k = 0; k < single.cols; k++)
            assert_near(single.data[k], gsc_matrix_row(dense, dense.rows / 2)[k], 1e-3);
        gsc_matrix_free(&dense);
        gsc_matrix_free(&single);
    }
    gsc_image_free(&image);
}

/* An edge that rises to the right, through the grid point, has gradients in orientation 0 alone.
 * They fall in the two middle columns of cells, as much in one as in the other. */
static void sift_is_centred_on_its_grid_point(void **state) {
    (void)state;
    gsc_descriptor_options options = defaults_of(GSC_DESCRIPTOR_SIFT);
    options.margin = 30;
    gsc_image image = flat_scene(61, 61, 0);
    for (size_t i = 0; i < image.width * image.height; i++)
        image.pixels[i] = 0.5f * (float)((i % 61 >= 30) + (i % 61 > 30));
    gsc_matrix found = describe_scene(&options, &image);
    for (size_t k = 0; k < 128; k++) {
        const size_t orientation = k % 8, column = k / 8 % 4;
        const bool on_edge = orientation == 0 && (column == 1 || column == 2);
        assert_near(found.data[k], on_edge ? 1 / sqrt(8) : 0, 0.01);
    }
    gsc_matrix_free(&found);
    gsc_image_free(&image);
}

static void extreme_settings_work_on_a_small_image(void **state) {
    (void)state;
    gsc_image image = disc_scene(9, 5, 8);
    for (size_t type = 0; gsc_descriptor_name(type); type++) {
        gsc_descriptor_options options = defaults_of(type);
        options.step = 1024;
        options.margin = 2;
        options.gabor = (gsc_gabor_options){2, {256, 16}, {0.5, 256}, {256, 0}};
        options.sift.bin = 64;
        options.patches.side = 64;
        gsc_matrix found = describe_scene(&options, &image);
        assert_int_equal(found.rows, 1);
        assert_at_most(row_length(found, 0), type == GSC_DESCRIPTOR_PATCHES ? 64 : 1.0001);
        gsc_matrix_free(&found);
    }
    gsc_image_free(&image);
}

/* The extractor checks none of these, so a config must. */
static void bad_options_are_named(void **state) {
    (void)state;
    static const char *const settings[] = {"type=99",
                                           "step=0",
                                           "margin=1025",
                                           "scales=[]",
                                           "scales=[4.5]",
                                           "colour_weight=-1",
                                           "position=nan",
                                           "patch=0",
                                           "wavelengths=[4,4,4,4,4,4,4,4,4]",
                                           "wavelengths=[4,8,1.5]",
                                           "blurs=[2,nan,6]",
                                           "radii=[-1,8,14]",
                                           "bin=0",
                                           "bin=5"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        gsc_config config = gsc_config_defaults();
        g_autoptr(GError) error = NULL;
        g_autofree char *setting = g_strconcat("descriptor.", settings[i], NULL);
        if (g_str_has_prefix(settings[i], "bin"))
            assert_true(gsc_config_override(&config, "descriptor.type=sift", NULL));
        assert_false(gsc_config_override(&config, setting, &error) &&
                     gsc_config_check(&config, &error));
        assert_contains(error->message, g_strdelimit(setting, "=", '\0'));
    }

    gsc_descriptor_options options = default_descriptor();
    gsc_auto(gsc_extractor) extractor = {0};
    gsc_error error;
    options.kernel = (gsc_kernel)99;
    assert_int_equal(
        gsc_extractor_run(&extractor, &options, &(gsc_image){0}, &(gsc_descriptors){0}, &error),
        GSC_INVALID);
    assert_contains(error.message, "kernel");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_grid_keeps_its_margin),
        cmocka_unit_test(blank_images_give_next_to_nothing),
        cmocka_unit_test(earlier_images_leave_no_trace),
        cmocka_unit_test(a_descriptor_depends_on_its_position_and_not_on_the_grid),
        cmocka_unit_test(sift_is_centred_on_its_grid_point),
        cmocka_unit_test(extreme_settings_work_on_a_small_image),
        cmocka_unit_test(bad_options_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
