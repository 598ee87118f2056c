/* What explains and compares classes, and gsc evaluate. */
#include <math.h>

#include "classify/bootstrap.h"
#include "formats/json.h"
#include "support/check.h"
#include "support/gratings.h"
#include "support/process.h"
#include "support/program.h"

/* Two words cannot tell three classes apart, so the APs are not all 1. */
#define RUN "run c.yaml coding.method=tree tree.depth=1 tree.branching=2 -o o "

enum { IMAGES = 20 };

/* A letter for each image. The cats s, m and l cover 4%, 16% and 64% of their images, x has only a
 * difficult cat, d has a dog, and a dot has nothing. */
static const char scene[] = "ld.mx.d..s..d.......";

static void write_scene(const char *folder) {
    g_autoptr(GString) list = g_string_new(NULL);
    for (int i = 0; i < IMAGES; i++) {
        const int side = scene[i] == 's' ? 20 : scene[i] == 'm' ? 40 : 80;
        g_autofree char *name = g_strdup_printf("v/Annotations/i%d.xml", i);
        g_autofree char *object = g_strdup_printf(
            "<object><name>%s</name><difficult>%d</difficult><bndbox><xmin>1</xmin><ymin>1</ymin>"
            "<xmax>%d</xmax><ymax>%d</ymax></bndbox></object>",
            scene[i] == 'd' ? "dog" : "cat", scene[i] == 'x', side, side);
        g_autofree char *xml = g_strdup_printf(
            "<annotation><size><width>100</width><height>100</height></size>%s</annotation>",
            scene[i] == '.' ? "" : object);
        folder_write(folder, name, xml, -1);
        g_string_append_printf(list, "i%d\n", i);
    }
    folder_write(folder, "v/ImageSets/Main/test.txt", list->str, -1);
}

/* Ranks the images from the first if `step` is 1, and from the last if it is -1. */
static void write_scores(const char *folder, const char *method, int step) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (int i = IMAGES; i--;)
        if (scene[i] != 'x' || step > 0)
            g_string_append_printf(text, "i%d %d\n", i, -step * i);
    g_autofree char *cat = g_strconcat(method, "/comp1_cls_test_cat.txt", NULL);
    g_autofree char *dog = g_strconcat(method, "/comp1_cls_test_dog.txt", NULL);
    folder_write(folder, cat, text->str, -1);
    folder_write(folder, dog, step > 0 ? text->str : g_string_append(text, "i4 4\n")->str, -1);
}

/* The cats' AP by VOC's definition, with each image repeated as often as its weight says. */
static double plain_ap(const uint32_t *weights, int step) {
    double total = 0, sum = 0;
    for (int i = 0; i < IMAGES; i++)
        total += strchr("sml", scene[i]) ? weights[i] : 0;
    for (int level = 0; level <= 10; level++) {
        double best = 0, seen = 0, hits = 0;
        for (int n = 0; n < IMAGES; n++) {
            const int i = step > 0 ? n : IMAGES - 1 - n;
            for (uint32_t copy = 0; scene[i] != 'x' && copy < weights[i]; copy++) {
                seen++;
                hits += strchr("sml", scene[i]) != NULL;
                best = 10 * hits >= level * total ? fmax(best, hits / seen) : best;
            }
        }
        sum += best;
    }
    return total > 0 ? sum / 11 : NAN;
}

static double plain_sd(bool paired) {
    double count = 0, sum = 0, squares = 0;
    for (size_t r = 0; r < 1000; r++) {
        uint32_t weights[IMAGES];
        gsc_bootstrap_weights(r, IMAGES, weights);
        const double value = plain_ap(weights, 1) - (paired ? plain_ap(weights, -1) : 0);
        if (!isnan(value)) {
            count++;
            sum += value;
            squares += value * value;
        }
    }
    return sqrt((squares - sum * sum / count) / (count - 1));
}

