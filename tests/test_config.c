/* The key table, and configs from files and overrides. */
#include "config/keys.h"
#include "formats/yaml.h"
#include "support/check.h"
#include "support/folder.h"
#include "support/program.h"

/* Returns the error's message, which the caller frees, or NULL. */
static char *try_file(const char *folder, const char *yaml, gsc_config *config) {
    g_autofree char *path = g_build_filename(folder, "c.yaml", NULL);
    g_autoptr(GError) error = NULL;
    folder_write(folder, "c.yaml", yaml, -1);
    *config = gsc_config_defaults();
    if (gsc_config_read(config, path, &error) && gsc_config_check(config, &error))
        return NULL;
    assert_true(g_error_matches(error, GSC_FAILURE, GSC_FAILURE_USAGE));
    return g_strdup(error->message);
}

static gsc_config from_yaml(const char *folder, const char *yaml) {
    gsc_config config;
    g_autofree char *message = try_file(folder, yaml, &config);
    if (message)
        fail_msg("%s", message);
    return config;
}

static void assert_refused(const char *folder, const char *yaml, const char *part) {
    gsc_config config;
    g_autofree char *message = try_file(folder, yaml, &config);
    assert_contains(message ? message : "no error", part);
}

/* `overrides` are separated by bars. */
static gsc_config with(const char *overrides) {
    gsc_config config = gsc_config_defaults();
    g_auto(GStrv) list = g_strsplit(overrides, "|", 0);
    for (char **item = list; *item; item++)
        assert_true(gsc_config_override(&config, *item, NULL));
    return config;
}

static void assert_same(gsc_config a, gsc_config b) {
    g_autofree char *first = gsc_config_to_yaml(&a), *second = gsc_config_to_yaml(&b);
    assert_string_equal(first, second);
}

static void every_default_is_in_range(void **state G_GNUC_UNUSED) {
    gsc_config config = {0};
    for (const gsc_key *key = gsc_keys; key->name; key++)
        assert_true(gsc_key_set(key, &config, key->standard, NULL));
    assert_true(gsc_config_check(&config, NULL));
}

static void files_as_people_save_them_agree(void **state) {
    static const char *const forms[] = {
        "dictionary: {gamma: 6.8e-5}\nsvm: {c: [1, 4]}\ncoding: {scale_lambda: false}\n",
        "\xEF\xBB\xBF# mine\r\ndictionary:\r\n  gamma: '6.8E-05' # why\r\nsvm:\r\n  c:\r\n"
        "    - 1\r\n    - \"4\"\r\ncoding:\r\n  scale_lambda: No",
        "---\ndictionary.gamma: .000068\nsvm.c: [1.0, +4]\ncoding.scale_lambda: OFF\ntree:\n"
        "sample: {max: 1_000_000, min: 1e5}\ncoding: {method: L1L2}\n---\n",
    };
    const gsc_config wanted = with("dictionary.gamma=68e-6|svm.c=[1, '4']|+coding.scale_lambda=0");
    assert_near(wanted.dictionary.gamma, 6.8e-5, 0);
    assert_int_equal(wanted.svm.c.count, 2);
    assert_near(wanted.svm.c.values[1], 4, 0);
    assert_false(wanted.coding.scale_lambda);
    for (size_t i = 0; i < G_N_ELEMENTS(forms); i++)
        assert_same(from_yaml(*state, forms[i]), wanted);
    assert_same(from_yaml(*state, "{}"), gsc_config_defaults());
    assert_refused(*state, "# nothing\n", "c.yaml is empty");
    folder_write(*state, "e.yaml", "", -1);
    assert_refused(*state, "extends: e.yaml", "e.yaml is empty");
    program_fails(*state, 2, "sweep e.yaml", "e.yaml is empty");
}

