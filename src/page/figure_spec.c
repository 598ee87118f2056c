#include "page/figure_spec.h"

#include <math.h>

#include "formats/table.h"
#include "formats/text.h"
#include "results/quantity.h"

const char *const gsc_spec_lists[] = {"figures", "tables", NULL};

gsc_figure_spec gsc_figure_spec_defaults(gsc_figure_type type) {
    const gsc_figure_axis axis = {.range = {NAN, NAN}, .scale = GSC_SCALE_FREE};
    return (gsc_figure_spec){type,      .font = "Helvetica", .legend = "below", .x = axis,
                             .y = axis, .digits = 1,         .transpose = -1};
}

double gsc_spec_number(const json_t *value) {
    g_autofree char *text = value ? gsc_value_text(value) : NULL;
    double number = 0;
    return text && gsc_parse_number(text, &number) && isfinite(number) ? number : NAN;
}

typedef struct {
    const char *name;
    size_t offset;
    enum { TEXT, CHOICE, NUMBER, SIZE, RANGE, NAMES, LIMITS } form;
    enum { OF_FIGURES, OF_TABLES, OF_BOTH } of;
    const char *wanted;  /* For a choice, "a, b or c" in the order of its enum. */
    const char *pattern; /* that the value must match as text, or NULL */
    double least, most;
} field;

#define AT(member) offsetof(gsc_figure_spec, member)
#define ENDS "a low end and a higher one, each a number or auto"

static const field fields[] = {
    {"name", AT(name), TEXT, OF_BOTH,
     "a short file name: a letter or a digit, and then those, '-', '_' and '.'",
     .pattern = "^[^\\W_][\\w.-]{0,99}\\z"},
    {"type", AT(type), CHOICE,
     .wanted = "curves, heatmap, word-use, classes, differences, scores or mosaic"},
    {"title", AT(title), TEXT, OF_BOTH, .wanted = "text"},
    {"x", AT(x.quantity), TEXT, OF_BOTH, .wanted = "text"},
    {"y", AT(y.quantity), .wanted = "text"},
    {"value", AT(value), .wanted = "text"},
    {"curves", AT(curves), NAMES, OF_BOTH, .wanted = "a list of curves' names"},
    {"best", AT(best), LIMITS, OF_BOTH, .wanted = "true, false or a list of numbers"},
    {"xlabel", AT(x.label), .wanted = "text"},
    {"ylabel", AT(y.label), .wanted = "text"},
    {"xrange", AT(x.range), RANGE, .wanted = ENDS},
    {"yrange", AT(y.range), RANGE, .wanted = ENDS},
    {"xscale", AT(x.scale), CHOICE, .wanted = "linear or log"},
    {"yscale", AT(y.scale), CHOICE, .wanted = "linear or log"},
    {"legend", AT(legend),
     .wanted = "below, right, top-left, top-right, bottom-left, bottom-right or none",
     .pattern = "^(below|right|none|(top|bottom)-(left|right))\\z"},
    {"size", AT(size), SIZE, .wanted = "a width and a height, each from 1 to 40 inches", .least = 1,
     .most = 40},
    {"font", AT(font), .wanted = "a font's name, such as Times",
     .pattern = "^[^\\W_][\\w -]{0,99}\\z"},
    {"font_size", AT(font_size), NUMBER, .wanted = "from 4 to 48 points", .least = 4, .most = 48},
    {"columns", AT(columns), NAMES, OF_TABLES, .wanted = "a list of names"},
    {"digits", AT(digits), NUMBER, OF_TABLES, "a whole number from 0 to 4", "^\\d\\z", 0, 4},
    {"transpose", AT(transpose), CHOICE, OF_TABLES, .wanted = "false or true"},
};

static bool read_choice(const char *text, const char *words, int *choice) {
    g_auto(GStrv) choices = g_regex_split_simple(", | or ", words, 0, 0);
    *choice = 0;
    while (choices[*choice] && g_ascii_strcasecmp(text, choices[*choice]) != 0)
        ++*choice;
    return choices[*choice];
}

static bool read_number(const field *f, const json_t *value, double *number) {
    *number = gsc_spec_number(value);
    if (f->form == RANGE)
        return !isnan(*number) || json_is_null(value) ||
               !g_strcmp0(json_string_value(value), "auto");
    return *number >= f->least && *number <= f->most;
}

