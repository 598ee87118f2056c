/* Plans and their runs: what a stage can see, cancelling, and pictures that cannot be made. */
#include "config/keys.h"
#include "run/result.h"
#include "support/check.h"
#include "support/program.h"
#include "support/tiny.h"
#include "system/file.h"

/* A value in range that is not the config's own. */
static void change(const gsc_key *key, gsc_config *config) {
    static const char *const values[] = {"true", "false", "1", "2", "0.3", "0.4", NULL};
    g_autoptr(json_t) before = gsc_key_get(key, config);
    const bool chosen = key->type == GSC_KEY_CHOICE;
    for (size_t i = 0; chosen ? gsc_key_choice(key, i) : values[i]; i++) {
        gsc_key_set(key, config, chosen ? gsc_key_choice(key, i) : values[i], NULL);
        g_autoptr(json_t) after = gsc_key_get(key, config);
        if (!json_equal(before, after))
            return;
    }
    fail_msg("no other value for %s", key->name);
}

/* The settings in the recipes of a stage and of those before it. */
static json_t *covered_by(const gsc_config *config, gsc_stage last) {
    json_t *all = json_array();
    for (gsc_stage stage = 0; stage <= last; stage++)
        json_array_append_new(all, gsc_config_read_by(config, stage));
    return all;
}

static void assert_seen_only_if_covered(const gsc_config *a, const gsc_config *b) {
    for (gsc_stage stage = 0; stage <= GSC_STAGE_SCORE; stage++) {
        if (stage == GSC_STAGE_TREE && !gsc_config_most_words(a) != !gsc_config_most_words(b))
            continue; /* one of them has no such stage */
        const gsc_config seen[] = {gsc_config_seen_by(a, stage), gsc_config_seen_by(b, stage)};
        g_autoptr(json_t) one = gsc_config_to_json(&seen[0]), other = gsc_config_to_json(&seen[1]);
        g_autoptr(json_t) ours = covered_by(a, stage), theirs = covered_by(b, stage);
        assert_int_equal(json_equal(one, other), json_equal(ours, theirs));
    }
}

static void a_stage_sees_exactly_the_keys_that_its_cache_key_covers(void **state G_GNUC_UNUSED) {
    for (size_t method = 0; gsc_method_name(method); method++)
        for (const gsc_key *key = gsc_keys; key->name; key++) {
            if (!(key->stages & ~GSC_KEY_SHAPES_DATA)) /* recipes know the data by its content */
                continue;
            gsc_config config = gsc_config_defaults();
            config.coding.method = (gsc_method)method;
            gsc_config other = config;
            change(key, &other);
            assert_seen_only_if_covered(&config, &other);
        }
}

typedef struct {
    char *cache;
    gsc_context context;
    gsc_checked_dataset checked;
    gsc_plan plan;
    gsc_run run;
} fixture;

static void clear_fixture(fixture *f) {
    gsc_run_clear(&f->run);
    gsc_checked_clear(&f->checked);
    g_free(f->cache);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(fixture, clear_fixture)

static bool execute(fixture *f, const char *folder, GError **error) {
    g_autofree char *data = g_build_filename(folder, "data", NULL);
    g_autofree char *yaml = g_build_filename(folder, "c.yaml", NULL);
    f->context.cache = f->cache = g_build_filename(folder, "cache", NULL);
    f->context.threads = 2;
    f->context.kernel = GSC_KERNEL_PORTABLE;
    f->run.plan = &f->plan;
    gsc_config config = gsc_config_defaults();
    assert_true(gsc_config_read(&config, yaml, NULL) &&
                gsc_checked_find(&f->checked, data, &config, NULL));
    return gsc_plan_make(&f->plan, &f->context, &f->checked, &config, GSC_STAGE_SCORE, error) &&
           gsc_run_execute(&f->run, error);
}

static bool stop_at(const char *label, size_t done, size_t total, void *wanted) {
    return !g_str_equal(label, wanted) || (total && !done);
}

static void the_listener_can_cancel_each_step(void **state) {
    static const char *const labels[] = {"check",      "sample",   "tree", "dictionary",
                                         "encode val", "classify", "score"};
    for (size_t i = 0; i < G_N_ELEMENTS(labels); i++) {
        g_auto(fixture) f = {.context = {.on_progress = stop_at, .listener = (void *)labels[i]}};
        g_autoptr(GError) error = NULL;
        assert_false(execute(&f, *state, &error));
        assert_true(g_error_matches(error, GSC_FAILURE, GSC_FAILURE_CANCELLED));
    }
    g_auto(fixture) f = {0};
    assert_true(execute(&f, *state, NULL));
}

static void remember_warnings(gsc_level level, const char *text, void *said) {
    if (level == GSC_LEVEL_WARNING)
        g_string_append(said, text);
}

static bool has_thumbnail(const gsc_run *run, const char *id) {
    const json_t *details = json_object_get(run->illustrations.metadata, "details");
    return json_object_get(json_object_get(details, "thumbnails"), id);
}

static void a_failed_thumbnail_is_a_warning_and_is_not_cached(void **state) {
    const char *name = "data/JPEGImages/test_002.png";
    g_autofree char *path = g_build_filename(*state, name, NULL);
    size_t size = 0;
    g_autofree char *bytes = gsc_file_read(path, G_MAXINT, &size, NULL);
    g_autoptr(GString) said = g_string_new(NULL);
    g_auto(fixture) first = {.context = {.on_message = remember_warnings, .listener = said}};
    assert_true(execute(&first, *state, NULL));
    folder_write(*state, name, "no picture", -1);
    g_autoptr(json_t) result = gsc_result_of(&first.run);
    assert_contains(said->str, "test_002.png");
    assert_false(has_thumbnail(&first.run, "test_002"));
    assert_non_null(json_object_get(result, "word_use"));
    g_autofree char *warnings = gsc_json_line(json_object_get(result, "warnings"));
    assert_contains(warnings, "some pictures could not be made");
    assert_null(strstr(warnings, *state));

    folder_write(*state, name, bytes, (gssize)size);
    g_auto(fixture) second = {0};
    assert_true(execute(&second, *state, NULL));
    g_autoptr(json_t) again = gsc_result_of(&second.run);
    assert_true(has_thumbnail(&second.run, "test_002"));
    assert_true(json_equal(json_object_get(result, "map"), json_object_get(again, "map")));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stage_sees_exactly_the_keys_that_its_cache_key_covers),
        tiny_test(the_listener_can_cancel_each_step),
        tiny_test(a_failed_thumbnail_is_a_warning_and_is_not_cached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
