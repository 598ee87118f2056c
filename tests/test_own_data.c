/* gsc check and gsc run on folders of one's own. */
#include <math.h>

#include "formats/json.h"
#include "formats/npy.h"
#include "support/check.h"
#include "support/gratings.h"
#include "support/pictures.h"
#include "support/program.h"
#include "system/file.h"

#define RUN "run c.yaml coding.method=tree dataset.path=own "
#define SCORES "/comp1_cls_test_diagonal.txt"

/* Copies the gratings to own/<class>/00.png to 11.png. */
static int own_setup(void **state) {
    static const char *const classes[] = {"diagonal", "horizontal", "vertical"};
    static const char *const splits[] = {"train", "val", "test"};
    const int status = project_setup(state), a_split = GRATINGS_CLASSES * PROJECT_IMAGES_A_CLASS;
    for (int i = 0; i < 3 * a_split; i++) {
        g_autofree char *from = g_strdup_printf("%s/data/JPEGImages/%s_%03d.png", (char *)*state,
                                                splits[i / a_split], i % a_split);
        g_autofree char *to = g_strdup_printf("own/%s/%02d.png", classes[i % 3], i / 3);
        g_autofree char *bytes = NULL;
        size_t size = 0;
        assert_true(g_file_get_contents(from, &bytes, &size, NULL));
        folder_write(*state, to, bytes, (gssize)size);
    }
    return status;
}
#define own_test(test) cmocka_unit_test_setup_teardown(test, own_setup, folder_teardown)

static bool same_text(const char *folder, const char *a, const char *b) {
    g_autofree char *first = file_text(folder, a), *second = file_text(folder, b);
    return g_str_equal(first, second);
}

static void assert_holds(const char *folder, const char *name, const char *part) {
    g_autofree char *text = file_text(folder, name);
    assert_contains(text, part);
}

/* With `damaged`, its frame is whole but its pixels are not zlib's. */
static void write_blank(const char *folder, const char *name, int width, int height, bool damaged) {
    g_autofree uint8_t *pixels = g_malloc0((size_t)width * height);
    g_autoptr(GByteArray) png = picture_encode(PICTURE_PNG, pixels, width, height, 1);
    if (damaged)
        picture_spoil(png);
    folder_write(folder, name, png->data, png->len);
}

static void class_folders_give_a_classifier_and_a_list(void **state) {
    g_autofree char *text = program_output(*state, 0, RUN "-o o");
    assert_contains(text, "1  diagonal    2  0  0\n2  horizontal  0  2  0\n");
    assert_contains(text, "\naccuracy                  1.0000\n");
    assert_near(result_number(*state, "o", "val_accuracy"), 1, 0);
    assert_holds(*state, "o/confusion.csv", "class,diagonal,horizontal,vertical\ndiagonal,2,0,0\n");
    assert_holds(*state, "o/report.html", "Confusion matrix");
    assert_holds(*state, "o/report.html", "The test split was drawn");

    program_succeeds(*state, RUN "dataset.path=o/split.csv dataset.split_seed=9 --cache new -o p");
    assert_true(same_text(*state, "o" SCORES, "p" SCORES));
    program_succeeds(*state, RUN "dataset.path=p/split.csv -o p");
    assert_true(same_text(*state, "o/split.csv", "p/split.csv"));
    program_succeeds(*state, "score own o -o s");
    assert_true(same_text(*state, "o/confusion.csv", "s/confusion.csv"));
}

static void the_split_has_a_seed_of_its_own(void **state) {
    program_succeeds(*state, RUN "--until sample -o o");
    program_succeeds(*state, RUN "--until sample -o p seed=1");
    assert_true(same_text(*state, "o/split.csv", "p/split.csv"));
    program_succeeds(*state, RUN "--until sample -o p dataset.split_seed=1");
    assert_false(same_text(*state, "o/split.csv", "p/split.csv"));

    g_autofree char *plan = program_output(
        *state, 0, "sweep c.yaml dataset.path=own dataset.split_seed=0,1,2 --until tree --dry-run");
    assert_contains(plan, "_split-2_");
    assert_contains(plan, "points to run: 3");
    assert_null(strstr(plan, "shared with"));
}