static bool read_value(const field *f, const json_t *value, void *place) {
    g_autofree char *text = gsc_value_text(value);
    double *pair = place;
    if (f->pattern && !g_regex_match_simple(f->pattern, text, 0, 0))
        return false;
    if (f->form == TEXT)
        return (*(const char **)place = json_string_value(value));
    if (f->form == CHOICE)
        return read_choice(text, f->wanted, place);
    if (f->form == NUMBER)
        return read_number(f, value, place);
    if (f->form == SIZE || f->form == RANGE)
        return json_array_size(value) == 2 && read_number(f, json_array_get(value, 0), pair) &&
               read_number(f, json_array_get(value, 1), pair + 1) &&
               !(f->form == RANGE && pair[0] >= pair[1]);
    int truth = 1;
    bool sound =
        json_array_size(value) || (f->form == LIMITS && read_choice(text, "false, true", &truth));
    for (size_t i = 0; i < json_array_size(value); i++)
        sound &= f->form == NAMES ? json_is_string(json_array_get(value, i))
                                  : !isnan(gsc_spec_number(json_array_get(value, i)));
    *(const json_t **)place = truth ? value : NULL;
    return sound;
}

static bool read_field(gsc_figure_spec *spec, const char *name, const json_t *value,
                       GError **error) {
    g_autoptr(GString) known = g_string_new(NULL);
    g_autofree char *given = gsc_json_line(value);
    for (const field *f = fields; f < fields + G_N_ELEMENTS(fields); f++) {
        if (f->of == (spec->type == GSC_TABLE ? OF_FIGURES : OF_TABLES))
            continue;
        if (g_str_equal(name, f->name))
            return read_value(f, value, (char *)spec + f->offset) ||
                   gsc_refuse(error, GSC_FAILURE_USAGE, "%s must be %s, not %s", name, f->wanted,
                              given);
        g_string_append_printf(known, ", %s", f->name);
    }
    return gsc_refuse(error, GSC_FAILURE_USAGE, "unknown field '%s'; the fields are %s", name,
                      known->str + 2);
}

static bool check_scale(const gsc_figure_axis *axis, GError **error) {
    return axis->scale != GSC_SCALE_LOG || !(axis->range[0] <= 0 || axis->range[1] <= 0) ||
           gsc_refuse(error, GSC_FAILURE_USAGE, "the range of a log scale must be above 0");
}

bool gsc_figure_spec_read(gsc_figure_spec *spec, json_t *given, GError **error) {
    for (void *at = json_object_iter(given); at; at = json_object_iter_next(given, at))
        if (!read_field(spec, json_object_iter_key(at), json_object_iter_value(at), error))
            return false;
    return check_scale(&spec->x, error) && check_scale(&spec->y, error);
}

static bool check_quantity(const char *what, const char *name, bool allowed, const json_t *config,
                           GError **error) {
    if (name && !allowed)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "it has no use for %s", what);
    if (!name || gsc_quantity_of(name)->name || !config || json_object_get(config, name))
        return true;
    g_autoptr(GString) known = g_string_new(NULL);
    for (const gsc_quantity *quantity = gsc_quantities; quantity->name; quantity++)
        g_string_append_printf(known, ", %s", quantity->name);
    return gsc_refuse(error, GSC_FAILURE_USAGE, "%s must be a config key or one of %s, not '%s'",
                      what, known->str + 2, name);
}

static bool is_test_score(const char *name) {
    return gsc_names_a_score(name) && gsc_quantity_of(name)->split == GSC_ON_TEST;
}

static bool check_spec(gsc_figure_spec spec, const json_t *list, json_t *given,
                       const json_t *curves, const json_t *config, GError **error) {
    static const char *const groups[] = {"keys", "size", "score", "difference", "classes", NULL};
    if (!gsc_figure_spec_read(&spec, given, error))
        return false;
    const bool heatmap = spec.type == GSC_FIGURE_HEATMAP, table = spec.type == GSC_TABLE;
    if (!spec.name || (!table && !json_object_get(given, "type")))
        return gsc_refuse(error, GSC_FAILURE_USAGE, "it needs a name%s",
                          table ? "" : " and a type");
    if (gsc_json_find(list, "name", json_object_get(given, "name")) != given)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "an earlier one is named '%s'", spec.name);
    if (is_test_score(spec.value) || (spec.best && is_test_score(spec.x.quantity)))
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "its %s is for choosing settings, so it cannot be a test score",
                          spec.value ? "value" : "x");
    for (size_t i = 0; i < json_array_size(spec.curves); i++)
        if (!gsc_json_find(curves, "name", json_array_get(spec.curves, i)))
            return gsc_refuse(error, GSC_FAILURE_USAGE, "there is no curve named \"%s\"",
                              json_string_value(json_array_get(spec.curves, i)));
    for (size_t i = 0; i < json_array_size(spec.columns); i++) {
        const char *name = json_string_value(json_array_get(spec.columns, i));
        if (!g_strv_contains(groups, name) &&
            !check_quantity("a column other than keys, size, score, difference and classes", name,
                            true, config, error))
            return false;
    }
    const bool has_axes = heatmap || spec.type == GSC_FIGURE_CURVES;
    if (json_is_array(spec.best) && !spec.x.quantity && spec.type != GSC_FIGURE_CURVES)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "best lists limits of x, so it needs an x");
    return check_quantity("x", spec.x.quantity, has_axes || spec.best, config, error) &&
           check_quantity("y", spec.y.quantity, has_axes, config, error) &&
           check_quantity("value", spec.value, heatmap, config, error);
}

