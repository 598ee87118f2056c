/* Stored files that are cut, have a flipped bit, or come from a newer gsc. */
#include "core/random.h"
#include "model/model.h"
#include "support/check.h"
#include "support/process.h"
#include "support/program.h"
#include "support/refusal.h"
#include "support/snapshot.h"
#include "support/sweeps.h"
#include "support/tiny.h"
#include "system/file.h"

static GString *bytes_of(const char *folder, const char *name) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    size_t size = 0;
    g_autofree char *bytes = gsc_file_read(path, G_MAXINT, &size, NULL);
    assert_non_null(bytes);
    return g_string_new_len(bytes, (gssize)size);
}

static void cut_in_half(const char *folder, const char *name) {
    g_autoptr(GString) bytes = bytes_of(folder, name);
    folder_write(folder, name, bytes->str, (gssize)bytes->len / 2);
}

static void every_damaged_cache_file_is_named_and_made_again(void **state) {
    process_succeeds(*state, "run c.yaml -o o");
    g_autofree char *cache = snapshot_of(*state, "cache"), *output = snapshot_of(*state, "o");
    g_auto(GStrv) files = files_below(*state, "cache");
    size_t damaged = 0;
    for (char **file = files; *file; file++) {
        if (g_str_has_suffix(*file, ".lock"))
            continue;
        (damaged++ % 2 ? cut_in_half : file_damage)(*state, *file);
        /* Nothing reads the sample once the tree and the dictionary are there. */
        process p = process_start(*state, NULL, NULL,
                                  strstr(*file, "/sample/") ? "run c.yaml -q --until sample"
                                                            : "run c.yaml -q -o o");
        g_autofree char *said = process_end(&p, 0);
        assert_contains(said, *file);
        assert_contains(said, "computing it again");
        assert_snapshot(*state, "cache", cache);
        assert_snapshot(*state, "o", output);
    }
    assert_true(damaged > 16);
}

/* The flips that change no value, as in a header's padding or in the case of an exponent, pass. */
static void assert_refused_or_same(const char *folder, const char *file, const gsc_model *whole) {
    g_auto(gsc_model) model = {0};
    GError *error = NULL;
    if (gsc_model_read(&model, folder, &error))
        assert_true(json_equal(model.arrays.metadata, whole->arrays.metadata));
    else
        assert_says(error, file);
}

static void every_damaged_model_file_is_refused_by_name(void **state) {
    process_succeeds(*state, "run c.yaml -o o");
    g_autofree char *run = g_build_filename(*state, "o", NULL);
    g_auto(gsc_model) whole = {0};
    assert_true(gsc_model_read(&whole, run, NULL));
    g_auto(GStrv) files = files_below(run, "model");
    gsc_random random = gsc_random_stream(0, 0);
    assert_true(g_strv_length(files) >= 5);
    for (char **file = files; *file; file++) {
        g_autoptr(GString) bytes = bytes_of(run, *file);
        for (int trial = 0; trial < TRIALS(40); trial++) {
            const size_t at = (size_t)(gsc_random_uniform(&random) * bytes->len);
            bytes->str[at] ^= 1 << trial % 8;
            folder_write(run, *file, bytes->str, (gssize)bytes->len);
            assert_refused_or_same(run, *file, &whole);
            bytes->str[at] ^= 1 << trial % 8;
        }
        folder_write(run, *file, bytes->str, (gssize)bytes->len);
        file_damage(run, *file);
        process_says(run, NULL, 1, "code X.npy --model model", *file);
        cut_in_half(run, *file);
        process_says(run, NULL, 1, "code X.npy --model model", *file);
        folder_write(run, *file, bytes->str, (gssize)bytes->len);
    }
}

/* Wants the file named, and left as it is. */
static void assert_too_new(const char *folder, const char *file, const char *command) {
    g_autofree char *text = file_text(folder, file);
    g_autofree char *message = g_strconcat(file, ": its format is version 9", NULL);
    g_autoptr(GString) newer = g_string_new(text);
    assert_contains(text, "\"format\": ");
    strstr(newer->str, "\"format\": ")[strlen("\"format\": ")] = '9';
    folder_write(folder, file, newer->str, -1);
    process_says(folder, NULL, 1, command, message);
    g_autofree char *after = file_text(folder, file);
    assert_string_equal(after, newer->str);
    folder_write(folder, file, text, -1);
}

static void newer_formats_are_refused_by_name(void **state) {
    process_succeeds(*state, "run c.yaml -o o");
    assert_too_new(*state, "o/model/model.json", "code X.npy --model o");
    assert_too_new(*state, "o/result.json", "report o");
    assert_too_new(*state, "o/details.json", "report o");
    assert_too_new(*state, "o/.gsc/files.json", "run c.yaml -o o");

    process_succeeds(*state, "sweep c.yaml -o s");
    g_autofree char *point = sweep_point(*state, "s", 0, 0);
    g_autofree char *result = g_build_filename(point, "result.json", NULL);
    assert_too_new(*state, "s/sweep.json", "report s");
    assert_too_new(*state, result, "sweep c.yaml -o s");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        tiny_test(every_damaged_cache_file_is_named_and_made_again),
        tiny_test(every_damaged_model_file_is_refused_by_name),
        tiny_test(newer_formats_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
