/* Runs on files that change, that give no descriptor, or that are long and thin. */
#include "model/descriptor_stream.h"
#include "run/run.h"
#include "support/check.h"
#include "support/gratings.h"
#include "support/pictures.h"
#include "support/process.h"
#include "support/program.h"
#include "support/refusal.h"
#include "support/snapshot.h"
#include "support/tiny.h"
#include "system/file.h"

static void copy(const char *folder, const char *from, const char *to) {
    g_autofree char *path = g_build_filename(folder, from, NULL);
    size_t size = 0;
    g_autofree char *bytes = gsc_file_read(path, G_MAXINT, &size, NULL);
    assert_non_null(bytes);
    folder_write(folder, to, bytes, (gssize)size);
}

/* Plans a run, which hashes the files, and then carries it out with `other` in place of `name`. */
static void assert_change_stops(const char *folder, const char *setting, const char *name,
                                const char *other, const char *step) {
    g_autofree char *cache = g_build_filename(folder, "cache", NULL);
    g_autofree char *data = g_build_filename(folder, "data", NULL);
    g_autofree char *yaml = g_build_filename(folder, "c.yaml", NULL);
    const gsc_context context = {cache, 2, .kernel = GSC_KERNEL_PORTABLE};
    gsc_config config = gsc_config_defaults();
    g_auto(gsc_checked_dataset) checked = {0};
    gsc_plan plan;
    g_auto(gsc_run) run = {.plan = &plan};
    assert_true(gsc_config_read(&config, yaml, NULL));
    assert_true(gsc_config_override(&config, setting, NULL));
    assert_true(gsc_checked_find(&checked, data, &config, NULL));
    assert_true(gsc_plan_make(&plan, &context, &checked, &config, GSC_STAGE_SCORE, NULL));
    copy(folder, name, "kept");
    copy(folder, other, name);
    GError *error = NULL;
    assert_false(gsc_run_execute(&run, &error));
    assert_says(error, step, name, "changed during the run");
    copy(folder, "kept", name);
}

static void assert_changes_leave_no_trace(const char *folder, const char *setting, const char *stem,
                                          const char *ending) {
    const char *const splits[] = {"train", "val", "test"};
    const char *const steps[] = {"sample", "encode val", "encode test"};
    for (size_t i = 0; i < G_N_ELEMENTS(splits); i++) {
        g_autofree char *name = g_strconcat(stem, splits[i], "_002", ending, NULL);
        g_autofree char *other = g_strconcat(stem, splits[i], "_000", ending, NULL);
        assert_change_stops(folder, setting, name, other, steps[i]);
    }
    program_succeeds(folder, "run c.yaml %s --kernel portable -o o --cache cache", setting);
    program_succeeds(folder, "run c.yaml %s --kernel portable -o p --cache fresh", setting);
    g_autofree char *found = file_text(folder, "o/comp1_cls_test_diagonal.txt");
    g_autofree char *wanted = file_text(folder, "p/comp1_cls_test_diagonal.txt");
    assert_string_equal(found, wanted);
}

#define IMAGES "data/JPEGImages/"

static void a_changed_image_stops_the_run(void **state) {
    assert_changes_leave_no_trace(*state, "seed=0", IMAGES, ".png");
}

static void a_changed_array_stops_the_run(void **state) {
    folder_write(*state, "data/Descriptors/.keep", "", -1);
    for (char **split = (char *[]){"train", "val", "test", NULL}; *split; split++)
        for (int i = 0; i < GRATINGS_CLASSES; i++)
            program_succeeds(*state,
                             "extract c.yaml " IMAGES "%s_%03d.png -o data/Descriptors/%s_%03d.npy",
                             *split, i, *split, i);
    assert_changes_leave_no_trace(*state, "descriptor.type=npy", "data/Descriptors/", ".npy");
}

static void write_stripes(const char *folder, const char *name, int width, int height) {
    g_autofree uint8_t *pixels = g_malloc_n(width, height);
    for (int i = 0; i < width * height; i++)
        pixels[i] = i / 8 % 2 ? UINT8_MAX : 0;
    g_autoptr(GByteArray) png = picture_encode(PICTURE_PNG, pixels, width, height, 1);
    folder_write(folder, name, png->data, png->len);
}

