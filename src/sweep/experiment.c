#include "sweep/experiment.h"

#include "config/methods.h"
#include "config/stock.h"
#include "formats/result_files.h"
#include "system/file.h"

static void clear_curve(void *element) {
    gsc_curve *curve = element;
    g_free(curve->name);
    g_array_unref(curve->configs);
    json_decref(curve->tune);
    json_decref(curve->while_tuning);
}

gsc_experiment gsc_experiment_new(const char *name) {
    GArray *curves = g_array_new(false, false, sizeof(gsc_curve));
    g_array_set_clear_func(curves, clear_curve);
    return (gsc_experiment){.name = g_strdup(name),
                            .curves = curves,
                            .until = GSC_STAGE_SCORE,
                            .figures = json_array()};
}

void gsc_experiment_clear(gsc_experiment *experiment) {
    g_free(experiment->name);
    g_free(experiment->title);
    g_free(experiment->baseline);
    g_clear_pointer(&experiment->curves, g_array_unref);
    json_decref(experiment->figures);
}

gsc_curve *gsc_experiment_find(const gsc_experiment *experiment, const char *name) {
    for (size_t i = 0; i < experiment->curves->len; i++)
        if (g_str_equal(gsc_experiment_curve(experiment, i)->name, name))
            return gsc_experiment_curve(experiment, i);
    return NULL;
}

gsc_curve *gsc_experiment_add(gsc_experiment *experiment, const char *name) {
    const gsc_curve curve = {g_strdup(name), g_array_new(false, false, sizeof(gsc_config)),
                             json_object(), json_object()};
    g_array_append_val(experiment->curves, curve);
    return gsc_experiment_curve(experiment, experiment->curves->len - 1);
}

static bool parse_override(gsc_axis *axis, const char *assignment, GError **error) {
    g_auto(GStrv) parts = g_strsplit(assignment + strspn(assignment, "+"), "=", 2);
    if (g_strv_length(parts) != 2)
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "'%s' is not of the form key=a,b,c; put no space between values",
                          assignment);
    return gsc_axis_start(axis, g_strstrip(parts[0]), error) &&
           gsc_axis_add_text(axis, parts[1], error);
}

static bool apply_overrides(GArray *configs, char *const *overrides, GError **error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    for (; *overrides; overrides++) {
        g_auto(gsc_axis) axis = {0};
        if (!parse_override(&axis, *overrides, error) || !gsc_axis_multiply(&axis, configs, error))
            return false;
        if (!g_hash_table_add(seen, (void *)axis.key))
            return gsc_refuse(error, GSC_FAILURE_USAGE,
                              "'%s': the key is given twice; give its values once, as a,b,c",
                              *overrides);
    }
    return true;
}

/* A line should join only points that differ in numbers, so a config's curves are named by the
 * method and by any other choice that differs from the file's. */
static char *curve_name(const char *file_name, const gsc_config *base, const gsc_config *config) {
    g_autoptr(json_t) settings = gsc_config_in_effect(config);
    GString *name = g_string_new(NULL);
    g_string_printf(name, "%s: %s", file_name, gsc_method_of(config)->name);
    for (const gsc_key *key = gsc_keys; key->name; key++) {
        const json_t *value = json_object_get(settings, key->name);
        g_autoptr(json_t) standard = gsc_key_get(key, base);
        if (key->choice && value && !json_equal(value, standard) &&
            key->offset != offsetof(gsc_config, coding.method))
            g_string_append_printf(name, ", %s=%s", key->name, json_string_value(value));
    }
    return g_string_free(name, false);
}

static bool expand_config(gsc_experiment *experiment, const char *path, char *const *overrides,
                          GError **error) {
    gsc_config base = gsc_config_defaults();
    g_autoptr(GArray) configs = g_array_new(false, false, sizeof base);
    if (!gsc_config_read(&base, path, error) ||
        !apply_overrides(g_array_append_val(configs, base), overrides, error))
        return false;
    base.metric = g_array_index(configs, gsc_config, 0).metric; /* named only if it is varied */
    for (size_t i = 0; i < configs->len; i++) {
        const gsc_config *config = &g_array_index(configs, gsc_config, i);
        g_autofree char *name = curve_name(experiment->name, &base, config);
        const gsc_curve *curve = gsc_experiment_find(experiment, name);
        g_array_append_vals((curve ? curve : gsc_experiment_add(experiment, name))->configs, config,
                            1);
    }
    return true;
}

