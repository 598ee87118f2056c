/* Every key has an effect: it changes the cache key and the output of the first step that reads it,
 * and leaves the earlier steps cached. */
#include "config/keys.h"
#include "formats/npy.h"
#include "support/check.h"
#include "support/clusters.h"
#include "support/gratings.h"
#include "support/process.h"
#include "support/program.h"

typedef struct {
    const char *key, *value;
    const char *stage;
    const char *context; /* the overrides under which the key is read */
} change;

static const change changes[] = {
    {"dataset.path", "more", "sample", ""},
    {"dataset.classes", "[diagonal,vertical]", "sample", ""},
    {"dataset.exclude", "vertical", "sample", ""},
    {"dataset.train_per_class", "3", "sample", ""},
    {"dataset.val_share", "0.4", "sample", ""},
    {"dataset.test_share", "0.4", "sample", ""},
    {"dataset.split_seed", "1", "sample", ""},
    {"image.resize", "90", "sample", ""},
    {"image.max_side", "60", "sample", ""},
    {"image.white", "200", "sample", ""},
    {"descriptor.type", "sift", "sample", ""},
    {"descriptor.step", "9", "sample", ""},
    {"descriptor.margin", "15", "sample", ""},
    {"descriptor.scales", "[1,0.7]", "sample", ""},
    {"descriptor.wavelengths", "[4,8,12]", "sample", ""},
    {"descriptor.blurs", "[2,3,4]", "sample", ""},
    {"descriptor.radii", "[4,8,10]", "sample", ""},
    {"descriptor.bin", "6", "sample", "descriptor.type=sift"},
    {"descriptor.root", "true", "sample", "descriptor.type=sift"},
    {"descriptor.patch", "6", "sample", "descriptor.type=patches"},
    {"descriptor.colour", "true", "sample", ""},
    {"descriptor.colour_weight", "2", "sample", "descriptor.colour=true"},
    {"descriptor.contrast", "true", "sample", ""},
    {"descriptor.position", "0.5", "sample", ""},
    {"descriptor.channels", "first", "sample", "dataset.path=maps descriptor.type=npy"},
    {"whitening.method", "zca", "sample", ""},
    {"whitening.size", "10", "sample", "whitening.method=pca"},
    {"whitening.floor", "1", "sample", "whitening.method=pca"},
    {"sample.share", "0.5", "sample", "sample.min=0"},
    {"sample.min", "0", "sample", ""},
    {"sample.max", "100", "sample", ""},
    {"tree.branching", "4", "tree", ""},
    {"tree.depth", "1", "tree", ""},
    {"tree.iterations", "1", "tree", ""},
    {"tree.share", "0.5", "tree", ""},
    {"coding.method", "l1", "dictionary", ""},
    {"coding.lambda", "0.08", "dictionary", ""},
    {"coding.scale_lambda", "false", "dictionary", ""},
    {"coding.solver", "coordinate", "dictionary", ""},
    {"coding.gap", "0.3", "encode", ""},
    {"coding.nonzeros", "2", "encode", "coding.method=omp"},
    {"coding.mercer", "rbf", "encode", ""},
    {"coding.width", "2", "encode", "coding.mercer=rbf"},
    {"dictionary.source", "kmeans", "tree", "dictionary.size=8"},
    {"dictionary.size", "6", "tree", "dictionary.source=kmeans dictionary.size=8"},
    {"dictionary.start", "plain", "dictionary", ""},
    {"dictionary.rounds", "1", "dictionary", ""},
    {"dictionary.lambda", "0.01", "dictionary", ""},
    {"dictionary.target", "5", "dictionary", ""},
    {"dictionary.gap", "0.001", "dictionary", ""},
    {"dictionary.group", "class", "dictionary", ""},
    {"dictionary.gamma", "0.001", "dictionary", ""},
    {"dictionary.norm", "free", "dictionary", ""},
    {"dictionary.share", "0.5", "dictionary", ""},
    {"dictionary.iterations", "1", "dictionary", "coding.method=fisher"},
    {"pooling.method", "max", "encode", ""},
    {"pooling.rows", "[1,2]", "encode", ""},
    {"pooling.columns", "[1,2]", "encode", ""},
    {"vector.normalise", "l2", "classify", ""},
    {"vector.pca", "3", "compress", "vector.pca=2"},
    {"vector.keep", "3", "compress", "vector.keep=2 vector.bits=2"},
    {"vector.bits", "3", "compress", "vector.bits=2"},
    {"svm.loss", "hinge", "classify", ""},
    {"svm.c", "[2]", "classify", ""},
    {"svm.retrain", "true", "classify", ""},
    {"report.image", "vertical/1", "score", "report.image=diagonal/1"},
    {"seed", "1", "sample", "sample.min=0"},
    {0},
};

