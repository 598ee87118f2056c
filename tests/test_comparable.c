/* The single definitions of src/results: the same data, a setting, an estimate and the best. */
#include <math.h>

#include "formats/npy.h"
#include "results/result_set.h"
#include "support/check.h"
#include "support/gratings.h"
#include "support/process.h"
#include "support/program.h"
#include "support/sweeps.h"

/* A result on given splits, with whatever `changes` replaces or adds. Those are JSON, with single
 * quotes. */
static gsc_result *made_up(const char *changes) {
    g_autofree char *text = g_strdelimit(g_strdup(changes), "'", '"');
    g_autoptr(json_t) own = json_loads(text, 0, NULL);
    assert_non_null(own);
    g_autoptr(json_t) json = json_pack(
        "{sf sf s{sf} s{ssssss} s{ssss} s{sss[fff]} s{sisi} s{sisi}}", "map", 0.5, "val_map", 0.5,
        "ap", "cat", 0.5, "data", "train", "a", "val", "b", "test", "c", "ids", "train", "A", "val",
        "B", "bootstrap", "id", "C", "map", 0.4, 0.5, 0.6, "config", "seed", 0,
        "dataset.split_seed", 0, "versions", "encode", 5, "classify", 4);
    json_object_update_recursive(json, own);
    return gsc_result_parse(json);
}

static void the_same_images_are_known_by_their_bytes_or_ids(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *changes;
        bool val, test;
    } cases[] = {
        {"{'data': {'train': 'x'}}", true, true},
        {"{'metric': 'accuracy'}", true, true},
        {"{'data': {'test': 'x'}}", true, false}, /* other pictures under the same names */
        {"{'ids': {'val': 'X'}, 'bootstrap': {'id': 'X'}}", true, true}, /* renamed */
        {"{'config': {'svm.folds': 3}}", false, true},
        {"{'ap': {'cat': null}}", true, false},
        {"{'config': {'descriptor.type': 'npy'}, 'data': {'val': 'x', 'test': 'y'}}", true, true},
        {"{'config': {'descriptor.type': 'npy', 'descriptor.path': 'p'}}", true, true},
        {"{'config': {'descriptor.type': 'npy', 'descriptor.path': 'p'}, 'data': {'test': 'y'}}",
         true, false},
        {"{'arrays': true, 'data': {'test': 'y'}}", true, true},
        {"{'arrays': true, 'data': {'test': 'y'}, 'bootstrap': {'id': 'X'}}", true, false},
        {"{'config': {'descriptor.type': 'npy'}, 'data': {'val': 'x'}, 'ids': 0}", false, true},
    };
    g_autoptr(gsc_result) plain = made_up("{}");
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(gsc_result) other = made_up(cases[i].changes);
        if (gsc_same_images(plain, other, GSC_ON_VAL) != cases[i].val ||
            gsc_same_images(other, plain, GSC_ON_TEST) != cases[i].test ||
            gsc_estimate_of(plain->alone, other->alone, "map", NULL).count != cases[i].test)
            fail_msg("%s", cases[i].changes);
    }
}

static void replicates_differ_only_in_their_seeds(void **state G_GNUC_UNUSED) {
    static const struct {
        const char *changes;
        size_t settings, replicates;
        bool best;
    } cases[] = {
        {"{'config': {'seed': 1}}", 1, 2, true},
        {"{'config': {'seed': 1, 'new.key': 7}}", 1, 2, true},
        {"{'config': {'seed': 1, 'new.key': 8}}", 2, 1, true},
        {"{'config': {'seed': 1}, 'data': {'train': 'x'}}", 2, 1, true},
        {"{'config': {'dataset.split_seed': 1}}", 1, 1, true},
        {"{'config': {'dataset.split_seed': 1}, 'data': {'train': 'x'}}", 1, 2, true},
        {"{'config': {'seed': 1}, 'versions': {'compress': 9}}", 1, 2, true},
        {"{'config': {'seed': 1}, 'versions': {'classify': 5}}", 2, 1, false},
        {"{'config': {'svm.folds': 3}}", 2, 1, false},
        {"{'metric': 'accuracy', 'val_accuracy': 0.9}", 2, 1, false},
    };
    g_autoptr(json_t) defaults = json_pack("{si}", "new.key", 7);
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(gsc_result) plain = made_up("{}"), other = made_up(cases[i].changes);
        g_autoptr(GPtrArray) settings = gsc_setting_list();
        g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
        gsc_replicate_add(settings, plain, defaults);
        gsc_replicate_add(settings, other, defaults);
        if (settings->len != cases[i].settings ||
            plain->setting->results->len != cases[i].replicates ||
            (gsc_best(settings, notes) != NULL) != cases[i].best || notes->len != !cases[i].best)
            fail_msg("%s", cases[i].changes);
    }
}