static char *key_of(const char *assignment) {
    assignment += strspn(assignment, "+");
    return g_strstrip(g_strndup(assignment, strcspn(assignment, "=")));
}

/* A key that the command line sets is not tuned. */
static void untune(const gsc_curve *curve, char *const *overrides) {
    for (; *overrides; overrides++) {
        g_autofree char *key = key_of(*overrides);
        json_object_del(curve->tune, key);
    }
}

static bool expand_curves(gsc_experiment *experiment, char *const *overrides, GError **error) {
    size_t total = 0;
    for (size_t i = 0; i < experiment->curves->len; i++) {
        const gsc_curve *curve = gsc_experiment_curve(experiment, i);
        untune(curve, overrides);
        if (!apply_overrides(curve->configs, overrides, error)) {
            g_prefix_error(error, "curve '%s': ", curve->name);
            return false;
        }
        total += curve->configs->len;
        if (!gsc_point_count_check(total, error))
            return false;
    }
    return true;
}

static char *bare_name(const char *path) {
    g_autofree char *name = g_path_get_basename(path);
    char *dot = strrchr(name, '.');
    if (dot && dot != name)
        *dot = '\0';
    return g_utf8_make_valid(name, -1);
}

/* Keeps one of each set of configs that the overrides will make equal. */
static void drop_repeats(GArray *configs, char *const *overrides) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < configs->len;) {
        g_autoptr(json_t) settings = gsc_config_to_json(&g_array_index(configs, gsc_config, i));
        for (char *const *override = overrides; *override; override++) {
            g_autofree char *key = key_of(*override);
            json_object_del(settings, key);
        }
        if (g_hash_table_add(seen, gsc_json_line(settings)))
            i++;
        else
            g_array_remove_index(configs, i);
    }
}

/* A point whose named choices differ from those of its curve's first point starts another curve. */
static void add_to_folder_curve(gsc_experiment *experiment, const gsc_curve *source,
                                const gsc_config *base, const gsc_config *config,
                                char *const *overrides) {
    g_autoptr(GString) name = g_string_new(source->name);
    for (; *overrides; overrides++) {
        g_autofree char *text = key_of(*overrides);
        const gsc_key *key = gsc_key_find(text, NULL);
        g_autoptr(json_t) old = gsc_key_get(key, base), value = gsc_key_get(key, config);
        if (key->choice && !json_equal(old, value))
            g_string_append_printf(name, ", %s=%s", key->name, json_string_value(value));
    }
    gsc_curve *curve = gsc_experiment_find(experiment, name->str);
    curve = curve ? curve : gsc_experiment_add(experiment, name->str);
    json_object_update(curve->tune, source->tune);
    json_object_update(curve->while_tuning, source->while_tuning);
    g_array_append_vals(curve->configs, config, 1);
}

static bool expand_folder(gsc_experiment *experiment, const char *folder, char *const *overrides,
                          GError **error) {
    g_auto(gsc_experiment) stored = gsc_experiment_new(experiment->name);
    if (!gsc_experiment_read_folder(&stored, folder, error))
        return false;
    if (!stored.curves->len)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "the sweep in %s has no points", folder);
    experiment->until = stored.until;
    for (size_t c = 0; c < stored.curves->len; c++) {
        const gsc_curve *curve = gsc_experiment_curve(&stored, c);
        const gsc_config base = g_array_index(curve->configs, gsc_config, 0);
        drop_repeats(curve->configs, overrides);
        untune(curve, overrides);
        if (!apply_overrides(curve->configs, overrides, error))
            return false;
        for (size_t i = 0; i < curve->configs->len; i++)
            add_to_folder_curve(experiment, curve, &base,
                                &g_array_index(curve->configs, gsc_config, i), overrides);
    }
    return true;
}