static void check_counts_and_lists_every_problem(void **state) {
    g_autofree char *counts = program_output(*state, 0, "check own dataset.test_share=0.5");
    assert_contains(counts, "class       train  val  test  all\n"
                            "diagonal        4    2     6   12\n");
    assert_contains(counts, "images         12    6    18   36\n");
    assert_contains(counts, "3 classes, single-label");
    assert_true(g_str_has_prefix(counts, "Read as a folder for each class, in own.\n"
                                         "3 classes: 'diagonal', 'horizontal', 'vertical'.\n"
                                         "Images: 12 train, 6 val (drawn from train), 18 test "
                                         "(drawn from train). Nothing is left out.\n"));
    assert_contains(counts, "No problems");
    program_fails(*state, 2, "check own dataset.path=data", "as an argument");
    folder_write(*state, "l.csv",
                 "own/diagonal/00.png,a\nown/diagonal/01.png,a\nown/diagonal/02.png,a", -1);
    program_fails(*state, 1, "check l.csv", "no class can be trained");

    write_blank(*state, "own/diagonal/00.png", 40, 40, true);
    write_blank(*state, "own/diagonal/tiny.png", 4, 4, false);
    folder_write(*state, "own/vertical/phone.webp", "....ftypheic", -1);
    for (int i = 0; i < 12; i++) {
        g_autofree char *twin = g_strdup_printf("own/horizontal/%02d.jpg", i);
        g_autofree char *copy = g_strdup_printf("own/blank/%d.png", i);
        folder_write(*state, twin, "", -1);
        write_blank(*state, copy, 40, 40, false);
    }
    write_blank(*state, "own/rare/0.png", 41, 41, false);
    g_autofree char *problems = program_output(*state, 1, "check own");
    for (char **part =
             (char *[]){"14 problems", "00.png: cannot decode", "phone.webp: this is a HEIC",
                        "the id 'horizontal/11'", "tiny.png is too small",
                        "that are blank, with one colour all over: 14",
                        "the class 'rare' has no test image", NULL};
         *part; part++)
        assert_contains(problems, *part);
    program_fails(*state, 1, "check nowhere", "No such file");
}

static void copy_file(const char *folder, const char *from, const char *to) {
    g_autofree char *path = g_build_filename(folder, from, NULL), *bytes = NULL;
    size_t size = 0;
    assert_true(g_file_get_contents(path, &bytes, &size, NULL));
    folder_write(folder, to, bytes, (gssize)size);
}

static void copies_across_splits_are_counted(void **state) {
    static const char warning[] = "2 test images have the bytes of training images";
    copy_file(*state, "data/JPEGImages/train_000.png", "data/JPEGImages/test_000.png");
    copy_file(*state, "data/JPEGImages/train_000.png", "data/JPEGImages/test_003.png");
    program_succeeds(*state, "run c.yaml coding.method=tree -o o");
    g_autoptr(json_t) result = result_read(*state, "o");
    assert_near(gsc_json_get_number(json_object_get(result, "copies"), "test"), 2, 0);
    assert_near(gsc_json_get_number(json_object_get(result, "copies"), "val"), 0, 0);
    assert_holds(*state, "o/result.json", warning);
    assert_holds(*state, "o/report.html", warning);
    folder_write(*state, "data/JPEGImages/val_000.png", "", -1);
    program_fails(*state, 1, "check data", warning);
}

static void keys_say_how_a_label_file_is_read(void **state) {
    g_autoptr(GString) text = g_string_new("shot,way,site\n");
    for (int i = 0; i < 12; i++)
        g_string_append_printf(text, "diagonal/%02d,/,%d\nvertical/%02d,|,%d\n", i, i % 2, i,
                               i % 3);
    folder_write(*state, "shots.csv", text->str, -1);
#define KEYS "dataset.images=own dataset.path_column=shot dataset.label_separator=none "
    program_fails(*state, 1, "check shots.csv " KEYS, "dataset.label_column");
    program_succeeds(*state, RUN "dataset.path=shots.csv " KEYS "dataset.label_column=way -o o");
    assert_holds(*state, "o/confusion.csv", "class,/,|\n/,2,0\n|,0,2\n");
    assert_holds(*state, "o/report.html", "Read as a label file, shots.csv");
    program_succeeds(*state, "run o/config.yaml dataset.path=o/split.csv -o p");
    assert_true(same_text(*state, "o/split.csv", "p/split.csv"));
    program_succeeds(*state, "encode o shots.csv " KEYS "dataset.label_column=way -o e");
    program_succeeds(*state, "encode o own -o e");
    program_fails(*state, 1, "check own dataset.layout=xml", "does not fit dataset.layout=xml");
    program_succeeds(*state, RUN "dataset.path=data dataset.split_column=none --until sample -o q");
    assert_holds(*state, "q/result.json", "drawn_splits");
}