/* The differences are 0.1 and 0.3, whose mean has a standard error of 0.1. */
static void a_class_has_an_interval_over_splits(void **state G_GNUC_UNUSED) {
    g_autoptr(GPtrArray) ours = g_ptr_array_new_with_free_func(gsc_result_free);
    g_autoptr(GPtrArray) theirs = g_ptr_array_new_with_free_func(gsc_result_free);
    g_ptr_array_add(ours, made_up("{'ap': {'cat': 0.6}}"));
    g_ptr_array_add(ours, made_up("{'ap': {'cat': 0.8}, 'data': {'test': 'x'}}"));
    g_ptr_array_add(theirs, made_up("{'data': {'test': 'x'}}"));
    g_ptr_array_add(theirs, made_up("{'data': {'test': 'y'}, 'ap': {'cat': 0}}"));
    g_ptr_array_add(theirs, made_up("{}"));
    const gsc_estimate found = gsc_estimate_of(ours, theirs, "map", "cat");
    assert_int_equal(found.splits, 2);
    assert_near(found.mean, 0.2, 1e-12);
    assert_near(found.high, 0.2 + 0.1 * tan(0.475 * G_PI), 1e-6);
}

/* Two ways to describe each photograph, as arrays that lie where the photographs do. */
static void write_arrays(const char *folder) {
    static const char *const classes[] = {"diagonal", "horizontal", "vertical"};
    for (size_t i = 0; i < 60; i++) {
        float values[8 * 2];
        for (size_t v = 0; v < G_N_ELEMENTS(values); v++)
            values[v] = (float)(sin((double)(v * v + 17 * i)) + (double)(i % 3));
        g_autofree char *name =
            g_strdup_printf("%s/%s/%zu.npy", i < 30 ? "p" : "q", classes[i % 3], i % 30 / 3);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        folder_write(folder, name, "", 0);
        assert_true(gsc_npy_write(path, (gsc_view){values, 8, 2}, NULL));
    }
}

#define TREE "c.yaml coding.method=tree tree.depth=1 "

static void images_arrays_and_outside_scores_are_paired(void **state) {
    g_autofree char *photos = g_build_filename(*state, "photos", NULL);
    gratings_write_folders(photos, 10);
    write_arrays(*state);
    program_succeeds(*state, "run " TREE "dataset.path=photos -o a");
    program_succeeds(*state, "run " TREE "dataset.path=p descriptor.type=npy -o b");
    program_succeeds(*state, "evaluate b q -o c");
    process_succeeds(*state, "score photos a -o d");
    program_succeeds(*state,
                     "run " TREE "dataset.path=photos descriptor.type=npy descriptor.path=q -o e");
    g_autofree char *text = program_output(*state, 0, "report a b c d e -o all");
    assert_contains(text, "Best by val mAP");
    g_autofree char *pairs = file_text(*state, "all/differences.csv");
    for (const char *const *pair =
             (const char *[]){"\na,b,", "\na,c,", "\nb,c,", "\nc,d,", "\na,e,", NULL};
         *pair; pair++)
        assert_contains(pairs, *pair);
    assert_true(entry_exists(*state, "all/class-differences.csv"));
}

