/* Reading an experiment from YAML. docs/sweeps.md describes the file. */
#include "config/config_file.h"
#include "config/stock.h"
#include "page/figure_spec.h"
#include "sweep/experiment.h"

enum { TITLE, CURVES, FIGURES, TABLES, BASELINE, ALL_TUNE, ALL_WHILE_TUNING, ROOT_FIELDS };
static const char *const root_fields[] = {"title",    "curves", "figures",      "tables",
                                          "baseline", "tune",   "while_tuning", NULL};
static const gsc_yaml_type root_types[] = {GSC_YAML_TEXT,   GSC_YAML_LIST, GSC_YAML_LIST,
                                           GSC_YAML_LIST,   GSC_YAML_TEXT, GSC_YAML_MAPPING,
                                           GSC_YAML_MAPPING};

enum { NAME, LATEX, CONFIG, SET, VARY, POINTS, TUNE, WHILE_TUNING, CURVE_FIELDS };
static const char *const curve_fields[] = {"name",   "latex", "config",       "set", "vary",
                                           "points", "tune",  "while_tuning", NULL};
static const gsc_yaml_type curve_types[] = {GSC_YAML_TEXT,    GSC_YAML_TEXT,    GSC_YAML_TEXT,
                                            GSC_YAML_MAPPING, GSC_YAML_MAPPING, GSC_YAML_LIST,
                                            GSC_YAML_MAPPING, GSC_YAML_MAPPING};

static bool check_type(const gsc_yaml *node, gsc_yaml_type type, const char *what, GError **error) {
    static const char *const forms[] = {[GSC_YAML_TEXT] = "text",
                                        [GSC_YAML_LIST] = "a list",
                                        [GSC_YAML_MAPPING] = "made of 'key: value' pairs"};
    return node->type == type || gsc_yaml_refuse(node, error, "%s must be %s", what, forms[type]);
}

/* Finds the value of each of `names`. One that is absent or null stays zeroed. */
static bool read_fields(const gsc_yaml *mapping, const char *const *names,
                        const gsc_yaml_type *types, gsc_yaml *values, GError **error) {
    g_autofree char *known = g_strjoinv(", ", (char **)names);
    for (size_t i = 0; i < mapping->count; i++) {
        const gsc_yaml *value = &mapping->items[i];
        size_t field = 0;
        while (names[field] && !g_str_equal(names[field], value->name))
            field++;
        if (!names[field])
            return gsc_yaml_refuse(value, error, "unknown field '%s'; the fields here are %s",
                                   value->name, known);
        if (values[field].name)
            return gsc_yaml_refuse(value, error, "%s is set twice", value->name);
        if (value->type == GSC_YAML_NULL)
            continue;
        if (!check_type(value, types[field], value->name, error))
            return false;
        values[field] = *value;
    }
    return true;
}

static bool add_values(const gsc_key *key, json_t *axis, const gsc_yaml *node, GError **error) {
    if (node->text)
        return gsc_axis_add_text(key, axis, node->text, error);
    g_autofree const char **texts = gsc_yaml_texts(node);
    if (texts && !gsc_key_check_commas(key, texts, error))
        return false;
    for (size_t i = 0; i < node->count; i++) {
        g_autofree const char **items = gsc_yaml_texts(&node->items[i]);
        if (!items || node->type != GSC_YAML_LIST)
            return gsc_refuse(error, GSC_FAILURE_USAGE, "%s must be a list of values", key->name);
        if (!gsc_axis_add(key, axis, items, error))
            return false;
    }
    return node->count || gsc_refuse(error, GSC_FAILURE_USAGE, "%s has no value", key->name);
}

static json_t *read_axis(const gsc_key *key, const gsc_yaml *node, GError **error) {
    g_autoptr(json_t) axis = json_array();
    return add_values(key, axis, node, error) ? g_steal_pointer(&axis) : NULL;
}

/* Adds the keys that the curve does not have yet. */
static bool read_tuning(const gsc_curve *curve, const gsc_yaml *tune, const gsc_yaml *while_tuning,
                        GError **error) {
    g_autoptr(json_t) axes = json_object(), cheaper = json_object();
    if (!gsc_read_keys(tune, NULL, read_axis, axes, error) ||
        !gsc_read_keys(while_tuning, NULL, NULL, cheaper, error))
        return false;
    json_object_update_missing(curve->tune, axes);
    json_object_update_missing(curve->while_tuning, cheaper);
    return gsc_tune_check(axes, NULL, NULL, error) || gsc_yaml_locate(tune, error);
}