static void damaged_pixels_stop_a_run_before_it_learns(void **state) {
    write_blank(*state, "data/JPEGImages/test_001.png", 40, 40, true);
    g_autofree char *message = program_output(*state, 1, "run c.yaml");
    assert_contains(message, "test_001.png: cannot decode");
    assert_null(strstr(message, "started"));
}

static void predict_lists_every_damaged_image(void **state) {
    program_succeeds(*state, RUN "--until classify -o o");
    write_blank(*state, "a.png", 40, 40, true);
    write_blank(*state, "b.png", 40, 40, true);
    g_autofree char *message = program_output(*state, 1, "predict o a.png b.png");
    assert_contains(message, "a.png: cannot decode");
    assert_contains(message, "b.png: cannot decode");
    assert_null(strstr(message, "JPEG"));
}

static void output_never_changes_the_data_set(void **state) {
    g_autofree char *before = program_output(*state, 0, "check own");
    program_fails(*state, 2, RUN "-o own/vertical", "holds the data set's own/vertical/");
    program_succeeds(*state, RUN "seed=1 -o own");
    program_succeeds(*state, RUN "-o own");
    program_fails(*state, 2, "encode own own -o own/vertical", "holds the data set's");
    g_autofree char *after = program_output(*state, 0, "check own");
    assert_string_equal(after, before);
    write_blank(*state, "own/vertical/2024/june/a.png", 40, 40, false);
    program_fails(*state, 2, RUN "-o own/vertical/2024", "june/a.png");
}

static void encode_needs_only_the_split_that_it_is_asked_for(void **state) {
    copy_file(*state, "own/horizontal/08.png", "new/test/unknown/a.png");
    folder_remove_entry(*state, "own/horizontal/08.png");
    program_succeeds(*state, RUN "--until classify -o o");
    program_succeeds(*state, "encode o new --split test -o e");
    assert_holds(*state, "e/test_ids.txt", "test/unknown/a\n");
    program_fails(*state, 1, "encode o new -o e", "the train split has no images");
    for (char **class = (char *[]){"diagonal", "vertical", NULL}; *class; class ++)
        for (int i = 0; i < 12; i++) {
            g_autofree char *from = g_strdup_printf("own/%s/%02d.png", *class, i);
            g_autofree char *to = g_strdup_printf("new/train/%s/%02d.png", *class, i);
            copy_file(*state, from, to);
        }
    program_succeeds(*state, "encode o new -o e");
    assert_holds(*state, "e/test_ids.txt", "test/unknown/a\n");
}

static void unreadable_images_can_be_skipped(void **state) {
    write_blank(*state, "data/JPEGImages/train_001.png", 40, 40, true);
    folder_write(*state, "data/JPEGImages/test_000.png", "", -1);
    program_fails(*state, 1, "run c.yaml", "test_000.png: the file is empty");
    g_autofree char *text =
        program_output(*state, 0, RUN "dataset.path=data dataset.skip_unreadable=true -o o");
    assert_contains(text, "images skipped            2\n");
    assert_holds(*state, "o/report.html", "Images skipped<b>2</b>");
    assert_holds(*state, "o/report.html", "train_001.png: cannot decode");
    assert_holds(*state, "o/report.html", "11 train, 12 val, 11 test");
    assert_holds(*state, "o/confusion.csv", "diagonal,3,0,0\nhorizontal,0,4,0\n");
    program_succeeds(*state, RUN "dataset.path=o/split.csv --cache new -o p");
    assert_true(same_text(*state, "o" SCORES, "p" SCORES));
}

static char *plan_with(const char *folder, const char *keys) {
    return program_output(folder, 0, RUN "--dry-run %s", keys);
}

/* At the default step and margin, 500 x 50 pixels hold 68 x 4 descriptors. */
static void large_images_are_scaled_down(void **state) {
    static const char *const cases[][2] = {{"", "272 descriptors"},
                                           {"image.max_side=0", "1540 descriptors"},
                                           {"image.max_side=2000", "1540 descriptors"},
                                           {"image.resize=600", "410 descriptors"}};
    g_autofree char *before = plan_with(*state, ""), *idle = plan_with(*state, "image.max_side=72");
    assert_string_equal(before, idle);
    write_blank(*state, "own/diagonal/00.png", 1000, 100, false);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *text = program_output(
            *state, 0, "extract c.yaml own/diagonal/00.png -o x.npy %s", cases[i][0]);
        assert_true(g_str_has_prefix(text, cases[i][1]));
    }
    g_autofree char *scaled = plan_with(*state, ""), *whole = plan_with(*state, "image.max_side=0");
    assert_string_not_equal(scaled, whole);
    program_succeeds(*state, RUN "-o o report.image=diagonal/00");
    assert_holds(*state, "o/result.json", "\"descriptors\": 272");
}

