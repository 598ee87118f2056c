#include "page/figure_spec.h"

#include <math.h>

#include "formats/text.h"
#include "results/quantity.h"

enum { NAME_LIMIT = 100 };

gsc_figure_spec gsc_figure_spec_defaults(void) {
    const gsc_figure_axis axis = {.range = {NAN, NAN}};
    return (gsc_figure_spec){.font = "Helvetica", .font_size = 10, .x = axis, .y = axis};
}

/* Each reader returns NULL, or else what the value must be. */
typedef const char *reader(const json_t *value, void *field);

static const char *read_text(const json_t *value, void *field) {
    *(const char **)field = json_string_value(value);
    return json_is_string(value) ? NULL : "text";
}

static const char *read_plain(const json_t *value, void *field, const char *pattern,
                              const char *wanted) {
    return !read_text(value, field) && json_string_length(value) <= NAME_LIMIT &&
                   g_regex_match_simple(pattern, json_string_value(value), 0, 0)
               ? NULL
               : wanted;
}

static const char *read_name(const json_t *value, void *field) {
    return read_plain(value, field, "^[^\\W_][\\w.-]*\\z",
                      "a short file name: a letter or a digit, and then those, '-', '_' and '.'");
}

static const char *read_font(const json_t *value, void *field) {
    return read_plain(value, field, "^[^\\W_][\\w -]*\\z", "a font's name, such as Times");
}

/* `words` is a list such as "a, b or c", in the order of the field's enum. */
static const char *read_choice(const json_t *value, int *field, const char *words) {
    g_auto(GStrv) choices = g_regex_split_simple(", | or ", words, 0, 0);
    for (*field = 0; choices[*field]; ++*field)
        if (!g_strcmp0(json_string_value(value), choices[*field]))
            return NULL;
    return words;
}

static const char *read_type(const json_t *value, void *field) {
    return read_choice(value, field, "curves, heatmap, word-use, classes, differences or mosaic");
}

static const char *read_scale(const json_t *value, void *field) {
    gsc_figure_axis *axis = field;
    axis->log = !g_strcmp0(json_string_value(value), "log");
    axis->linear = !g_strcmp0(json_string_value(value), "linear");
    return axis->log || axis->linear ? NULL : "linear or log";
}

static const char *read_legend(const json_t *value, void *field) {
    return read_choice(value, field,
                       "below, right, top-left, top-right, bottom-left, bottom-right or none");
}

static const char *read_curves(const json_t *value, void *field) {
    *(const json_t **)field = value;
    return json_array_size(value) ? NULL : "a list of curves' names";
}

/* NaN unless it is a finite number, or the text of one. */
static double number_in(const json_t *value) {
    const char *text = json_string_value(value);
    if (!text)
        return json_is_number(value) ? json_number_value(value) : NAN;
    double number = 0;
    return gsc_parse_number(text, &number) && isfinite(number) ? number : NAN;
}

static const char *read_font_size(const json_t *value, void *field) {
    const double size = number_in(value);
    *(double *)field = size;
    return size >= 4 && size <= 48 ? NULL : "from 4 to 48 points";
}

static const char *read_size(const json_t *value, void *field) {
    double *size = field;
    for (size_t i = 0; i < 2; i++) {
        size[i] = number_in(json_array_get(value, i));
        if (json_array_size(value) != 2 || !(size[i] >= 1 && size[i] <= 40))
            return "a width and a height, each from 1 to 40 inches";
    }
    return NULL;
}

static const char *read_range(const json_t *value, void *field) {
    static const char wanted[] = "a low end and a higher one, each a number or auto";
    double *range = field;
    for (size_t i = 0; i < 2; i++) {
        const json_t *end = json_array_get(value, i);
        range[i] = number_in(end);
        if (isnan(range[i]) && !json_is_null(end) && g_strcmp0(json_string_value(end), "auto") != 0)
            return wanted;
    }
    return json_array_size(value) != 2 || range[0] >= range[1] ? wanted : NULL;
}