/* Without the difficult image, the cats have ranks 1, 4 and 9 of 19. */
static void a_class_is_explained(void **state) {
    write_scene(*state);
    write_scores(*state, "r", 1);
    process_succeeds(*state, "score v r -o a");
    g_autofree char *folder = g_build_filename(*state, "a", NULL);
    g_autoptr(json_t) details = gsc_json_read_in(folder, "details.json", 1, NULL);
    const json_t *cat = json_array_get(json_object_get(details, "classes"), 0);
    assert_near(gsc_json_get_number(cat, "ap_sd"), plain_sd(false), 1e-5);
    const json_t *worst = json_array_get(json_object_get(cat, "worst"), 0);
    assert_string_equal(gsc_json_get_text(worst, "id"), "i9");
    assert_near(gsc_json_get_number(worst, "rank"), 9, 0);
    g_autofree char *table = file_text(*state, "a/classes.csv");
    assert_contains(table, "cat,3,0.15789,0.62121,");
    assert_null(strstr(table, "usually")); /* Of its two top false positives, one has a dog. */
    assert_contains(table, ",0.16000,1,0.14286,1,0.33333,1,1.00000\n");
}

static void classes_are_compared_in_pairs(void **state) {
    write_scene(*state);
    write_scores(*state, "r", 1);
    write_scores(*state, "q", -1);
    process_succeeds(*state, "score v r -o a");
    process_succeeds(*state, "score v q -o b");
    program_succeeds(*state, "report a b -o both");
    uint32_t once[IMAGES];
    for (int i = 0; i < IMAGES; i++)
        once[i] = 1;
    const double difference = plain_ap(once, -1) - plain_ap(once, 1), reach = 1.96 * plain_sd(true);
    g_autofree char *wanted = g_strdup_printf("\n1,1,%.6f,%.6f,%.6f,", difference,
                                              difference - reach, difference + reach);
    g_autofree char *table = file_text(*state, "both/class-differences.csv");
    assert_contains(table, wanted);

    folder_remove_entry(*state, "b/comp1_cls_test_cat.txt");
    program_succeeds(*state, "report a b -o both");
    g_autofree char *page = file_text(*state, "both/report.html");
    assert_null(strstr(page, "differences by class"));
}

/* Every image is taken for an a by the first method, and only the even ones by the second. */
static void recall_is_compared_on_the_same_resamples(void **state) {
    g_autoptr(GString) list = g_string_new("path,labels,split\n");
    for (int i = 0; i < IMAGES; i++)
        g_string_append_printf(list, "i%02d.png,%s,test\n", i, i < 12 ? "a" : "b");
    folder_write(*state, "l.csv", list->str, -1);
    for (int file = 0; file < 4; file++) {
        g_autoptr(GString) text = g_string_new(NULL);
        for (int i = 0; i < IMAGES; i++)
            g_string_append_printf(text, "i%02d %d\n", i,
                                   file % 2 == 0        ? 1
                                   : file == 3 && i % 2 ? 2
                                                        : 0);
        g_autofree char *name =
            g_strdup_printf("r%d/comp1_cls_test_%c.txt", file / 2, "ab"[file % 2]);
        folder_write(*state, name, text->str, -1);
    }
    process_succeeds(*state, "score l.csv r0 metric=accuracy -o x");
    process_succeeds(*state, "score l.csv r1 metric=accuracy -o y");
    program_succeeds(*state, "report x y -o both");
    double sum = 0, squares = 0;
    for (size_t r = 0; r < 1000; r++) {
        uint32_t weights[IMAGES];
        gsc_bootstrap_weights(r, IMAGES, weights);
        double all = 0, odd = 0;
        for (int i = 0; i < 12; i++) {
            all += weights[i];
            odd += i % 2 ? weights[i] : 0;
        }
        sum += odd / all;
        squares += odd * odd / all / all;
    }
    const double reach = 1.96 * sqrt((squares - sum * sum / 1000) / 999);
    g_autofree char *wanted = g_strdup_printf("\n1,1,-0.500000,%.6f,%.6f,0.500000,1.000000,a,",
                                              -0.5 - reach, -0.5 + reach);
    g_autofree char *table = file_text(*state, "both/class-differences.csv");
    assert_contains(table, wanted);
}