/* The outside scores are arbitrary, for the ids of each of the sweep's test splits. */
static void outside_scores_of_several_splits_are_replicates(void **state) {
    g_autofree char *photos = g_build_filename(*state, "photos", NULL);
    gratings_write_folders(photos, 10);
    program_succeeds(*state,
                     "sweep " TREE "dataset.path=photos tree.branching=2 dataset.test_share=0.4 "
                     "dataset.split_seed=0,1,2 -o s");
    double mean = 0, sum = 0, squares = 0;
    for (size_t i = 0; i < 3; i++) {
        g_autofree char *point = sweep_point(*state, "s", 0, i), *own = g_strdup_printf("m%zu", i);
        g_autofree char *rewrite =
            g_strdup_printf("sh -c 'mkdir v%zu; cd %s; for f in comp1*; do awk \"{\\$2 = NR %% "
                            "%zu; print}\" $f >../../v%zu/$f; done'",
                            i, point, i + 3, i);
        g_free(tool_output(*state, rewrite));
        program_succeeds(*state,
                         "score photos v%zu dataset.test_share=0.4 dataset.split_seed=%zu -o %s", i,
                         i, own);
        const double map = result_number(*state, own, "map"),
                     less = map - result_number(*state, point, "map");
        mean += map / 3;
        sum += less;
        squares += less * less;
    }
    program_succeeds(*state, "report own=s mine=m2 mine=m0 mine=m1 --baseline own -o all");
    g_autofree char *summary = file_text(*state, "all/summary.csv");
    g_autofree char *row = g_strdup_printf("\nmine,3,%.6f,", mean);
    g_autofree char *pairs = g_strdup_printf(
        ",0,3,%.6f,%.6f,", sum / 3, sum / 3 - 4.302653 * sqrt((squares - sum * sum / 3) / 6));
    assert_contains(summary, row);
    assert_contains(summary, pairs);

    g_free(tool_output(*state, "cp -r photos others"));
    process_succeeds(*state, "score others v1 dataset.test_share=0.4 dataset.split_seed=1 -o x");
    program_succeeds(*state, "report m0 m1 mine=m2 mine=x -o apart");
    g_autofree char *apart = file_text(*state, "apart/summary.csv");
    assert_null(strstr(apart, ",2,0."));
    assert_contains(apart, "\nmine,1,");
}

/* Changes a field of a point's result, or removes it if `value` is NULL. */
static void edit(const char *folder, size_t point, const char *field, json_t *value) {
    g_autofree char *name = sweep_point(folder, "s", 0, point);
    g_autofree char *path = g_build_filename(folder, name, GSC_RESULT_FILE, NULL);
    g_autoptr(json_t) result = result_read(folder, name);
    json_object_del(result, field);
    json_object_set_new(result, field, value);
    assert_true(gsc_json_write(path, result, NULL));
}

static bool was_tested(const char *folder, size_t point) {
    g_autofree char *name = sweep_point(folder, "s", 0, point);
    g_autoptr(json_t) result = result_read(folder, name);
    return json_object_get(result, "map");
}

static void the_reports_best_goes_to_test(void **state) {
    program_succeeds(*state, "sweep " TREE "tree.branching=2 seed=0,1 --until classify -o s");
    program_succeeds(*state, "sweep " TREE "tree.branching=3 --until classify -o s");
    edit(*state, 0, "val_map", json_real(0.25));
    edit(*state, 1, "val_map", json_real(0.3));
    g_autofree char *text = program_output(*state, 0, "sweep s --test-best");
    assert_contains(text, "): branching=3, in ");
    assert_true(!was_tested(*state, 0) && !was_tested(*state, 1) && was_tested(*state, 2));
}

/* An earlier release's results have other keys for their stages, and list no versions. */
static void an_old_folder_with_new_points_has_no_best(void **state) {
    program_succeeds(*state, "sweep " TREE "tree.branching=2 --until classify -o s");
    edit(*state, 0, "versions", NULL);
    edit(*state, 0, "stages", json_array());
    g_autofree char *mixed =
        program_output(*state, 0, "sweep " TREE "tree.branching=3 --until classify -o s");
    assert_contains(mixed, "No best point is named, because these results were made by different");
    program_fails(*state, 2, "sweep s --test-best", "first run 'gsc sweep s'");
    g_autofree char *renewed = program_output(*state, 0, "sweep s");
    assert_contains(renewed, "Best by val mAP");
}

static void tuning_again_replaces_a_record_of_any_name(void **state) {
    program_succeeds(*state, "sweep " TREE "--tune tree.branching=2,3 --until classify -o s");
    g_autoptr(json_t) file = sweep_read(*state, "s");
    json_object_set_new(json_array_get(json_object_get(file, "tuning"), 0), "name",
                        json_string("old"));
    g_autofree char *path = g_build_filename(*state, "s", GSC_SWEEP_FILE, NULL);
    assert_true(gsc_json_write(path, file, NULL));
    program_succeeds(*state, "sweep " TREE "--tune tree.branching=4,5 --until classify -o s");
    assert_int_equal(sweep_size(*state, "s", 0), 1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_same_images_are_known_by_their_bytes_or_ids),
        cmocka_unit_test(replicates_differ_only_in_their_seeds),
        cmocka_unit_test(a_class_has_an_interval_over_splits),
        project_test(images_arrays_and_outside_scores_are_paired),
        project_test(outside_scores_of_several_splits_are_replicates),
        project_test(the_reports_best_goes_to_test),
        project_test(an_old_folder_with_new_points_has_no_best),
        project_test(tuning_again_replaces_a_record_of_any_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