static void write_data_sets(const char *folder) {
    static const char *const names[] = {"few", "broken", "more"};
    for (size_t i = 0; i < G_N_ELEMENTS(names); i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        gratings_write_folders(path, i < 2 ? 5 : 6);
    }
    folder_write(folder, "broken/vertical/cut.png", "\x89PNG", -1);
    for (size_t i = 0; i < 10; i++) {
        g_autofree char *name = g_strdup_printf("arrays/%zu/%zu.npy", i % 2, i);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        g_auto(gsc_matrix) x = clusters_noise(20, 4, i);
        folder_write(folder, name, "", 0);
        assert_true(gsc_npy_write(path, gsc_matrix_view(x), NULL));

        static const char header[] = "\x93NUMPY\1\0\x3C\0"
                                     "{'descr': '<f4', 'fortran_order': False, 'shape': (4, 4, 5)}";
        g_autoptr(GString) map = g_string_new_len(header, sizeof header - 1);
        g_string_append_len(map, (const char *)x.data, (gssize)(x.rows * x.cols * sizeof(float)));
        g_autofree char *map_name = g_strdup_printf("maps/%zu/%zu.npy", i % 2, i);
        folder_write(folder, map_name, map->str, (gssize)map->len);
    }
    folder_write(folder, "c.yaml",
                 "dataset: {path: few}\ntree: {branching: 3, depth: 2}\n"
                 "dictionary: {rounds: 2, share: 1}\n",
                 -1);
}

static const char *text_of(const json_t *object, const char *name) {
    const char *text = json_string_value(json_object_get(object, name));
    assert_non_null(text);
    return text;
}

/* Runs up to the change's stage, and returns the result. `runs` owns it, and remembers it. */
static const json_t *run(const char *folder, json_t *runs, const change *c, const char *more) {
    g_autofree char *arguments =
        g_strdup_printf("run c.yaml %s %s --until %s --threads 1 -o o", c->context, more, c->stage);
    if (!json_object_get(runs, arguments)) {
        process_succeeds(folder, arguments);
        json_object_set_new(runs, arguments, result_read(folder, "o"));
        folder_remove_entry(folder, "o");
    }
    return json_object_get(runs, arguments);
}

/* The shapes and checksums of a step's cached arrays. Scoring has none, and records the use of the
 * words in its result. */
static json_t *output_of(const char *folder, const char *stage, const json_t *result, size_t step) {
    if (g_str_equal(stage, "score"))
        return json_incref(json_object_get(json_object_get(result, "word_use"), "counts"));
    const char *key = text_of(json_array_get(json_object_get(result, "stages"), step), "key");
    g_autofree char *name = g_build_filename("cache/gsc", stage, key, "output.json", NULL);
    g_autofree char *text = file_text(folder, name);
    g_autoptr(json_t) entry = json_loads(text, 0, NULL);
    return json_incref(json_object_get(entry, "arrays"));
}

static void check_effect(const char *folder, json_t *runs, const change *c, const char *setting) {
    const json_t *before = run(folder, runs, c, ""), *after = run(folder, runs, c, setting);
    size_t i = 0;
    const json_t *step = NULL;
    json_array_foreach(json_object_get(after, "stages"), i, step) {
        const json_t *earlier = json_array_get(json_object_get(before, "stages"), i);
        if (g_str_equal(text_of(step, "key"), text_of(earlier, "key")))
            continue;
        if (!g_str_has_prefix(text_of(step, "name"), c->stage))
            fail_msg("%s needlessly changes the key of %s", setting, text_of(step, "name"));
        g_autoptr(json_t) first = output_of(folder, c->stage, before, i);
        g_autoptr(json_t) second = output_of(folder, c->stage, after, i);
        if (!first || !second || json_equal(first, second))
            fail_msg("%s does not change the output of %s", setting, c->stage);
        return;
    }
    fail_msg("%s does not change the key of %s", setting, c->stage);
}

/* These two decide only whether a data set is accepted. */
static const char *const guards[] = {"dataset.skip_unreadable", "descriptor.size", NULL};

static void two_keys_guard_the_data(void **state) {
    write_data_sets(*state);
#define RUN "run c.yaml --until sample "
    process_succeeds(*state, RUN "dataset.path=broken dataset.skip_unreadable=true");
    process_says(*state, NULL, 1, RUN "dataset.path=broken", "cut.png");
    process_succeeds(*state, RUN "dataset.path=arrays descriptor.type=npy descriptor.size=4");
    process_says(*state, NULL, 2, RUN "dataset.path=arrays descriptor.type=npy descriptor.size=5",
                 "have 4 values");
}

/* These say how one data set's files are read. test_forms.c, test_groups.c and test_array_folder.c
 * try them. */
static const char *const readers[] = {
    "dataset.layout",          "dataset.images",       "dataset.path_column",
    "dataset.label_column",    "dataset.split_column", "dataset.group_column",
    "dataset.label_separator", "descriptor.path",      NULL};

/* These need not change the arrays of a run on easy data. test_protocol.c and
 * test_dictionary_keys.c try them. */
static const char *const others[] = {"dataset.test_per_class", "dictionary.path", "svm.folds",
                                     "metric", NULL};

static void each_key_changes_its_stage(void **state) {
    write_data_sets(*state);
    g_autoptr(json_t) runs = json_object();
    for (const gsc_key *key = gsc_keys; key->name; key++) {
        if (g_strv_contains(guards, key->name) || g_strv_contains(readers, key->name) ||
            g_strv_contains(others, key->name))
            continue;
        const change *c = changes;
        while (c->key && !g_str_equal(c->key, key->name))
            c++;
        if (!c->key)
            fail_msg("add a row for %s to this test's table", key->name);
        g_autofree char *setting = g_strjoin("=", c->key, c->value, NULL);
        check_effect(*state, runs, c, setting);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        folder_test(each_key_changes_its_stage),
        folder_test(two_keys_guard_the_data),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
