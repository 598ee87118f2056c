/* Whitening, and the mosaic of a dictionary of patches: on arrays, and then in a run. */
#include <math.h>

#include "core/matrix.h"
#include "features/mosaic.h"
#include "features/normalise.h"
#include "formats/image.h"
#include "formats/npy.h"
#include "model/model.h"
#include "support/blocks.h"
#include "support/check.h"
#include "support/normal.h"
#include "support/program.h"
#include "support/scenes.h"
#include "support/tiny.h"

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_normaliser, gsc_normaliser_free)

/* The rows fill several blocks. */
enum { ROWS = 9001, SIZE = 9 };

/* A random walk along each row, so that neighbours are correlated as pixels are. */
static gsc_matrix walks(void) {
    gsc_random random = gsc_random_stream(1, 0);
    const gsc_matrix x = {calloc(ROWS, SIZE * sizeof(float)), ROWS, SIZE};
    for (size_t i = 0; i < x.rows * x.cols; i++)
        x.data[i] = (i % SIZE ? x.data[i - 1] : 50) + (float)gsc_random_normal(&random);
    return x;
}

/* Fits the normaliser to `x`, and applies it. */
static gsc_normaliser whiten(gsc_matrix *x, gsc_whitening_options options) {
    gsc_normaliser normaliser;
    assert_int_equal(gsc_normaliser_fit(&normaliser, gsc_matrix_view(*x), options, NULL), GSC_OK);
    gsc_normaliser_apply(&normaliser, x);
    return normaliser;
}

static void the_threads_do_not_change_the_fit(void **state) {
    (void)state;
    g_auto(gsc_matrix) x = walks(), y = walks();
    g_auto(gsc_normaliser) one =
        whiten(&x, (gsc_whitening_options){GSC_WHITENING_ZCA, .threads = 1});
    g_auto(gsc_normaliser) three =
        whiten(&y, (gsc_whitening_options){GSC_WHITENING_ZCA, .threads = 3});
    assert_true(one.scale == three.scale);
    assert_memory_equal(x.data, y.data, sizeof(float[ROWS][SIZE]));
}

static double mean_product(gsc_matrix x, size_t a, size_t b) {
    double sum = 0;
    for (size_t i = 0; i < x.rows; i++)
        sum += (double)gsc_matrix_row(x, i)[a] * gsc_matrix_row(x, i)[b];
    return sum / (double)x.rows;
}

static void assert_normalised(gsc_matrix x) {
    double length = 0, sums[SIZE] = {0};
    for (size_t i = 0; i < x.rows; i++) {
        length += sqrt(gsc_dot(gsc_matrix_row(x, i), gsc_matrix_row(x, i), x.cols));
        for (size_t k = 0; k < x.cols; k++)
            sums[k] += gsc_matrix_row(x, i)[k];
    }
    assert_near(length / (double)x.rows, 1, 1e-5);
    for (size_t k = 0; k < x.cols; k++)
        assert_near(sums[k] / (double)x.rows, 0, 1e-5);
}

/* The axes are (0.6, 0.8) and (-0.8, 0.6), with variances 50 and 12.5, whose mean is 31.25. A floor
 * of 1 makes the rows' lengths 10 / sqrt 81.25 and 5 / sqrt 43.75, before the scale. */
static void a_worked_example(void **state G_GNUC_UNUSED) {
    const double first = 10 / sqrt(81.25), second = 5 / sqrt(43.75);
    const double a = 2 * first / (first + second), b = 2 - a;
    const double wanted[][4] = {[GSC_WHITENING_PCA] = {a, 0, 0, b},
                                [GSC_WHITENING_ZCA] = {0.6 * a, 0.8 * a, -0.8 * b, 0.6 * b}};
    for (gsc_whitening_method m = GSC_WHITENING_PCA; m <= GSC_WHITENING_ZCA; m++) {
        gsc_matrix x = {(float[]){7, 10, -3, 5, -5, -6, 5, -1}, 4, 2};
        g_auto(gsc_normaliser) normaliser = whiten(&x, (gsc_whitening_options){m, .floor = 1});
        assert_near(normaliser.mean.data[1], 2, 0);
        for (size_t i = 0; i < 4; i++)
            assert_near(m == GSC_WHITENING_PCA ? fabsf(x.data[i]) : x.data[i], wanted[m][i], 1e-5);
    }
}