bool gsc_figure_specs_check(const json_t *sweep, const json_t *config, GError **error) {
    for (size_t k = 0; gsc_spec_lists[k]; k++) {
        const json_t *list = json_object_get(sweep, gsc_spec_lists[k]);
        if (list && !json_is_array(list) && !json_is_null(list))
            return gsc_refuse(error, GSC_FAILURE_USAGE, "%s must be a list", gsc_spec_lists[k]);
        for (size_t i = 0; i < json_array_size(list); i++)
            if (!check_spec(gsc_figure_spec_defaults(k ? GSC_TABLE : GSC_FIGURE_CURVES), list,
                            json_array_get(list, i), json_object_get(sweep, "curves"), config,
                            error)) {
                g_prefix_error(error, "%s %zu: ", k ? "table" : "figure", i + 1);
                return false;
            }
    }
    return true;
}

void gsc_add_by_name(json_t *list, const json_t *others) {
    for (size_t i = 0; i < json_array_size(others); i++)
        if (!gsc_json_find(list, "name", json_object_get(json_array_get(others, i), "name")))
            json_array_append(list, json_array_get(others, i));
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

static bool read_spec(json_t *specs, const gsc_yaml *node, GError **error) {
    if (node->type != GSC_YAML_MAPPING)
        return gsc_yaml_refuse(node, error, "each must be made of 'key: value' pairs");
    json_t *spec = json_object();
    json_array_append_new(specs, spec);
    for (const gsc_yaml *item = node->items; item < node->items + node->count; item++) {
        if (json_object_get(spec, item->name))
            return gsc_yaml_refuse(item, error, "%s is set twice", item->name);
        if (item->type != GSC_YAML_NULL &&
            json_object_set_new(spec, item->name, field_to_json(item)) != 0)
            return gsc_yaml_refuse(item, error, "%s must be a value or a list of values",
                                   item->name);
    }
    return true;
}

static bool read_list(const gsc_yaml *list, const char *name, json_t *specs, GError **error) {
    if (list->count)
        json_object_set_new(specs, name, json_array());
    for (size_t i = 0; i < list->count; i++)
        if (!read_spec(json_object_get(specs, name), &list->items[i], error))
            return false;
    return true;
}

bool gsc_figure_specs_from_yaml(const gsc_yaml *root, json_t *specs, GError **error) {
    if (root->type == GSC_YAML_LIST)
        return read_list(root, "figures", specs, error);
    for (size_t i = 0; i < root->count; i++)
        if (g_strv_contains(gsc_spec_lists, root->items[i].name) &&
            !read_list(&root->items[i], root->items[i].name, specs, error))
            return false;
    return true;
}

/* The text of a mapping's field, or NULL. */
static const char *text_in(const gsc_yaml *node, const char *name) {
    for (size_t i = 0; i < node->count; i++)
        if (node->items[i].type == GSC_YAML_TEXT && !g_strcmp0(node->items[i].name, name))
            return node->items[i].text;
    return NULL;
}

json_t *gsc_figure_specs_load(const char *path, GError **error) {
    gsc_yaml root;
    g_autoptr(GPtrArray) memory = gsc_yaml_read(path, &root, error);
    g_autoptr(json_t) specs = json_object();
    if (!memory || !gsc_figure_specs_from_yaml(&root, specs, error))
        return NULL;
    for (const gsc_yaml *list = root.items; root.count && list < root.items + root.count; list++)
        for (size_t i = 0; !g_strcmp0(list->name, "curves") && i < list->count; i++) {
            g_autoptr(json_t) label =
                json_pack("{s{ss}}", "latex", text_in(&list->items[i], "name"),
                          text_in(&list->items[i], "latex"));
            json_object_update_recursive(specs, label);
        }
    if (!json_object_size(specs))
        gsc_refuse(error, GSC_FAILURE_USAGE,
                   "%s needs 'figures' or 'tables', a list of one or more", path);
    return json_object_size(specs) ? g_steal_pointer(&specs) : NULL;
}