static void write_array(const char *folder, const char *name, size_t rows, size_t cols,
                        float value) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autofree float *values = g_new(float, rows *cols + 1);
    for (size_t i = 0; i < rows * cols; i++)
        values[i] = value;
    assert_true(gsc_npy_write(path, gsc_matrix_view((gsc_matrix){values, rows, cols}), NULL));
}

static void saved_descriptors_give_the_scores_of_their_images(void **state) {
    program_succeeds(*state, "run c.yaml -o o");
    folder_write(*state, "data/Descriptors/.keep", "", -1);
    for (char **split = (char *[]){"train", "val", "test", NULL}; *split; split++)
        for (int i = 0; i < GRATINGS_CLASSES * PROJECT_IMAGES_A_CLASS; i++)
            program_succeeds(
                *state,
                "extract c.yaml data/JPEGImages/%s_%03d.png -o data/Descriptors/%s_%03d.npy",
                *split, i, *split, i);
    folder_remove_entry(*state, "data/JPEGImages");
    program_succeeds(*state, "run c.yaml descriptor.type=npy -o p");
    assert_true(same_text(*state, "o" SCORES, "p" SCORES));
    assert_holds(*state, "p/report.html", "<small class=\"right\">test_000</small>");
    program_succeeds(*state, "code data/Descriptors/test_000.npy --model p");
    program_fails(*state, 2, "run c.yaml descriptor.type=npy descriptor.size=128", "have 108");

    write_array(*state, "data/Descriptors/val_001.npy", 108, 42, 0);
    write_array(*state, "data/Descriptors/val_002.npy", 2, 108, NAN);
    for (char **command = (char *[]){"run c.yaml", "check data", NULL}; *command; command++) {
        g_autofree char *problems = program_output(*state, 1, "%s descriptor.type=npy", *command);
        assert_contains(problems, "val_001.npy: the shape is 108 x 42");
        assert_contains(problems, "val_002.npy: the value at [0, 0] is NaN");
    }
}

/* All of a class's descriptors are alike, so the tree finds three. One array is empty. */
static void class_folders_may_hold_arrays(void **state) {
    for (int i = 0; i < 16; i++) {
        g_autofree char *class = g_strdup_printf("%s/own/%c", (char *)*state, 'a' + i % 3);
        g_autofree char *name = g_strdup_printf("%d.npy", i);
        assert_true(gsc_folder_make(class, NULL));
        write_array(class, name, i ? (size_t)i + 3 : 0, 5, (float)(i % 3));
    }
    folder_write(*state, "c.yaml", "descriptor: {type: npy}", -1);
    program_fails(*state, 1, "check own", "set descriptor.type=npy");
    program_succeeds(*state, RUN "-o o");
    assert_near(result_number(*state, "o", "dictionary_size"), 3, 0);
    assert_holds(*state, "o/result.json", "the tree has 3 leaves, not 1000");
    assert_holds(*state, "o/result.json", "zero vector: 1");
    program_fails(*state, 1, "score own o", "set descriptor.type=npy");
    program_succeeds(*state, "score own o descriptor.type=npy");

    write_array(*state, "own/a/0.npy", 5, 4, 0);
    g_autofree char *problem = program_output(
        *state, 1, "check own descriptor.type=npy dataset.val_share=0.01 dataset.test_share=0.01");
    assert_contains(problem, "gsc: own/a/0.npy: the shape is 5 x 4");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        own_test(class_folders_give_a_classifier_and_a_list),
        own_test(the_split_has_a_seed_of_its_own),
        own_test(check_counts_and_lists_every_problem),
        project_test(copies_across_splits_are_counted),
        own_test(keys_say_how_a_label_file_is_read),
        project_test(damaged_pixels_stop_a_run_before_it_learns),
        own_test(predict_lists_every_damaged_image),
        own_test(output_never_changes_the_data_set),
        own_test(encode_needs_only_the_split_that_it_is_asked_for),
        project_test(unreadable_images_can_be_skipped),
        own_test(large_images_are_scaled_down),
        project_test(saved_descriptors_give_the_scores_of_their_images),
        folder_test(class_folders_may_hold_arrays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