static void the_covariance_becomes_a_multiple_of_the_identity(void **state G_GNUC_UNUSED) {
    static const gsc_whitening_options cases[] = {{.method = GSC_WHITENING_PCA},
                                                  {GSC_WHITENING_PCA, .size = 4},
                                                  {.method = GSC_WHITENING_ZCA}};
    for (size_t c = 0; c < G_N_ELEMENTS(cases); c++) {
        g_auto(gsc_matrix) x = walks();
        g_auto(gsc_normaliser) normaliser = whiten(&x, cases[c]);
        assert_int_equal(x.cols, cases[c].size ? cases[c].size : SIZE);
        assert_normalised(x);
        const float *w = normaliser.whitening.data;
        for (size_t a = 0; a < x.cols; a++)
            for (size_t b = 0; b < x.cols; b++) {
                assert_near(mean_product(x, a, b) / mean_product(x, 0, 0), a == b, 1e-4);
                if (cases[c].method == GSC_WHITENING_ZCA)
                    assert_near(w[a * SIZE + b], w[b * SIZE + a], 1e-6);
            }
    }
}

static gsc_matrix walks_with_a_wide_column(float factor) {
    const gsc_matrix x = walks();
    for (size_t i = 0; i < ROWS; i++)
        gsc_matrix_row(x, i)[3] *= factor;
    return x;
}

static void a_wide_column_hides_no_other(void **state G_GNUC_UNUSED) {
    for (gsc_whitening_method m = GSC_WHITENING_PCA; m <= GSC_WHITENING_ZCA; m++) {
        const gsc_whitening_options options = {.method = m};
        g_auto(gsc_matrix) x = walks_with_a_wide_column(5000), y = walks_with_a_wide_column(1e9F);
        g_auto(gsc_normaliser) normaliser G_GNUC_UNUSED = whiten(&x, options);
        for (size_t a = 0; a < SIZE; a++)
            for (size_t b = 0; b < SIZE; b++)
                assert_near(mean_product(x, a, b) / mean_product(x, 0, 0), a == b, 1e-4);

        gsc_normaliser refused;
        gsc_error error;
        assert_int_equal(gsc_normaliser_fit(&refused, gsc_matrix_view(y), options, &error),
                         GSC_INVALID);
        assert_contains(error.message, "too narrow to whiten");
    }
}

/* The last column is the sum of two others, but for rounding. */
static void rounding_is_not_amplified(void **state G_GNUC_UNUSED) {
    g_auto(gsc_matrix) x = walks_with_a_wide_column(5000);
    for (size_t i = 0; i < ROWS; i++)
        gsc_matrix_row(x, i)[SIZE - 1] = gsc_matrix_row(x, i)[0] + gsc_matrix_row(x, i)[3];
    g_auto(gsc_normaliser) pca G_GNUC_UNUSED =
        whiten(&x, (gsc_whitening_options){.method = GSC_WHITENING_PCA});
    for (size_t k = 0; k < SIZE; k++)
        assert_near(mean_product(x, k, k) / mean_product(x, 0, 0), k < SIZE - 1, 0.01);
}

/* The leading axis of a random walk of n steps is sin(pi k / (2n + 1)), for k from 1 to n. */
static void pca_keeps_the_leading_axis(void **state G_GNUC_UNUSED) {
    g_auto(gsc_matrix) x = walks();
    g_auto(gsc_normaliser) normaliser =
        whiten(&x, (gsc_whitening_options){GSC_WHITENING_PCA, .size = 1});
    const float *w = normaliser.whitening.data;
    for (size_t k = 0; k < SIZE; k++)
        assert_near(fabsf(w[k]) / sqrt(gsc_dot(w, w, SIZE)),
                    2 / sqrt(2 * SIZE + 1) * sin(M_PI * (k + 1) / (2 * SIZE + 1)), 0.01);
}

static double share_of_last_two(gsc_matrix x) {
    double all = 0, last = 0;
    for (size_t k = 0; k < x.cols; k++) {
        all += mean_product(x, k, k);
        last += k + 2 >= x.cols ? mean_product(x, k, k) : 0;
    }
    return last / all;
}

static void passed_values_keep_their_share_of_the_variance(void **state G_GNUC_UNUSED) {
    g_auto(gsc_matrix) plain = walks(), x = walks();
    g_auto(gsc_normaliser) none = whiten(&plain, (gsc_whitening_options){0});
    g_auto(gsc_normaliser) pca =
        whiten(&x, (gsc_whitening_options){GSC_WHITENING_PCA, 3, 0.1, 2, 1});
    assert_int_equal(x.cols, 5);
    assert_normalised(x);
    assert_near(share_of_last_two(x), share_of_last_two(plain), 1e-5);
    for (size_t i = 0; i < ROWS; i++)
        for (size_t k = 0; k < 2; k++)
            assert_near(gsc_matrix_row(x, i)[3 + k] / pca.scale,
                        gsc_matrix_row(plain, i)[7 + k] / none.scale, 1e-4);
}

