#include "sweep/experiment.h"

#include "config/methods.h"
#include "config/stock.h"
#include "formats/result_files.h"
#include "system/file.h"

static void clear_curve(void *element) {
    gsc_curve *curve = element;
    g_free(curve->name);
    g_free(curve->latex);
    g_array_unref(curve->configs);
    json_decref(curve->tune);
    json_decref(curve->while_tuning);
}

static GArray *no_curves(void) {
    GArray *curves = g_array_new(false, false, sizeof(gsc_curve));
    g_array_set_clear_func(curves, clear_curve);
    return curves;
}

gsc_experiment gsc_experiment_new(const char *name) {
    return (gsc_experiment){.name = g_strdup(name),
                            .curves = no_curves(),
                            .until = GSC_STAGE_SCORE,
                            .specs = json_object()};
}

void gsc_experiment_clear(gsc_experiment *experiment) {
    g_free(experiment->name);
    g_free(experiment->title);
    g_free(experiment->baseline);
    g_clear_pointer(&experiment->curves, g_array_unref);
    json_decref(experiment->specs);
}

gsc_curve *gsc_experiment_find(const gsc_experiment *experiment, const char *name) {
    for (size_t i = 0; i < experiment->curves->len; i++)
        if (g_str_equal(gsc_experiment_curve(experiment, i)->name, name))
            return gsc_experiment_curve(experiment, i);
    return NULL;
}

gsc_curve *gsc_experiment_add(gsc_experiment *experiment, const char *name) {
    const gsc_curve curve = {g_strdup(name), NULL, g_array_new(false, false, sizeof(gsc_config)),
                             json_object(), json_object()};
    g_array_append_val(experiment->curves, curve);
    return gsc_experiment_curve(experiment, experiment->curves->len - 1);
}

/* A line should join only points that differ in numbers. So where gsc names the curves, it names
 * the choices in which a point differs from `base`. A config's curves also name the method. */
static char *curve_name(const gsc_experiment *experiment, const gsc_curve *source,
                        const gsc_config *base, const gsc_config *config, json_t *overrides) {
    GString *name = g_string_new(source->name);
    g_autoptr(json_t) keys = experiment->from_folder ? json_incref(overrides) : NULL;
    if (experiment->from_config) {
        g_string_append_printf(name, ": %s", gsc_method_of(config)->name);
        keys = gsc_config_in_effect(config);
        json_object_del(keys, "coding.method");
    }
    for (void *at = json_object_iter(keys); at; at = json_object_iter_next(keys, at)) {
        const gsc_key *key = gsc_key_find(json_object_iter_key(at), NULL);
        g_autoptr(json_t) old = gsc_key_get(key, base), value = gsc_key_get(key, config);
        if (key->type == GSC_KEY_CHOICE && !json_equal(old, value))
            g_string_append_printf(name, ", %s=%s", key->name, json_string_value(value));
    }
    return g_string_free(name, false);
}

static void remove_keys(json_t *object, json_t *keys) {
    for (void *at = json_object_iter(keys); at; at = json_object_iter_next(keys, at))
        json_object_del(object, json_object_iter_key(at));
}

/* Keeps one of each set of configs that the overrides will make equal. */
static void drop_repeats(GArray *configs, json_t *overrides) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (size_t i = 0; i < configs->len;) {
        g_autoptr(json_t) settings = gsc_config_to_json(&g_array_index(configs, gsc_config, i));
        remove_keys(settings, overrides);
        if (g_hash_table_add(seen, gsc_json_line(settings)))
            i++;
        else
            g_array_remove_index(configs, i);
    }
}

/* A config that is not whole without its tuned keys, or whose own file of words will never be read,
 * takes their first values until the winner's replace them. */
static bool check_config(gsc_config *config, json_t *tune, GError **error) {
    if (!json_object_get(tune, "dictionary.path") && gsc_config_check(config, NULL))
        return true;
    for (void *at = json_object_iter(tune); at; at = json_object_iter_next(tune, at))
        if (!gsc_config_set(config, json_object_iter_key(at),
                            json_array_get(json_object_iter_value(at), 0), error))
            return false;
    return gsc_config_check(config, error);
}