static void a_split_of_zero_vectors_fails(void **state) {
    program_fails(*state, 1, "run c.yaml coding.lambda=99 dictionary.rounds=0 --cache cache",
                  "every vector of the train split is zero, because its images use no word");
    g_auto(GStrv) files = files_below(*state, "cache/encode");
    for (char **file = files; *file; file++)
        assert_true(g_str_has_suffix(*file, ".lock"));
    for (int i = 0; i < GRATINGS_CLASSES; i++) {
        g_autofree char *name = g_strdup_printf(IMAGES "test_%03d.png", i);
        write_stripes(*state, name, 4 + i, 4);
    }
    program_fails(*state, 1, "run c.yaml", "test split is zero, because its images are too small");
    write_stripes(*state, IMAGES "test_000.png", 60, 60);
    program_fails(*state, 1, "run c.yaml", "2 of the 3 vectors of the test split are zero");
}

static void a_zero_vector_gets_no_classes(void **state) {
    program_succeeds(*state, "run c.yaml -o o");
    write_stripes(*state, "small.png", 4, 4);
    g_autofree char *text = program_output(*state, 0, "predict o small.png " IMAGES "val_000.png");
    assert_true(g_str_has_prefix(text, "small.png\n" IMAGES "val_000.png\n "));
}

static void a_cached_warning_names_the_image_of_this_run(void **state) {
    for (char **name = (char *[]){"earlier", "later", NULL}; *name; name++) {
        for (char **split = (char *[]){"train", "val", "test", NULL}; *split; split++)
            for (int i = 0; i < GRATINGS_CLASSES; i++) {
                g_autofree char *from = g_strdup_printf(IMAGES "%s_%03d.png", *split, i);
                g_autofree char *to = g_strdup_printf("%s/%s/c%d/%s.png", *name, *split, i, *name);
                copy(*state, from, to);
            }
        g_autofree char *small = g_strdup_printf("%s/val/c1/%s.png", *name, *name);
        write_stripes(*state, small, 4, 4);
    }
    process_says(*state, NULL, 0, "run c.yaml dataset.path=earlier -o o", "c1/earlier'");
    process p = process_start(*state, NULL, NULL, "run c.yaml dataset.path=later -o p");
    g_autofree char *said = process_end(&p, 0), *result = file_text(*state, "p/result.json");
    assert_contains(said, "encode val: cached");
    assert_contains(said, "c1/later'");
    assert_contains(result, "c1/later'");
    assert_true(!strstr(said, "earlier") && !strstr(result, "earlier"));
}

static void shrinking_leaves_an_image_a_descriptor(void **state) {
    const gsc_config config = gsc_config_defaults();
    const gsc_describe_options options = gsc_describe_options_of(&config);
    gsc_describe_options scaled = options;
    for (size_t height = 1; height <= 200; height += 3) {
        size_t wanted = config.image.max_side;
        for (scaled.resize = 2000; scaled.resize >= 500; scaled.resize--)
            if (gsc_described_count(&scaled, 2000, height))
                wanted = scaled.resize;
        assert_int_equal(gsc_described_side(&options, 2000, height), wanted);
        assert_int_equal(gsc_described_side(&options, height, 2000), wanted);
    }
    write_stripes(*state, "thin.png", 2000, 80);
    g_autofree char *text = program_output(*state, 0, "extract c.yaml thin.png -o x.npy");
    assert_true(g_ascii_strtoull(text, NULL, 10) > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        tiny_test(a_changed_image_stops_the_run),
        tiny_test(a_changed_array_stops_the_run),
        tiny_test(a_split_of_zero_vectors_fails),
        tiny_test(a_zero_vector_gets_no_classes),
        tiny_test(a_cached_warning_names_the_image_of_this_run),
        tiny_test(shrinking_leaves_an_image_a_descriptor),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