/* Rows on one line, at sizes whose squares are not floats, and then rows that are all alike. */
static void axes_without_variance_map_to_zero(void **state G_GNUC_UNUSED) {
    static const float sizes[] = {1, 1e25f, 1e-25f, 0};
    for (size_t i = 0; i < G_N_ELEMENTS(sizes); i++) {
        const float s = sizes[i];
        gsc_matrix x = {(float[]){3 * s, 4 * s, -3 * s, -4 * s}, 2, 2};
        gsc_matrix across = {(float[]){4 * s, -3 * s}, 1, 2};
        g_auto(gsc_normaliser) zca =
            whiten(&x, (gsc_whitening_options){.method = GSC_WHITENING_ZCA});
        gsc_normaliser_apply(&zca, &across);
        assert_near(x.data[0], s > 0 ? 0.6 : 0, 1e-5);
        assert_near(x.data[1], s > 0 ? 0.8 : 0, 1e-5);
        assert_near(hypotf(across.data[0], across.data[1]), 0, 1e-5);
    }
}

/* The last value of each word is no pixel. */
static void a_mosaic_stretches_each_tile(void **state G_GNUC_UNUSED) {
    gsc_descriptor_options options = default_descriptor();
    options.patches.side = 2;
    const float words[] = {-2, 2, 1, 0, 99, 0, 0, 0, 0, 99, 0.01f, 0.01f, -0.04f, 0, 99};
    const uint8_t grey[][5] = {{0, 255, 255, 128, 128},
                               {191, 128, 255, 128, 128},
                               {255, 255, 255, 255, 255},
                               {159, 159, 255, 255, 255},
                               {0, 128, 255, 255, 255}};
    gsc_mosaic mosaic;
    assert_int_equal(
        gsc_mosaic_draw(&mosaic, (gsc_view){words, 3, 5}, (gsc_view){0}, &options, NULL), GSC_OK);
    assert_true(mosaic.width == 5 && mosaic.height == 5 && mosaic.channels == 1);
    assert_memory_equal(mosaic.pixels, grey, sizeof grey);
    free(mosaic.pixels);

    options.colour = true;
    const uint8_t colour[] = {0, 255, 128, 128, 191, 128, 128, 128, 128, 128, 128, 159};
    const float planes[] = {-4, 0, 0, 0, 4, 2, 0, 0, 0, 0, 0, 1};
    assert_int_equal(
        gsc_mosaic_draw(&mosaic, (gsc_view){planes, 1, 12}, (gsc_view){0}, &options, NULL), GSC_OK);
    assert_true(mosaic.width == 2 && mosaic.height == 2 && mosaic.channels == 3);
    assert_memory_equal(mosaic.pixels, colour, sizeof colour);
    free(mosaic.pixels);
}

static void pca_and_zca_draw_the_same_mosaic(void **state G_GNUC_UNUSED) {
    gsc_descriptor_options options = default_descriptor();
    options.patches.side = 2;
    g_auto(gsc_matrix) x = walks(), y = walks();
    g_auto(gsc_normaliser) pca =
        whiten(&x, (gsc_whitening_options){GSC_WHITENING_PCA, 0, 0.1, 5, 1});
    g_auto(gsc_normaliser) zca =
        whiten(&y, (gsc_whitening_options){GSC_WHITENING_ZCA, 0, 0.1, 5, 1});
    assert_near(pca.scale, zca.scale, 1e-6);
    gsc_mosaic turned, wanted;
    gsc_mosaic_draw(&turned, (gsc_view){x.data, 20, SIZE}, gsc_matrix_view(pca.whitening), &options,
                    NULL);
    gsc_mosaic_draw(&wanted, (gsc_view){y.data, 20, SIZE}, (gsc_view){0}, &options, NULL);
    assert_true(turned.width == 14 && turned.height == 11);
    for (size_t i = 0; i < turned.width * turned.height; i++)
        assert_near(turned.pixels[i], wanted.pixels[i], 1);
    free(turned.pixels);
    free(wanted.pixels);
}

#define PATCHES                                                                                    \
    "coding.method=tree descriptor.type=patches descriptor.patch=4 descriptor.colour=true "        \
    "descriptor.position=0.5 'descriptor.scales=[1,0.7]' whitening.method=pca whitening.size=6"

