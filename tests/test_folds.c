/* Folds hold nothing that their model has seen. */
#include "classify/folds.h"
#include "classify/svm.h"
#include "core/random.h"
#include "support/check.h"
#include "support/clouds.h"
#include "support/program.h"
#include "support/vectors.h"

enum { IMAGES = 90, FEATURES = 200, CLASSES = 3, FOLDS = 3 };

static void label_in_thirds(int8_t *labels) {
    for (size_t i = 0; i < (size_t)IMAGES * CLASSES; i++)
        labels[i] = i % CLASSES == i / CLASSES / 30 ? 1 : -1;
}

static void groups_stay_whole_and_classes_are_spread(void **state G_GNUC_UNUSED) {
    int8_t labels[IMAGES * CLASSES];
    label_in_thirds(labels);
    for (size_t size = 1; size <= 5; size++) {
        size_t groups[IMAGES], fold_of[IMAGES], counts[CLASSES][FOLDS] = {0};
        for (size_t i = 0; i < IMAGES; i++)
            groups[i] = i - i % 30 % size;
        assert_int_equal(gsc_deal_folds(labels, groups, IMAGES, CLASSES, FOLDS, fold_of, NULL),
                         GSC_OK);
        for (size_t i = 0; i < IMAGES; i++) {
            assert_int_equal(fold_of[i], fold_of[groups[i]]);
            assert_true(++counts[i / 30][fold_of[i]] < 10 + size);
        }
    }
}

/* An SVM fits pure noise of this width perfectly, so any leak between folds would show. */
static void the_svms_do_not_see_the_held_fold(void **state G_GNUC_UNUSED) {
    static float noise[IMAGES][FEATURES];
    int8_t labels[IMAGES * CLASSES];
    size_t fold_of[IMAGES];
    label_in_thirds(labels);
    gsc_random random = gsc_random_stream(1, 0);
    for (size_t i = 0; i < IMAGES; i++) {
        fold_of[i] = i % FOLDS;
        for (size_t k = 0; k < FEATURES; k++)
            noise[i][k] = (float)gsc_random_uniform(&random) - 0.5F;
    }
    const gsc_examples train = {vectors_of((gsc_view){noise[0], IMAGES, FEATURES}), labels};
    gsc_svm_options options = {CLASSES, (double[]){4},       1,
                               2,       GSC_METRIC_ACCURACY, .folds = {FOLDS, .of = fold_of}};
    gsc_svm folded, plain;
    assert_int_equal(gsc_svm_train(&folded, train, (gsc_examples){0}, &options, NULL), GSC_OK);
    options.folds.count = 0;
    assert_int_equal(gsc_svm_train(&plain, train, train, &options, NULL), GSC_OK);
    assert_near(plain.trials[0].metric, 1, 0);
    assert_near(folded.trials[0].metric, 1.0 / 3, 0.15);
    assert_memory_equal(folded.weights.data, plain.weights.data,
                        sizeof(float) * CLASSES * (FEATURES + 1));
    gsc_svm_free(&folded);
    gsc_svm_free(&plain);
}

#define KEYS " dataset.path=d descriptor.type=npy svm.folds=3 svm.c=16 -o o"

/* Four classes of one kind, so that chance is 0.25. */
static void write_meaningless(const char *folder, size_t count, size_t rows) {
    for (int k = 0; k < 4; k++) {
        g_autofree char *name = g_strdup_printf("d/c%d", k);
        cloud_write(folder, name, 0, count, rows);
    }
}

static void copies_share_a_fold(void **state) {
    write_meaningless(*state, 20, 40);
    g_free(tool_output(*state, "sh -c 'for f in d/*/*; do cp $f $f.copy.npy; done'"));
    program_succeeds(*state, "run hkmeans tree.branching=10 tree.depth=2" KEYS);
    assert_at_most(result_number(*state, "o", "val_accuracy"), 0.45);
}

/* A patient's five images are alike, and say nothing of another patient's class. The splits are
 * given, so that the two runs differ only in their folds. */
static void a_group_shares_a_fold(void **state) {
    g_autoptr(GString) table = g_string_new("path,patient,label,split\n");
    for (int patient = 0; patient < 42; patient++) {
        g_autofree char *name = g_strdup_printf("d/p%d", patient);
        cloud_write(*state, name, patient, 5, 10);
        for (int i = 0; i < 5; i++)
            g_string_append_printf(table, "p%d/%d.npy,P%d,c%d,%s\n", patient, i, patient,
                                   patient % 3, patient < 36 ? "train" : "test");
    }
    folder_write(*state, "d/labels.csv", table->str, -1);
#define PATIENTS "run hkmeans tree.branching=8 tree.depth=2 dataset.label_column=label "
    program_succeeds(*state, PATIENTS KEYS);
    assert_at_most(0.8, result_number(*state, "o", "val_accuracy"));
    program_succeeds(*state, PATIENTS "dataset.group_column=patient" KEYS);
    assert_at_most(result_number(*state, "o", "val_accuracy"), 0.6);
}

static void a_class_of_copies_is_named(void **state) {
    write_meaningless(*state, 10, 40);
    cloud_write(*state, "d/twins", 1, 1, 40);
    g_free(tool_output(*state, "sh -c 'cd d/twins; for n in 1 2 3 4; do cp 0.npy $n.npy; done'"));
    program_fails(*state, 1, "run hkmeans tree.depth=1" KEYS, "'twins' all share a fold");
}

static void words_by_class_do_not_see_the_held_fold(void **state) {
    write_meaningless(*state, 25, 20);
    program_succeeds(*state,
                     "run group-class tree.branching=8 dictionary.share=1 coding.lambda=0.1" KEYS);
    g_autofree char *stages = program_output(*state, 0, "cache list --stage dictionary");
    assert_contains(stages, "4 entries");
    assert_at_most(result_number(*state, "o", "val_accuracy"), 0.45);
}

static void words_do_not_memorise_the_held_fold(void **state) {
    for (int k = 0; k < 5; k++) {
        g_autofree char *name = g_strdup_printf("d/c%d", k);
        cloud_write(*state, name, k, 30, 1);
    }
    static const char *const methods[] = {"group-image", "hkmeans",
                                          "hkmeans dictionary.source=kmeans dictionary.size=100"};
    for (size_t i = 0; i < G_N_ELEMENTS(methods); i++) {
        program_succeeds(*state, "run %s" KEYS, methods[i]);
        assert_near(result_number(*state, "o", "val_accuracy"),
                    result_number(*state, "o", "accuracy"), 0.15);
        assert_at_most(0.8, result_number(*state, "o", "val_accuracy"));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(groups_stay_whole_and_classes_are_spread),
        cmocka_unit_test(the_svms_do_not_see_the_held_fold),
        folder_test(copies_share_a_fold),
        folder_test(a_group_shares_a_fold),
        folder_test(a_class_of_copies_is_named),
        folder_test(words_by_class_do_not_see_the_held_fold),
        folder_test(words_do_not_memorise_the_held_fold),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
