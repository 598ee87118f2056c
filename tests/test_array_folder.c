/* Runs whose descriptors lie in descriptor.path, beside the images. */
#include "formats/json.h"
#include "support/check.h"
#include "support/program.h"
#include "system/file.h"

#define ARRAYS "descriptor.type=npy descriptor.path=arrays"

/* Each array holds its image's own Gabor descriptors. */
static void extract_all(const char *folder) {
    g_autofree char *images = g_build_filename(folder, "data/JPEGImages", NULL);
    g_auto(GStrv) names = gsc_file_list(images, NULL);
    folder_write(folder, "arrays/README", "", 0);
    for (char **name = names; *name; name++) {
        g_autofree char *id = gsc_file_stem(*name);
        program_succeeds(folder, "extract c.yaml data/JPEGImages/%s -o arrays/%s.npy", *name, id);
    }
}

static void assert_same_file(const char *folder, const char *first, const char *second) {
    g_autofree char *a = file_text(folder, first), *b = file_text(folder, second);
    assert_string_equal(a, b);
}

static void the_arrays_give_the_results_of_their_images(void **state) {
    extract_all(*state);
    const char *settings[] = {"", "svm.folds=2 dictionary.group=class", "coding.method=none"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        program_succeeds(*state, "run c.yaml %s -o images", settings[i]);
        program_succeeds(*state, "run c.yaml %s " ARRAYS " -o own", settings[i]);
        g_autoptr(json_t) a = result_read(*state, "images"), b = result_read(*state, "own");
        const char *fields[] = {"data", "ap", "val_map_by_c", "bootstrap", "calibration"};
        for (size_t k = 0; k < G_N_ELEMENTS(fields); k++)
            assert_true(json_equal(json_object_get(a, fields[k]), json_object_get(b, fields[k])));
    }
    program_fails(*state, 1, "evaluate own data -o again", "set descriptor.path");
    program_succeeds(*state, "evaluate own data descriptor.path=arrays -o again");
    assert_same_file(*state, "own/comp1_cls_test_vertical.txt",
                     "again/comp1_cls_test_vertical.txt");
    program_succeeds(*state, "encode own data descriptor.path=arrays -o vectors");
    program_succeeds(*state, "score data own " ARRAYS " -o scored");
    g_autoptr(json_t) run = result_read(*state, "own"), scored = result_read(*state, "scored");
    assert_string_equal(gsc_json_get_text(json_object_get(scored, "data"), "test"),
                        gsc_json_get_text(json_object_get(run, "data"), "test"));
}

static void a_missing_array_is_named_or_skipped(void **state) {
    extract_all(*state);
    program_succeeds(*state, "check data " ARRAYS);
    program_fails(*state, 2, "run c.yaml descriptor.path=arrays", "needs descriptor.type=npy");
    g_free(tool_output(*state, "rm arrays/test_001.npy"));
    program_fails(*state, 1, "check data " ARRAYS, "arrays/test_001.npy");
    program_fails(*state, 1, "run c.yaml " ARRAYS " --dry-run", "arrays/test_001.npy");
    program_succeeds(*state, "run c.yaml " ARRAYS " dataset.skip_unreadable=true -o own");
    assert_near(result_number(*state, "own", "skipped_images"), 1, 0);
    folder_write(*state, "arrays/.images.json", "{\"format\": 1, \"images\": {\"val_001\": \"0\"}}",
                 -1);
    program_fails(*state, 1, "check data " ARRAYS, "arrays/val_001.npy is stale");
}

static void each_method_of_a_sweep_gets_its_usual_normalisation(void **state) {
    const char *settings[] = {"", "vector.normalise=auto"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        program_succeeds(*state, "sweep c.yaml coding.method=tree,none %s --until classify -o s",
                         settings[i]);
        g_autofree char *configs = tool_output(
            *state, "sh -c 'grep -h normalise s/none*/config.yaml s/tree*/config.yaml'");
        assert_string_equal(configs, "  normalise: l2\n  normalise: sqrt-l2\n");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        project_test(the_arrays_give_the_results_of_their_images),
        project_test(a_missing_array_is_named_or_skipped),
        project_test(each_method_of_a_sweep_gets_its_usual_normalisation),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