/* The locale is built here, since a machine may have none but C. */
static void a_decimal_comma_changes_nothing(void **state) {
    folder_write(*state, "map",
                 "<code_set_name> COMMA\nCHARMAP\n<U002C> \\x2c\n<U002E> \\x2e\nEND CHARMAP\n", -1);
    folder_write(
        *state, "rules",
        "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n", -1);
    char *localedef[] = {"localedef", "-c",      "--quiet", "-f", "./map",
                         "-i",        "./rules", "./comma", NULL};
    assert_true(g_spawn_sync(*state, localedef, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL,
                             NULL, NULL));
    g_autofree char *plain = program_output(*state, 0, "run c.yaml coding.lambda=0.05 -o o");

    g_setenv("LOCPATH", *state, true);
    g_setenv("LC_NUMERIC", "comma", true);
    g_unsetenv("LC_ALL");
    g_autofree char *mark = NULL;
    assert_true(g_spawn_command_line_sync("locale decimal_point", &mark, NULL, NULL, NULL));
    g_autofree char *local = program_output(*state, 0, "run o/config.yaml -o p");
    g_unsetenv("LC_NUMERIC");
    g_unsetenv("LOCPATH");
    assert_string_equal(mark, ",\n");
    assert_string_equal(local, plain);
    g_autofree char *first = file_text(*state, "o/ap.csv"), *second = file_text(*state, "p/ap.csv");
    assert_string_equal(first, second);
}

static void a_file_overrules_what_it_extends(void **state) {
    folder_write(*state, "sub/root.yaml", "seed: 1\ntree: {depth: 2, branching: 3}", -1);
    folder_write(*state, "sub/base.yaml", "extends: root.yaml\ntree: {branching: 4}", -1);
    assert_same(from_yaml(*state, "seed: 7\nextends: sub/base.yaml"),
                with("seed=7|tree.depth=2|tree.branching=4"));
}

static void auto_is_decided_by_the_whole_config(void **state) {
    gsc_config config = from_yaml(*state, "vector: {normalise: auto}\ncoding: {method: none}");
    assert_same(config, with("coding.method=none|vector.normalise=l2"));
    assert_true(gsc_config_override(&config, "coding.method=l1", NULL));
    assert_same(config, with("coding.method=l1|vector.normalise=sqrt-l2"));
}

/* As YAML defines it, a mapping's own keys win wherever they stand, and then the first merged. */
static void a_merge_key_fills_in_what_is_not_set(void **state) {
    assert_same(from_yaml(*state, "tree: {depth: 2, <<: {depth: 5, branching: &four 4}}\n"
                                  "<<: [{seed: 1, tree: {}}, {seed: 2, svm.c: *four}]"),
                with("seed=1|tree.depth=2|tree.branching=4|svm.c=4"));
}

