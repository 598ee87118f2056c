/* What a run records for reports: the bootstrap, the use of words, and details.json. */
#include <math.h>

#include "core/matrix.h"
#include "formats/image.h"
#include "formats/json.h"
#include "formats/npy.h"
#include "support/blocks.h"
#include "support/check.h"
#include "support/gratings.h"
#include "support/pictures.h"
#include "support/program.h"

static json_t *at(const json_t *object, const char *field, size_t index) {
    json_t *item = json_array_get(json_object_get(object, field), index);
    assert_non_null(item);
    return item;
}

static json_t *details_read(const char *folder, const char *run) {
    g_autofree char *path = g_build_filename(folder, run, "details.json", NULL);
    return gsc_json_read(path, 1, NULL);
}

/* Saves a picture as folder/picture.jpg, and returns that path. */
static char *save_base64(const char *folder, const char *text) {
    size_t size = 0;
    g_autofree guchar *jpeg = g_base64_decode(text, &size);
    folder_write(folder, "picture.jpg", jpeg, (gssize)size);
    return g_build_filename(folder, "picture.jpg", NULL);
}

static void word_use_counts_the_code_of_the_named_image(void **state) {
    static const char *const methods[] = {"tree", "l1", "l1l2"};
    g_autofree char *path = g_build_filename(*state, "a.npy", NULL);
    program_succeeds(*state, "extract c.yaml data/JPEGImages/val_002.png -o x.npy");
    for (size_t m = 0; m < G_N_ELEMENTS(methods); m++) {
        program_succeeds(*state, "run c.yaml coding.method=%s report.image=val_002 -o o",
                         methods[m]);
        program_succeeds(*state, "code x.npy --model o -o a.npy");
        g_auto(gsc_matrix) a = {0};
        assert_true(gsc_npy_read(path, &a, NULL));
        g_autoptr(json_t) result = result_read(*state, "o");
        const json_t *use = json_object_get(result, "word_use");
        assert_string_equal(json_string_value(json_object_get(use, "image")), "val_002");
        assert_near(gsc_json_get_number(use, "descriptors"), a.rows, 0);
        assert_int_equal(json_array_size(json_object_get(use, "counts")), a.cols);
        for (size_t j = 0; j < a.cols; j++) {
            size_t count = 0;
            for (size_t i = 0; i < a.rows; i++)
                count += gsc_matrix_row(a, i)[j] != 0;
            assert_int_equal(json_integer_value(at(use, "counts", j)), count);
        }
    }
    program_fails(*state, 2, "run c.yaml report.image=val_2", "no image has the id 'val_2'");
}

static json_t *bootstrap_id(const char *folder, const char *settings) {
    program_succeeds(folder, "run c.yaml -o o coding.method=tree %s", settings);
    g_autoptr(json_t) result = result_read(folder, "o");
    const json_t *bootstrap = json_object_get(result, "bootstrap");
    assert_int_equal(json_array_size(json_object_get(bootstrap, "map")), 1000);
    return json_incref(json_object_get(bootstrap, "id"));
}

static void runs_are_paired_if_their_test_sets_agree(void **state) {
    g_autoptr(json_t) first = bootstrap_id(*state, "");
    g_autoptr(json_t) reseeded = bootstrap_id(*state, "seed=1");
    g_autofree char *data = g_build_filename(*state, "data", NULL);
    gratings_write(data, PROJECT_IMAGES_A_CLASS + 1);
    g_autoptr(json_t) larger = bootstrap_id(*state, "");
    assert_true(json_equal(first, reseeded));
    assert_false(json_equal(first, larger));
}

/* An image is of class (its number mod 3), and each class is learned without a mistake. */
/* The score in a class's results file of the image at this rank. */
static double score_at(const char *results, const json_t *class, size_t rank) {
    const char *id = json_string_value(json_object_get(at(class, "top", rank), "id"));
    return g_ascii_strtod(strstr(results, id) + strlen(id), NULL);
}

/* Images with one score make one point of the curve. */
static void assert_perfect_curve(const char *folder, const json_t *class) {
    g_autofree char *name = g_strdup_printf("o/comp1_cls_test_%s.txt",
                                            json_string_value(json_object_get(class, "name")));
    g_autofree char *results = file_text(folder, name);
    size_t points = 0;
    for (size_t i = 0; i < PROJECT_IMAGES_A_CLASS; i++) {
        if (score_at(results, class, i) == score_at(results, class, i + 1))
            continue;
        assert_near(json_real_value(at(class, "recall", points)),
                    (i + 1.0) / PROJECT_IMAGES_A_CLASS, 0);
        assert_near(json_real_value(at(class, "precision", points++)), 1, 0);
    }
    assert_int_equal(json_array_size(json_object_get(class, "recall")), points);
}

