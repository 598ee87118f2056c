/* Reading a config from YAML. A key may be nested in its section or spelt with a dot. */
#include "config/config_file.h"

#include "config/keys.h"
#include "config/stock.h"

enum { EXTENDS_LIMIT = 16 };

static bool read_file(gsc_config *config, const char *path, size_t depth, GError **error);

/* `seen` holds the keys that this file has set so far. */
static bool read_value(gsc_config *config, const char *name, const gsc_yaml *value,
                       GHashTable *seen, GError **error) {
    const gsc_key *key = gsc_key_find(name, error);
    if (!key)
        return gsc_yaml_locate(value, error);
    g_autofree const char **items = gsc_yaml_texts(value);
    if (!items)
        return gsc_yaml_refuse(value, error, "%s must be a value or a list of values", name);
    if (!g_hash_table_add(seen, (void *)key))
        return gsc_yaml_refuse(value, error, "%s is set twice", name);
    return gsc_key_set_items(key, config, items, error) || gsc_yaml_locate(value, error);
}

/* An unknown section is entered too, so that the error can name a whole key. */
static bool is_section(const char *name, const char *parent, const gsc_yaml *value) {
    if (gsc_key_is_section(name))
        return value->type == GSC_YAML_MAPPING || value->type == GSC_YAML_NULL;
    return value->type == GSC_YAML_MAPPING && !parent && !gsc_key_find(name, NULL);
}

static bool read_mapping(gsc_config *config, const char *section, const gsc_yaml *mapping,
                         GHashTable *seen, GError **error) {
    for (size_t i = 0; i < mapping->count; i++) {
        const gsc_yaml *value = &mapping->items[i];
        g_autofree char *name =
            section ? g_strjoin(".", section, value->name, NULL) : g_strdup(value->name);
        if (g_str_equal(name, "extends"))
            continue;
        if (!(is_section(name, section, value) ? read_mapping(config, name, value, seen, error)
                                               : read_value(config, name, value, seen, error)))
            return false;
    }
    return true;
}

static bool read_base(gsc_config *config, const gsc_yaml *value, size_t depth, GError **error) {
    if (depth == EXTENDS_LIMIT)
        return gsc_yaml_refuse(value, error,
                               "extends goes round in a circle, or through over 16 files");
    g_autofree char *file = gsc_stock_find_named(value, error);
    return file && read_file(config, file, depth + 1, error);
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
        if (!read_base(config, &root->items[i], depth, error))
            return false;
    }
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    return read_mapping(config, NULL, root, seen, error);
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

bool gsc_config_node_to_json(const gsc_yaml *node, json_t *settings, GError **error) {
    gsc_config config = gsc_config_defaults();
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    if (!read_mapping(&config, NULL, node, seen, error))
        return false;
    for (const gsc_key *key = gsc_keys; key->name; key++)
        if (g_hash_table_contains(seen, key))
            json_object_set_new(settings, key->name, gsc_key_get(key, &config));
    return true;
}