/* Adds the points that the command line makes of a curve. A key that it sets is not tuned. */
static bool expand(gsc_experiment *experiment, const gsc_curve *source, json_t *overrides,
                   json_t *tuned, GError **error) {
    gsc_config base = g_array_index(source->configs, gsc_config, 0);
    remove_keys(source->tune, overrides);
    json_object_update(source->tune, tuned);
    if (experiment->from_folder)
        drop_repeats(source->configs, overrides);
    if (!gsc_axes_multiply(overrides, source->configs, error))
        return false;
    if (experiment->from_config) /* The metric is named only if it is varied. */
        base.metric = g_array_index(source->configs, gsc_config, 0).metric;
    for (size_t i = 0; i < source->configs->len; i++) {
        gsc_config *config = &g_array_index(source->configs, gsc_config, i);
        g_autofree char *name = curve_name(experiment, source, &base, config, overrides);
        gsc_curve *curve = gsc_experiment_find(experiment, name);
        curve = curve ? curve : gsc_experiment_add(experiment, name);
        if (!curve->latex)
            curve->latex = g_strdup(source->latex);
        json_object_update(curve->tune, source->tune);
        json_object_update(curve->while_tuning, source->while_tuning);
        if (!check_config(config, curve->tune, error))
            return false;
        g_array_append_vals(curve->configs, config, 1);
    }
    return true;
}

static bool read_source(gsc_experiment *experiment, const char *source, GError **error) {
    g_autofree char *path = *source && gsc_file_exists(source, GSC_SWEEP_FILE)
                                ? g_strdup(source)
                                : gsc_stock_find(source, GSC_STOCK_AND_EXPERIMENTS, error);
    experiment->from_folder = path && g_file_test(path, G_FILE_TEST_IS_DIR);
    if (!experiment->from_folder)
        return path && gsc_experiment_read(experiment, path, error);
    return gsc_experiment_read_folder(experiment, path, error) &&
           (experiment->curves->len ||
            gsc_refuse(error, GSC_FAILURE_USAGE, "the sweep in %s has no points", path));
}

bool gsc_tune_check(json_t *tune, const json_t *others, const char *how, GError **error) {
    static const char *const fixed[] = {"seed", "metric", "svm.folds", NULL};
    for (void *at = json_object_iter(tune); at; at = json_object_iter_next(tune, at)) {
        const char *name = json_object_iter_key(at);
        if (json_object_get(others, name))
            return gsc_refuse(error, GSC_FAILURE_USAGE, "%s is both %s and tuned", name, how);
        if (g_str_has_prefix(name, "dataset.") || g_strv_contains(fixed, name))
            return gsc_refuse(error, GSC_FAILURE_USAGE,
                              "%s cannot be tuned: its values would not be compared fairly", name);
    }
    return true;
}

bool gsc_experiment_load(gsc_experiment *experiment, const char *source, char *const *overrides,
                         char *const *tuned, GError **error) {
    g_autofree char *stem = gsc_file_stem(source), *name = g_utf8_make_valid(stem, -1);
    *experiment = gsc_experiment_new(name);
    g_autoptr(json_t) set = gsc_axes_parse(overrides, error);
    g_autoptr(json_t) tune = set ? gsc_axes_parse(tuned, error) : NULL;
    if (!tune || !gsc_tune_check(tune, set, "set", error) ||
        !read_source(experiment, source, error))
        return false;
    g_autoptr(GArray) sources = experiment->curves;
    experiment->curves = no_curves();
    for (size_t c = 0, total = 0; c < sources->len; c++) {
        const gsc_curve *curve = &g_array_index(sources, gsc_curve, c);
        if (!expand(experiment, curve, set, tune, error)) {
            if (!experiment->from_config)
                g_prefix_error(error, "curve '%s': ", curve->name);
            return false;
        }
        if (!experiment->from_folder && !gsc_point_count_check(total += curve->configs->len, error))
            return false;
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