static void classes_show_their_ranking(void **state) {
    program_succeeds(*state, "run c.yaml coding.method=tree -o o --threads 1");
    program_succeeds(*state, "run c.yaml coding.method=tree -o p --threads 2 --cache two");
    g_autoptr(json_t) details = details_read(*state, "o"), again = details_read(*state, "p");
    assert_true(json_equal(details, again));
    for (size_t k = 0; k < GRATINGS_CLASSES; k++) {
        const json_t *class = at(details, "classes", k);
        assert_perfect_curve(*state, class);
        for (size_t i = 0; i < 8; i++) {
            const json_t *image = at(class, "top", i);
            const char *id = json_string_value(json_object_get(image, "id"));
            const bool holds = g_ascii_strtoull(id + strlen("test_"), NULL, 10) % 3 == k;
            assert_int_equal(json_is_true(json_object_get(image, "correct")), holds);
            assert_int_equal(holds, i < PROJECT_IMAGES_A_CLASS);
            assert_non_null(json_object_get(json_object_get(details, "thumbnails"), id));
        }
    }
}

/* 0 for vertical stripes, 1 for diagonal ones and 2 for horizontal ones. */
static long direction_of(const char *folder, const json_t *patch) {
    g_autofree char *path = save_base64(folder, json_string_value(patch));
    g_auto(gsc_image) image = {0};
    assert_true(image_read(path, &image, NULL));
    assert_true(image.width == 40 && image.height == 40);
    double across = 0, down = 0;
    for (size_t i = 0; i + 3 * image.width < image.width * image.height; i++) {
        across += pow(image.pixels[i + 3] - image.pixels[i], 2);
        down += pow(image.pixels[i + 3 * image.width] - image.pixels[i], 2);
    }
    return lround(2 * down / (across + down));
}

static void the_patches_of_a_word_look_alike(void **state) {
    program_succeeds(*state, "run c.yaml coding.method=tree tree.depth=1 -o o");
    g_autoptr(json_t) details = details_read(*state, "o");
    unsigned directions = 0;
    for (size_t j = 0; j < GRATINGS_CLASSES; j++) {
        const json_t *word = at(details, "words", j);
        assert_near(gsc_json_get_number(word, "share"), 1.0 / GRATINGS_CLASSES, 1e-5);
        const long direction = direction_of(*state, at(word, "patches", 0));
        for (size_t i = 1; i < PROJECT_IMAGES_A_CLASS; i++)
            assert_int_equal(direction_of(*state, at(word, "patches", i)), direction);
        directions |= 1U << direction;
    }
    assert_int_equal(directions, 7);
}

/* The changes between light and dark across a picture's middle row and down its middle column. */
static int stripes_in(const char *folder, const json_t *patch) {
    g_autofree char *path = save_base64(folder, json_string_value(patch));
    g_auto(gsc_image) image = {0};
    assert_true(image_read(path, &image, NULL));
    const size_t side = image.width;
    const float *row = image.pixels + side / 2 * side, *column = image.pixels + side / 2;
    int changes = 0;
    for (size_t i = 1; i < side; i++)
        changes += ((row[i] > 0.5) != (row[i - 1] > 0.5)) +
                   ((column[i * side] > 0.5) != (column[(i - 1) * side] > 0.5));
    return changes;
}

static double mean_stripes(const char *folder, double scale) {
    program_succeeds(folder,
                     "run c.yaml coding.method=tree descriptor.type=patches descriptor.patch=16 "
                     "descriptor.colour=true whitening.method=zca descriptor.scales=%g -o o",
                     scale);
    g_autoptr(json_t) details = details_read(folder, "o");
    const size_t words = json_array_size(json_object_get(details, "words"));
    double sum = 0;
    for (size_t j = 0; j < words; j++)
        sum += stripes_in(folder, at(at(details, "words", j), "patches", 0));
    return sum / (double)words;
}

static void a_patch_at_half_the_scale_shows_twice_as_much(void **state) {
    assert_near(mean_stripes(*state, 0.5) / mean_stripes(*state, 1), 2, 0.4);
}

static void a_window_keeps_its_colour_and_shape(void **state) {
    const uint8_t rgba[] = {0, 0, 0, 0, 200, 40, 90, 255, 200, 40, 90, 255};
    g_autoptr(GByteArray) png = picture_encode(PICTURE_PNG, rgba, 3, 1, 4);
    folder_write(*state, "a.png", png->data, png->len);
    g_autofree char *path = g_build_filename(*state, "a.png", NULL);
    g_auto(gsc_picture) picture = picture_read(path);
    assert_memory_equal(picture.pixels, "\xFF\xFF\xFF", 3);

    g_autofree char *text = gsc_thumbnail_jpeg(picture, (gsc_window){1, 0, 2, 1}, 16, NULL);
    g_autofree char *jpeg = save_base64(*state, text);
    g_auto(gsc_picture) copy = picture_read(jpeg);
    assert_true(copy.width == 16 && copy.height == 8);
    for (size_t i = 0; i < copy.width * copy.height * 3; i++)
        assert_near(copy.pixels[i], rgba[4 + i % 3], 3);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(word_use_counts_the_code_of_the_named_image),
        project_test(runs_are_paired_if_their_test_sets_agree),
        project_test(classes_show_their_ranking),
        project_test(the_patches_of_a_word_look_alike),
        project_test(a_patch_at_half_the_scale_shows_twice_as_much),
        folder_test(a_window_keeps_its_colour_and_shape),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
