/* Reading a config from YAML. A key may be nested in its section or spelt with a dot. */
#include "config/config_file.h"

#include "config/stock.h"

enum { EXTENDS_LIMIT = 16 };

static bool read_file(gsc_config *config, const char *path, size_t depth, GError **error);

static json_t *read_value(const gsc_key *key, const gsc_yaml *node, GError **error) {
    gsc_config config = {0};
    g_autofree const char **items = gsc_yaml_texts(node);
    if (!items)
        gsc_refuse(error, GSC_FAILURE_USAGE, "%s must be a value or a list of values", key->name);
    return items && gsc_key_set_items(key, &config, items, error) ? gsc_key_as_set(key, &config)
                                                                  : NULL;
}

/* An unknown section is entered too, so that the error can name a whole key. */
static bool is_section(const char *name, const char *parent, const gsc_yaml *value) {
    if (gsc_key_in_section(name))
        return value->type == GSC_YAML_MAPPING || value->type == GSC_YAML_NULL;
    return value->type == GSC_YAML_MAPPING && !parent && !gsc_key_find(name, NULL);
}

bool gsc_read_keys(const gsc_yaml *mapping, const char *section, gsc_key_reader *read,
                   json_t *settings, GError **error) {
    for (size_t i = 0; i < mapping->count; i++) {
        const gsc_yaml *node = &mapping->items[i];
        g_autofree char *name =
            section ? g_strjoin(".", section, node->name, NULL) : g_strdup(node->name);
        if (!read && g_str_equal(name, "extends"))
            continue;
        if (is_section(name, section, node)) {
            if (!gsc_read_keys(node, name, read, settings, error))
                return false;
            continue;
        }
        if (json_object_get(settings, name))
            return gsc_yaml_refuse(node, error, "%s is set twice", name);
        const gsc_key *key = gsc_key_find(name, error);
        json_t *value = key ? (read ? read : read_value)(key, node, error) : NULL;
        if (!value)
            return gsc_yaml_locate(node, error);
        json_object_set_new(settings, name, value);
    }
    return true;
}

/* The file that `extends` names is applied first, wherever that key stands. */
static bool read_root(gsc_config *config, const gsc_yaml *root, size_t depth, GError **error) {
    if (root->type != GSC_YAML_MAPPING && root->type != GSC_YAML_NULL)
        return gsc_yaml_refuse(root, error, "a config must be made of 'key: value' lines");
    for (size_t i = 0, bases = 0; i < root->count; i++) {
        if (!g_str_equal(root->items[i].name, "extends"))
            continue;
        if (bases++)
            return gsc_yaml_refuse(&root->items[i], error, "extends is set twice");
        if (depth == EXTENDS_LIMIT)
            return gsc_yaml_refuse(&root->items[i], error,
                                   "extends goes round in a circle, or through over 16 files");
        g_autofree char *base = gsc_stock_find_named(&root->items[i], error);
        if (!base || !read_file(config, base, depth + 1, error))
            return false;
    }
    g_autoptr(json_t) settings = json_object();
    return gsc_read_keys(root, NULL, NULL, settings, error) &&
           gsc_config_from_json(config, settings, error);
}

static bool read_file(gsc_config *config, const char *path, size_t depth, GError **error) {
    gsc_yaml root;
    g_autoptr(GPtrArray) memory = gsc_yaml_read(path, &root, error);
    if (memory && root.type == GSC_YAML_NULL)
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "%s is empty; if you mean every key's default, write {} in it", path);
    return memory && read_root(config, &root, depth, error);
}

bool gsc_config_read(gsc_config *config, const char *path, GError **error) {
    return read_file(config, path, 0, error);
}

bool gsc_config_load(gsc_config *config, const char *name, const char *const *overrides,
                     GError **error) {
    *config = gsc_config_defaults();
    g_autofree char *path = name ? gsc_stock_find(name, GSC_STOCK_CONFIGS, error) : NULL;
    if (name && (!path || !gsc_config_read(config, path, error)))
        return false;
    for (; overrides && *overrides; overrides++)
        if (!gsc_config_override(config, *overrides, error))
            return false;
    return gsc_config_check(config, error);
}

bool gsc_config_read_node(gsc_config *config, const gsc_yaml *node, GError **error) {
    return read_root(config, node, 0, error);
}