static const struct {
    const char *name;
    reader *read;
    size_t offset;
} fields[] = {
    {"name", read_name, offsetof(gsc_figure_spec, name)},
    {"type", read_type, offsetof(gsc_figure_spec, type)},
    {"title", read_text, offsetof(gsc_figure_spec, title)},
    {"x", read_text, offsetof(gsc_figure_spec, x.quantity)},
    {"y", read_text, offsetof(gsc_figure_spec, y.quantity)},
    {"value", read_text, offsetof(gsc_figure_spec, value)},
    {"curves", read_curves, offsetof(gsc_figure_spec, curves)},
    {"xlabel", read_text, offsetof(gsc_figure_spec, x.label)},
    {"ylabel", read_text, offsetof(gsc_figure_spec, y.label)},
    {"xrange", read_range, offsetof(gsc_figure_spec, x.range)},
    {"yrange", read_range, offsetof(gsc_figure_spec, y.range)},
    {"xscale", read_scale, offsetof(gsc_figure_spec, x)},
    {"yscale", read_scale, offsetof(gsc_figure_spec, y)},
    {"legend", read_legend, offsetof(gsc_figure_spec, legend)},
    {"size", read_size, offsetof(gsc_figure_spec, size)},
    {"font", read_font, offsetof(gsc_figure_spec, font)},
    {"font_size", read_font_size, offsetof(gsc_figure_spec, font_size)},
};

static bool read_field(gsc_figure_spec *spec, const char *name, const json_t *value,
                       GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++) {
        g_string_append_printf(known, "%s%s", i ? ", " : "", fields[i].name);
        if (!g_str_equal(name, fields[i].name))
            continue;
        const char *wanted = fields[i].read(value, (char *)spec + fields[i].offset);
        g_autofree char *given = gsc_json_line(value);
        return !wanted ||
               gsc_refuse(error, GSC_FAILURE_USAGE, "%s must be %s, not %s", name, wanted, given);
    }
    return gsc_refuse(error, GSC_FAILURE_USAGE, "unknown field '%s'; the fields are %s", name,
                      known->str);
}

static bool check_scale(const gsc_figure_axis *axis, GError **error) {
    return !axis->log || !(axis->range[0] <= 0 || axis->range[1] <= 0) ||
           gsc_refuse(error, GSC_FAILURE_USAGE, "the range of a log scale must be above 0");
}

bool gsc_figure_spec_read(gsc_figure_spec *spec, json_t *given, GError **error) {
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(given, name, value) {
        if (!read_field(spec, name, value, error))
            return false;
    }
    return check_scale(&spec->x, error) && check_scale(&spec->y, error);
}

static bool check_quantity(const char *field, const char *name, bool allowed, const json_t *config,
                           GError **error) {
    if (name && !allowed)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "this type of figure takes no %s", field);
    if (!name || gsc_quantity_of(name)->name || !config || json_object_get(config, name))
        return true;
    g_autoptr(GString) known = g_string_new(NULL);
    for (const gsc_quantity *quantity = gsc_quantities; quantity->name; quantity++)
        g_string_append_printf(known, ", %s", quantity->name);
    return gsc_refuse(error, GSC_FAILURE_USAGE, "%s must be a config key or one of %s, not '%s'",
                      field, known->str + 2, name);
}