static void mistakes_are_named(void **state) {
    static const char *const cases[][2] = {
        {"seed: 1\ncoding:\n  lamda: 1",
         "c.yaml:3: unknown key 'coding.lamda'; the nearest is 'coding.lambda'"},
        {"coding: {gamma: 1}", "the nearest is 'dictionary.gamma'"},
        {"codng: {gap: 0.1}", "the nearest is 'coding.gap'"},
        {"coding: l1", "'coding' is a section"},
        {"coding:\n  lambda: 0,04", "c.yaml:2: coding.lambda must be a number above 0"},
        {"coding: {lambda: 0}", "not '0'"},
        {"coding: {lambda: nan}", "not 'nan'"},
        {"coding: {lambda: [1, 2]}", "has 2 values"},
        {"coding: {lambda: {a: 1}}", "must be a value"},
        {"coding: {method: l2}", "lars, tree, fisher or none"},
        {"tree: {depth: 2.5}", "a whole number from 1 to 16"},
        {"seed:", "seed has no value"},
        {"svm: {c: []}", "svm.c has no value"},
        {"tree: {depth: 2}\ntree.depth: 3", "c.yaml:2: tree.depth is set twice"},
        {"tree:\n\tdepth: 2", "not tabs"},
        {"seed: 1\n---\nseed: 2", "a second document"},
        {"# é\ntree:\n\tdepth: 2", "not tabs"},
        {"```yaml\nseed: 1\n```", "backquotes"},
        {"tree:\n  depth:\u00A02", "c.yaml:2: a no-break space"},
        {"seed: 1\nsvm.c:\u00A01\ntree: {}", "from line 2; the line holds a no-break space"},
        {"- seed", "'key: value'"},
        {"# caf\xE9\nseed: 1", "UTF-8"},
        {"tree: &loop {depth: *loop}", "c.yaml:1: *loop must come after the whole of &loop"},
        {"seed: &n 1\ntree.depth: &n 2", "c.yaml:2: the anchor &n is also on line 1"},
        {"dataset.path: 'data\nseed: 1\n\n",
         "c.yaml:1: found unexpected end of stream at line 4, column 1, while scanning a quoted "
         "scalar from line 1"},
        {"seed: 1\nsvm.c: [1, 4\ntree.depth: 2", "while parsing a flow sequence from line 2"},
        {"seed: 1\ntree.depth 2\n\nsvm.c: 1", "c.yaml:2: could not find expected ':'"},
        {"tree:\n  depth: 2\n\tbranching: 3", "c.yaml:3: found a tab"},
        {"seed: 1\n<<: base.yaml", "c.yaml:2: << takes 'key: value' pairs"},
        {"<<: {seed: 1}\n<<: {svm.c: 1}", "c.yaml:2: << is set twice"},
        {"<<: {seed: 1, seed: 2}", "seed is set twice"},
        {"[seed]: 1", "c.yaml:1: a key must be plain text"},
        {"dataset.path: \"a\\0b\"", "c.yaml:1: a text holds a NUL"},
        {"extends: c.yaml", "circle"},
        {"\nextends: gone.yaml", "gone.yaml does not exist"},
        {"tree: {branching: 100, depth: 4}", "give 100000000 words"},
        {"descriptor: {wavelengths: [4, 8]}", "have 2, 3 and 3"},
        {"descriptor: {type: sift, bin: 7}", "bin"},
        {"image: {resize: 20}", "no room for a descriptor"},
        {"image: {max_side: 20}", "image.max_side 20 leaves no room"},
        {"dataset: {val_share: 0.5, test_share: 0.5}", "nothing for training"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        assert_refused(*state, cases[i][0], cases[i][1]);
}

static void size_and_nesting_are_limited(void **state) {
    g_autofree char *deep = g_strnfill(GSC_YAML_SIZE_LIMIT, '[');
    g_autofree char *large = g_strnfill(GSC_YAML_SIZE_LIMIT + 1, '#');
    assert_refused(*state, deep, "nested deeper");
    assert_refused(*state, large, "the limit is");
}

static void saved_forms_read_back(void **state) {
    const gsc_config config =
        with("dataset.path=[é] a: \"b\" #\\=|coding.lambda=0.12345678901234567|"
             "seed=4294967295|svm.c=3|vector.normalise=none");
    assert_string_equal(config.dataset.path, "[é] a: \"b\" #\\=");
    g_autofree char *yaml = gsc_config_to_yaml(&config);
    const gsc_config again = from_yaml(*state, yaml);
    assert_same(again, config);
    assert_near(again.coding.lambda, config.coding.lambda, 0);

    g_autoptr(json_t) json = gsc_config_to_json(&config);
    gsc_config parsed = gsc_config_defaults();
    assert_true(gsc_config_from_json(&parsed, json, NULL));
    assert_same(parsed, config);
}

static bool is_read(const char *overrides, const char *key) {
    const gsc_config config = with(overrides);
    bool read = false;
    for (gsc_stage stage = GSC_STAGE_SAMPLE; stage <= GSC_STAGE_SCORE; stage++) {
        g_autoptr(json_t) settings = gsc_config_read_by(&config, stage);
        read |= json_object_get(settings, key) != NULL;
    }
    return read;
}

static void only_keys_that_matter_are_read(void **state G_GNUC_UNUSED) {
    static const char *const idle[][2] = {
        {"coding.method=tree", "coding.lambda"},     {"coding.method=tree", "dictionary.rounds"},
        {"coding.method=l1", "dictionary.group"},    {"coding.method=l1", "coding.scale_lambda"},
        {"dictionary.rounds=0", "dictionary.gamma"}, {"descriptor.type=sift", "descriptor.radii"},
        {"descriptor.type=npy", "descriptor.step"},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(idle); i++) {
        assert_true(is_read("", idle[i][1]));
        assert_false(is_read(idle[i][0], idle[i][1]));
    }
    static const char *const settings[] = {
        "descriptor.type=npy", "descriptor.colour=true|coding.mercer=rbf|whitening.method=pca",
        "descriptor.type=sift|coding.method=omp|dictionary.source=file",
        "descriptor.type=patches|coding.method=fisher|dictionary.source=kmeans"};
    for (const gsc_key *key = gsc_keys; key->name; key++) {
        bool counts = false;
        for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
            const gsc_config config = with(settings[i]);
            g_autoptr(json_t) in_effect = gsc_config_in_effect(&config);
            counts |= json_object_get(in_effect, key->name) != NULL;
        }
        assert_int_equal(counts, !g_str_equal(key->name, "dataset.path"));
    }
    assert_false(is_read("", "dataset.val_share") || is_read("", "pooling.rows"));
    assert_true(is_read("pooling.rows=[1,3]", "pooling.rows"));
}

static void the_stock_configs_are_valid(void **state G_GNUC_UNUSED) {
    g_autoptr(GDir) configs = g_dir_open(GSC_SOURCE_DIR "/configs", 0, NULL);
    size_t count = 0;
    for (const char *name; (name = g_dir_read_name(configs)); count++) {
        g_autofree char *path = g_build_filename(GSC_SOURCE_DIR, "configs", name, NULL);
        gsc_config config = gsc_config_defaults();
        assert_true(gsc_config_read(&config, path, NULL) && gsc_config_check(&config, NULL));
    }
    assert_true(count >= 5);
}

/* Every stage reads the data set, so a key without stages counts as the first one's. */
static const char *first_stage(const gsc_key *key) {
    return gsc_stage_names[MAX(g_bit_nth_lsf(key->stages & ~GSC_KEY_SHAPES_DATA, -1), 0)];
}

/* The values in fewer words than gsc_key_range takes. */
static char *short_range(const gsc_key *key) {
    if (key->max <= key->min)
        return key->type == GSC_KEY_CHOICE ? gsc_key_range(key) : g_strdup("");
    return g_strdup_printf("%s%c%.10g,%.10g]",
                           key->whole || key->type == GSC_KEY_INTEGER ? "whole " : "",
                           key->above_min ? '(' : '[', key->min, key->max);
}

static char *keys_as_markdown(void) {
    GString *table = g_string_new("| Key and default | Values | First stage | Meaning |\n"
                                  "|---|---|---|---|\n");
    for (const gsc_key *key = gsc_keys; key->name; key++) {
        g_autofree char *range = short_range(key);
        g_string_append_printf(table, "| `%s=%s` | %s | %s | %s |\n", key->name, key->standard,
                               range, first_stage(key), key->help);
    }
    return g_string_free(table, false);
}

/* The table of keys ends the page. */
static void the_reference_page_is_current(void **state G_GNUC_UNUSED) {
    static const char page[] = "docs/configuration.md";
    g_autofree char *text = file_text(GSC_SOURCE_DIR, page), *table = keys_as_markdown();
    char *start = strstr(text, "| Key and default |");
    assert_non_null(start);
    if (g_str_equal(start, table))
        return;
    if (!g_getenv("GSC_UPDATE_DOCS"))
        fail_msg("%s is stale: run this test with GSC_UPDATE_DOCS=1", page);
    *start = '\0';
    g_autofree char *fresh = g_strconcat(text, table, NULL);
    folder_write(GSC_SOURCE_DIR, page, fresh, -1);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_default_is_in_range),
        folder_test(files_as_people_save_them_agree),
        project_test(a_decimal_comma_changes_nothing),
        folder_test(a_file_overrules_what_it_extends),
        folder_test(auto_is_decided_by_the_whole_config),
        folder_test(a_merge_key_fills_in_what_is_not_set),
        folder_test(mistakes_are_named),
        folder_test(size_and_nesting_are_limited),
        folder_test(saved_forms_read_back),
        cmocka_unit_test(only_keys_that_matter_are_read),
        cmocka_unit_test(the_stock_configs_are_valid),
        cmocka_unit_test(the_reference_page_is_current),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