static bool read_points(const gsc_yaml *list, const gsc_config *base, GArray *configs,
                        GError **error) {
    for (size_t i = 0; i < list->count; i++) {
        gsc_config config = *base;
        if (!check_type(&list->items[i], GSC_YAML_MAPPING, "a point", error) ||
            !gsc_config_read_node(&config, &list->items[i], error) ||
            !gsc_point_count_check(g_array_append_val(configs, config)->len, error))
            return false;
    }
    return true;
}

/* Its points are the product of `vary`, and then those of `points`. */
static bool read_curve(gsc_experiment *experiment, const gsc_yaml *curve, const gsc_yaml *root,
                       size_t *total, GError **error) {
    gsc_yaml fields[CURVE_FIELDS] = {0};
    if (!check_type(curve, GSC_YAML_MAPPING, "a curve", error) ||
        !read_fields(curve, curve_fields, curve_types, fields, error))
        return false;
    const char *name = fields[NAME].text;
    if (!name || !*name || !fields[CONFIG].text)
        return gsc_yaml_refuse(curve, error, "a curve needs a name and a config");
    if (gsc_experiment_find(experiment, name))
        return gsc_yaml_refuse(&fields[NAME], error, "two curves are named '%s'", name);

    gsc_config base = gsc_config_defaults();
    g_autofree char *file = gsc_stock_find_named(&fields[CONFIG], error);
    if (!file || !gsc_config_read(&base, file, error) ||
        !gsc_config_read_node(&base, &fields[SET], error))
        return false;

    gsc_curve *added = gsc_experiment_add(experiment, name);
    added->latex = g_strdup(fields[LATEX].text);
    GArray *configs = added->configs;
    g_autoptr(json_t) vary = json_object();
    if (fields[VARY].name || !fields[POINTS].count)
        g_array_append_val(configs, base);
    if (!gsc_read_keys(&fields[VARY], NULL, read_axis, vary, error) ||
        !read_tuning(added, &fields[TUNE], &fields[WHILE_TUNING], error) ||
        !read_tuning(added, &root[ALL_TUNE], &root[ALL_WHILE_TUNING], error))
        return false;
    if (!gsc_tune_check(added->tune, vary, "varied", error) ||
        !gsc_axes_multiply(vary, configs, error))
        return gsc_yaml_locate(&fields[VARY], error);
    return read_points(&fields[POINTS], &base, configs, error) &&
           gsc_point_count_check(*total += configs->len, error);
}

static bool read_root(gsc_experiment *experiment, const gsc_yaml *root, GError **error) {
    gsc_yaml fields[ROOT_FIELDS] = {0};
    if (!read_fields(root, root_fields, root_types, fields, error))
        return false;
    if (!fields[CURVES].count)
        return gsc_yaml_refuse(root, error, "an experiment needs 'curves', a list of one or more");
    experiment->title = g_strdup(fields[TITLE].text);
    experiment->baseline = g_strdup(fields[BASELINE].text);
    for (size_t i = 0, total = 0; i < fields[CURVES].count; i++)
        if (!read_curve(experiment, &fields[CURVES].items[i], fields, &total, error))
            return false;
    return gsc_figure_specs_from_yaml(root, experiment->specs, error);
}

bool gsc_experiment_read(gsc_experiment *experiment, const char *path, GError **error) {
    gsc_yaml root;
    g_autoptr(GPtrArray) memory = gsc_yaml_read(path, &root, error);
    if (!memory)
        return false;
    for (size_t i = 0; root.type == GSC_YAML_MAPPING && i < root.count; i++)
        if (g_strv_contains(root_fields, root.items[i].name))
            return read_root(experiment, &root, error);
    experiment->from_config = true;
    gsc_config config = gsc_config_defaults();
    return gsc_config_read(&config, path, error) &&
           g_array_append_val(gsc_experiment_add(experiment, experiment->name)->configs, config);
}
