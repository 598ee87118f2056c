/* Protocols: chosen classes, so many images of each, and the metric. */
#include <math.h>

#include "classify/bootstrap.h"
#include "classify/metric.h"
#include "support/check.h"
#include "support/gratings.h"
#include "support/program.h"
#include "support/sweeps.h"
#include "support/tiny.h"
#include "system/file.h"

#define RUN "run c.yaml dataset.path=own coding.method=tree "

static void write_own(const char *folder, size_t per_class) {
    g_autofree char *own = g_build_filename(folder, "own", NULL);
    gratings_write_folders(own, per_class);
}

static void assert_images(const char *folder, const char *run, int train, int val, int test) {
    g_autoptr(json_t) result = result_read(folder, run);
    g_autoptr(json_t) wanted = json_pack("{sisisi}", "train", train, "val", val, "test", test);
    assert_true(json_equal(json_object_get(result, "images"), wanted));
}

static void so_many_images_of_each_class_are_drawn(void **state) {
    write_own(*state, 12);
    program_succeeds(*state, RUN "dataset.train_per_class=5 -o a");
    assert_images(*state, "a", 12, 3, 21);
    program_succeeds(*state, RUN "dataset.train_per_class=5 dataset.test_per_class=4 svm.folds=2 "
                                 "dataset.exclude=vertical -o b");
    assert_images(*state, "b", 10, 0, 8);
    program_succeeds(*state, RUN "dataset.train_per_class=5 dataset.test_per_class=4 svm.folds=2 "
                                 "dataset.classes=[diagonal,horizontal] -o c");
    assert_same_file(*state, "b", "c", "split.csv");
    program_succeeds(*state, "run c/config.yaml dataset.split_seed=1 -o d");
    g_autofree char *one = file_text(*state, "c/split.csv"),
                    *other = file_text(*state, "d/split.csv");
    assert_string_not_equal(one, other);
    program_succeeds(*state, "encode b own -o v");
}

static void a_copy_of_a_training_image_is_never_tested(void **state) {
    write_own(*state, 4);
    g_autofree char *class = g_build_filename(*state, "own/diagonal", NULL);
    g_auto(GStrv) names = gsc_file_list(class, NULL);
    for (char **name = names; *name; name++) {
        g_autofree char *path = g_build_filename(class, *name, NULL);
        g_autofree char *copy = g_strconcat("copy of ", *name, NULL);
        size_t size = 0;
        g_autofree char *bytes = gsc_file_read(path, G_MAXINT, &size, NULL);
        folder_write(class, copy, bytes, (gssize)size);
    }
    program_succeeds(*state, RUN "dataset.train_per_class=3 svm.folds=2 -o o");
    g_autoptr(json_t) result = result_read(*state, "o");
    assert_near(gsc_json_get_number(json_object_get(result, "copies"), "test"), 0, 0);
}

static void what_cannot_be_followed_is_named_before_the_work(void **state) {
    write_own(*state, 6);
    program_fails(*state, 1, RUN "dataset.train_per_class=6", "the class 'diagonal' has 6 images");
    program_fails(*state, 1, RUN "dataset.train_per_class=3 svm.folds=4", "too few for svm.folds");
    program_fails(*state, 1, RUN "dataset.exclude=diagonl", "there is no class 'diagonl'");
    program_fails(*state, 1, RUN "'dataset.exclude=[vertical,\"x,y\"]'", "no class 'x,y'");
    program_fails(*state, 2, RUN "svm.folds=1", "at least 2");
    folder_write(*state, "l.csv",
                 "path,labels,split\ndata/JPEGImages/train_000.png,a;b,train\ndata/JPEGImages/"
                 "val_000.png,b,train\n"
                 "data/JPEGImages/train_001.png,a,val\ndata/JPEGImages/val_001.png,b,test\n",
                 -1);
    program_fails(*state, 1, "run c.yaml dataset.path=l.csv metric=accuracy", "exactly one class");
    assert_false(entry_exists(*state, "cache/gsc/sample"));
}

static void the_metric_and_its_resamples_are_recorded(void **state) {
    write_own(*state, 8);
    program_succeeds(*state, RUN "svm.folds=3 metric=mean_class_accuracy -o o");
    g_autoptr(json_t) result = result_read(*state, "o");
    assert_string_equal(gsc_json_get_text(result, "metric"), "mean_class_accuracy");
    assert_true(gsc_json_get_number(result, "val_mean_class_accuracy") > 0.9);
    const json_t *bootstrap = json_object_get(result, "bootstrap");
    assert_int_equal(json_array_size(json_object_get(bootstrap, "mean_class_accuracy")), 1000);
}

/* Three of class 0's four images are right, and class 1's one image is wrong. */
static void the_accuracies_match_a_worked_example(void **state G_GNUC_UNUSED) {
    const float scores[] = {1, 0, 2, 1, 0, 0, 0, 1, 5, NAN};
    const int8_t labels[] = {1, -1, 1, -1, 1, -1, 1, -1, -1, 1};
    const gsc_view view = {scores, 5, 2};
    double plain = 0, by_class = 0, resampled = 0;
    uint32_t weights[5];
    assert_int_equal(gsc_metric_of(GSC_METRIC_ACCURACY, view, labels, &plain, NULL), GSC_OK);
    assert_int_equal(gsc_metric_of(GSC_METRIC_MEAN_CLASS_ACCURACY, view, labels, &by_class, NULL),
                     GSC_OK);
    assert_near(plain, 0.6, 1e-12);
    assert_near(by_class, 0.375, 1e-12);
    gsc_bootstrap_weights(0, 5, weights);
    gsc_bootstrap_metric(GSC_METRIC_ACCURACY, view, labels, 1, 1, &resampled, NULL);
    assert_near(resampled, (weights[0] + weights[1] + weights[2]) / 5.0, 1e-12);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        tiny_test(so_many_images_of_each_class_are_drawn),
        tiny_test(a_copy_of_a_training_image_is_never_tested),
        tiny_test(what_cannot_be_followed_is_named_before_the_work),
        tiny_test(the_metric_and_its_resamples_are_recorded),
        cmocka_unit_test(the_accuracies_match_a_worked_example),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