static bool expand(gsc_experiment *experiment, const char *source, char *const *overrides,
                   GError **error) {
    g_autofree char *name = bare_name(source);
    *experiment = gsc_experiment_new(name);
    g_autofree char *path = *source && gsc_file_exists(source, GSC_SWEEP_FILE)
                                ? g_strdup(source)
                                : gsc_stock_find(source, GSC_STOCK_AND_EXPERIMENTS, error);
    if (!path)
        return false;
    experiment->from_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
    if (experiment->from_folder)
        return expand_folder(experiment, path, overrides, error);
    return gsc_experiment_read(experiment, path, error) &&
           (experiment->from_config ? expand_config(experiment, path, overrides, error)
                                    : expand_curves(experiment, overrides, error));
}

bool gsc_tune_add(json_t *tune, const char *name, json_t *values, GError **error) {
    static const char *const fixed[] = {"seed", "metric", "svm.folds", NULL};
    if (g_str_has_prefix(name, "dataset.") || g_strv_contains(fixed, name))
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "%s cannot be tuned: its values would not be compared fairly", name);
    if (!json_array_size(values))
        return gsc_refuse(error, GSC_FAILURE_USAGE, "%s has no value", name);
    json_object_set(tune, name, values);
    return true;
}

static bool tune_all(gsc_experiment *experiment, const char *assignment, char *const *overrides,
                     GError **error) {
    g_auto(gsc_axis) axis = {0};
    if (!parse_override(&axis, assignment, error))
        return false;
    g_autofree char *name = key_of(assignment);
    for (; *overrides; overrides++) {
        g_autofree char *key = key_of(*overrides);
        if (g_str_equal(key, name))
            return gsc_refuse(error, GSC_FAILURE_USAGE, "%s is both set and tuned", key);
    }
    for (size_t i = 0; i < experiment->curves->len; i++)
        if (!gsc_tune_add(gsc_experiment_curve(experiment, i)->tune, name, axis.values, error))
            return false;
    return true;
}

/* A config that is not whole without its tuned keys, or whose own file of words will never be read,
 * takes their first values until the winner's replace them. */
static bool check_config(gsc_config *config, json_t *tune, GError **error) {
    g_autoptr(json_t) firsts = json_object();
    for (void *key = json_object_iter(tune); key; key = json_object_iter_next(tune, key))
        json_object_set(firsts, json_object_iter_key(key),
                        json_array_get(json_object_iter_value(key), 0));
    return (!json_object_get(tune, "dictionary.path") && gsc_config_check(config, NULL)) ||
           (gsc_config_from_json(config, firsts, error) && gsc_config_check(config, error));
}

bool gsc_experiment_load(gsc_experiment *experiment, const char *source, char *const *overrides,
                         char *const *tuned, GError **error) {
    if (!expand(experiment, source, overrides, error))
        return false;
    for (; tuned && *tuned; tuned++)
        if (!tune_all(experiment, *tuned, overrides, error))
            return false;
    for (size_t c = 0; c < experiment->curves->len; c++) {
        const gsc_curve *curve = gsc_experiment_curve(experiment, c);
        for (size_t i = 0; i < curve->configs->len; i++) {
            if (check_config(&g_array_index(curve->configs, gsc_config, i), curve->tune, error))
                continue;
            if (!experiment->from_config)
                g_prefix_error(error, "curve '%s': ", curve->name);
            return false;
        }
    }
    return true;
}

bool gsc_experiment_select(gsc_experiment *experiment, const char *const *names, GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < experiment->curves->len; i++) {
        const gsc_curve *curve = gsc_experiment_curve(experiment, i);
        g_string_append_printf(known, "%s'%s'", i ? ", " : "", curve->name);
        if (!g_strv_contains(names, curve->name))
            g_array_set_size(curve->configs, 0);
    }
    for (; *names; names++)
        if (!gsc_experiment_find(experiment, *names))
            return gsc_refuse(error, GSC_FAILURE_USAGE, "there is no curve '%s'; the curves are %s",
                              *names, known->str);
    return true;
}