static bool check_figure(const json_t *sweep, size_t index, const json_t *config, GError **error) {
    const json_t *figures = json_object_get(sweep, "figures");
    json_t *given = json_array_get(figures, index);
    gsc_figure_spec spec = gsc_figure_spec_defaults();
    if (!gsc_figure_spec_read(&spec, given, error))
        return false;
    if (!spec.name || !json_object_get(given, "type"))
        return gsc_refuse(error, GSC_FAILURE_USAGE, "it needs a name and a type");
    if (gsc_json_find(figures, "name", json_object_get(given, "name")) != given)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "an earlier figure is named '%s'", spec.name);
    if (gsc_names_a_score(spec.value) && gsc_quantity_of(spec.value)->split == GSC_ON_TEST)
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "a heat map is for choosing settings, so its value cannot be a test "
                          "score; use val_map");
    for (size_t i = 0; i < json_array_size(spec.curves); i++) {
        g_autofree char *name = gsc_json_line(json_array_get(spec.curves, i));
        if (!gsc_json_find(json_object_get(sweep, "curves"), "name",
                           json_array_get(spec.curves, i)))
            return gsc_refuse(error, GSC_FAILURE_USAGE, "there is no curve named %s", name);
    }
    const bool heatmap = spec.type == GSC_FIGURE_HEATMAP;
    const bool has_axes = heatmap || spec.type == GSC_FIGURE_CURVES;
    return check_quantity("x", spec.x.quantity, has_axes, config, error) &&
           check_quantity("y", spec.y.quantity, has_axes, config, error) &&
           check_quantity("value", spec.value, heatmap, config, error);
}

bool gsc_figure_specs_check(const json_t *sweep, const json_t *config, GError **error) {
    const json_t *figures = json_object_get(sweep, "figures");
    if (figures && !json_is_array(figures) && !json_is_null(figures))
        return gsc_refuse(error, GSC_FAILURE_USAGE, "figures must be a list");
    for (size_t i = 0; i < json_array_size(figures); i++)
        if (!check_figure(sweep, i, config, error)) {
            g_prefix_error(error, "figure %zu: ", i + 1);
            return false;
        }
    return true;
}

/* NULL unless the node is text or a list of texts. */
static json_t *field_to_json(const gsc_yaml *node) {
    if (node->text)
        return json_string(node->text);
    g_autofree const char **items = gsc_yaml_texts(node);
    json_t *list = items ? json_array() : NULL;
    for (const char **item = items; item && *item; item++)
        json_array_append_new(list, json_string(*item));
    return list;
}

static bool read_figure(json_t *specs, const gsc_yaml *figure, GError **error) {
    if (figure->type != GSC_YAML_MAPPING)
        return gsc_yaml_refuse(figure, error, "a figure must be made of 'key: value' pairs");
    json_t *spec = json_object();
    json_array_append_new(specs, spec);
    for (size_t i = 0; i < figure->count; i++) {
        const gsc_yaml *field = &figure->items[i];
        if (json_object_get(spec, field->name))
            return gsc_yaml_refuse(field, error, "%s is set twice", field->name);
        if (field->type != GSC_YAML_NULL &&
            json_object_set_new(spec, field->name, field_to_json(field)) != 0)
            return gsc_yaml_refuse(field, error, "%s must be a value or a list of values",
                                   field->name);
    }
    return true;
}

bool gsc_figure_specs_from_yaml(const gsc_yaml *list, json_t *specs, GError **error) {
    for (size_t i = 0; i < list->count; i++)
        if (!read_figure(specs, &list->items[i], error))
            return false;
    return true;
}

json_t *gsc_figure_specs_load(const char *path, GError **error) {
    gsc_yaml root;
    g_autoptr(GPtrArray) memory = gsc_yaml_read(path, &root, error);
    if (!memory)
        return NULL;
    const gsc_yaml *list = &root;
    for (size_t i = 0; root.type == GSC_YAML_MAPPING && i < root.count; i++)
        if (g_str_equal(root.items[i].name, "figures"))
            list = &root.items[i];
    if (list->type != GSC_YAML_LIST || !list->count) {
        gsc_refuse(error, GSC_FAILURE_USAGE, "%s needs 'figures', a list of one or more", path);
        return NULL;
    }
    g_autoptr(json_t) specs = json_array();
    return gsc_figure_specs_from_yaml(list, specs, error) ? g_steal_pointer(&specs) : NULL;
}