static void a_run_on_whitened_patches(void **state) {
    program_succeeds(*state, "run c.yaml " PATCHES " -o o --threads 1");
    program_succeeds(*state, "run c.yaml " PATCHES " -o p --threads 3 --cache other");
    g_autofree char *folder = g_build_filename(*state, "o/model", NULL);
    g_autofree char *other = g_build_filename(*state, "p/model", NULL);
    g_auto(gsc_model) model = {0}, again = {0};
    assert_true(gsc_model_read(&model, folder, NULL) && gsc_model_read(&again, other, NULL));
    assert_true(
        gsc_hash_equal(gsc_array_set_digest(&model.arrays), gsc_array_set_digest(&again.arrays)));
    const gsc_view w = gsc_array_set_view(&model.arrays, "whitening");
    assert_true(w.rows == 6 + 2 && w.cols == 48 + 2);

    g_autofree char *said =
        program_output(*state, 0, "extract c.yaml data/JPEGImages/test_000.png -o x.npy " PATCHES);
    assert_contains(said, "20 descriptors of 50 values");
    program_succeeds(*state, "code x.npy --model o");

    g_autoptr(json_t) result = result_read(*state, "o");
    size_t size = 0;
    g_autofree guchar *png =
        g_base64_decode(json_string_value(json_object_get(result, "mosaic")), &size);
    folder_write(*state, "mosaic.png", png, (gssize)size);
    g_autofree char *picture = g_build_filename(*state, "mosaic.png", NULL);
    g_auto(gsc_image) mosaic = {0};
    assert_true(image_read(picture, &mosaic, NULL));
    assert_true(mosaic.width == 9 && mosaic.height == 9);

    model.config.whitening.size = 5;
    gsc_array_set_note(&model.arrays, "config", gsc_config_to_json(&model.config));
    assert_true(gsc_array_set_write(&model.arrays, folder, GSC_MODEL_MANIFEST, NULL));
    program_fails(*state, 1, "code x.npy --model o",
                  "whitening.npy should be 7 x 50, but is 8 x 50");
}

static void impossible_sizes_are_refused(void **state) {
    program_succeeds(*state,
                     "sweep c.yaml whitening.method=none,pca,zca whitening.size=4 --dry-run");
    program_fails(*state, 2,
                  "run c.yaml whitening.method=pca whitening.size=37 descriptor.position=1",
                  "whitening.size is 37, but a descriptor has only 36");
    program_fails(*state, 2,
                  "run c.yaml whitening.method=zca descriptor.type=patches descriptor.patch=64 "
                  "descriptor.colour=true",
                  "8192 values, not 12288");
    program_fails(*state, 2, "run c.yaml image.resize=50 descriptor.scales=0.5",
                  "at any of descriptor.scales");
}

static void arrays_are_whitened_too(void **state) {
    g_auto(gsc_matrix) x = walks();
    for (size_t i = 0; i < 10; i++) {
        g_autofree char *name = g_strdup_printf("own/%zu/%zu.npy", i % 2, i);
        g_autofree char *path = g_build_filename(*state, name, NULL);
        folder_write(*state, name, "", 0);
        assert_true(gsc_npy_write(path, gsc_view_rows(gsc_matrix_view(x), 20 * i, 20), NULL));
    }
    folder_write(
        *state, "n.yaml",
        "extends: c.yaml\ndataset.path: own\ndescriptor.type: npy\nwhitening.method: pca\n", -1);
    program_fails(*state, 2, "run n.yaml whitening.size=10 --dry-run", "has only 9 values");
    program_succeeds(*state, "run n.yaml whitening.size=4 -o o");
    g_autofree char *path = g_build_filename(*state, "o/model/words.npy", NULL);
    g_auto(gsc_matrix) words = {0};
    assert_true(gsc_npy_read(path, &words, NULL));
    assert_int_equal(words.cols, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_worked_example),
        cmocka_unit_test(the_threads_do_not_change_the_fit),
        cmocka_unit_test(the_covariance_becomes_a_multiple_of_the_identity),
        cmocka_unit_test(a_wide_column_hides_no_other),
        cmocka_unit_test(rounding_is_not_amplified),
        cmocka_unit_test(pca_keeps_the_leading_axis),
        cmocka_unit_test(passed_values_keep_their_share_of_the_variance),
        cmocka_unit_test(axes_without_variance_map_to_zero),
        cmocka_unit_test(a_mosaic_stretches_each_tile),
        cmocka_unit_test(pca_and_zca_draw_the_same_mosaic),
        tiny_test(a_run_on_whitened_patches),
        tiny_test(impossible_sizes_are_refused),
        tiny_test(arrays_are_whitened_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