static void scoring_in_place_keeps_the_files(void **state) {
    write_scene(*state);
    write_scores(*state, "r", 1);
    g_autofree char *before = file_text(*state, "r/comp1_cls_test_cat.txt");
    process_succeeds(*state, "score v r -o r");
    g_autofree char *after = file_text(*state, "r/comp1_cls_test_cat.txt");
    assert_string_equal(before, after);
}

static void assert_equals_the_run(const char *folder, const char *other) {
    g_autoptr(json_t) run = result_read(folder, "o"), result = result_read(folder, other);
    assert_at_most(gsc_json_get_number(run, "map"), 0.99);
    static const char *const fields[] = {"map", "ap", "ap_area", "bootstrap", "confusion"};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        if (!json_equal(json_object_get(run, fields[i]), json_object_get(result, fields[i])))
            fail_msg("%s differs in %s", other, fields[i]);
    assert_true(json_equal(json_object_get(json_object_get(run, "data"), "test"),
                           json_object_get(json_object_get(result, "data"), "test")));
}

static void evaluate_and_score_repeat_a_run(void **state) {
    g_autofree char *photos = g_build_filename(*state, "photos", NULL);
    gratings_write_folders(photos, 10);
    process_succeeds(*state, RUN "dataset.path=photos dataset.test_share=0.4 dataset.split_seed=3");
    process_succeeds(*state, "evaluate o photos -o e");
    process_succeeds(*state, "score photos o -o s");
    assert_equals_the_run(*state, "e");
    assert_equals_the_run(*state, "s");
    program_succeeds(*state, "report o e s -o all");
    g_autofree char *table = file_text(*state, "all/class-differences.csv");
    assert_contains(table, "\n2,3,0.000000,,,");
}

/* Every image has a twin, so the drawn test split holds copies of training images. */
static void copies_stay_in_the_runs_test_split(void **state) {
    g_autofree char *photos = g_build_filename(*state, "photos", NULL);
    gratings_write_folders(photos, 10);
    for (int i = 0; i < 10; i++) {
        g_autofree char *path = g_strdup_printf("%s/diagonal/%d.png", photos, i);
        g_autofree char *twin = g_strdup_printf("diagonal/twin%d.png", i);
        g_autofree char *bytes = NULL;
        size_t size = 0;
        assert_true(g_file_get_contents(path, &bytes, &size, NULL));
        folder_write(photos, twin, bytes, (gssize)size);
    }
    process_succeeds(*state, RUN "dataset.path=photos dataset.test_share=0.4");
    process_succeeds(*state, "evaluate o photos -o e");
    assert_equals_the_run(*state, "e");
}

static void evaluate_says_what_the_sides_share(void **state) {
    process_succeeds(*state, RUN);
    process_says(*state, NULL, 0, "evaluate o data --split train -o e",
                 "of these 12 images, the model had 12 in its train split and 0 in its val");
    folder_write(*state, "l.csv",
                 "path,labels,split\ndata/JPEGImages/train_000.png,diagonal,test\n"
                 "data/JPEGImages/test_001.png,zebra,test\n",
                 -1);
    process_says(*state, NULL, 0, "evaluate o l.csv -o e", "so they have no AP: zebra");
    g_autoptr(json_t) result = result_read(*state, "e");
    assert_int_equal(json_array_size(json_object_get(result, "classes_only_in_model")), 2);
    assert_near(gsc_json_get_number(json_object_get(result, "known_images"), "train"), 1, 0);
    assert_near(gsc_json_get_number(result, "classes_averaged"), 1, 0);
    program_fails(*state, 2, "evaluate o data", "-o DIR");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(a_class_is_explained),
        folder_test(classes_are_compared_in_pairs),
        folder_test(recall_is_compared_on_the_same_resamples),
        folder_test(scoring_in_place_keeps_the_files),
        project_test(evaluate_and_score_repeat_a_run),
        project_test(copies_stay_in_the_runs_test_split),
        project_test(evaluate_says_what_the_sides_share),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
