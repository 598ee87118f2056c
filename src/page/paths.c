#include "page/paths.h"

/* The last `count` names of a canonical path, or all that it has. */
static const char *tail_of(const char *path, size_t count) {
    const char *at = path + strlen(path);
    while (at > path && count)
        count -= *--at == '/';
    return at + 1;
}

char *gsc_path_name(const char *path, const char *const *paths) {
    g_autofree char *own = g_canonicalize_filename(path, "/");
    size_t count = 1;
    for (; paths && *paths; paths++) {
        g_autofree char *other = g_canonicalize_filename(*paths, "/");
        while (!g_str_equal(own, other) && g_str_equal(tail_of(own, count), tail_of(other, count)))
            count++;
    }
    const char *tail = tail_of(own, count);
    return g_utf8_make_valid(*tail ? tail : ".", -1);
}

/* Replaces each match of a pattern at the start of a word. The pattern is `text`, taken as it is,
 * between two regular expressions. */
static void replace(char **message, const char *before, const char *text, const char *after,
                    const char *replacement) {
    g_autofree char *escaped = g_regex_escape_string(text, -1);
    g_autofree char *pattern = g_strconcat("(?<![^\\s'\"(])", before, escaped, after, NULL);
    g_autoptr(GRegex) regex = g_regex_new(pattern, 0, 0, NULL);
    g_autofree char *old = *message;
    *message = g_regex_replace_literal(regex, old, -1, 0, replacement, 0, NULL);
}

char *gsc_clean_text(const char *data_path, const char *text) {
    char *clean = g_strdup(text);
    g_autofree char *parent = g_path_get_dirname(data_path), *name = g_path_get_basename(data_path);
    if (*data_path) {
        replace(&clean, "", data_path, "/*(?<=/)(?=[^\\s:,/])", "");
        replace(&clean, "", data_path, "(?![^\\s:,;'\")]| \\S*/)", name);
    }
    replace(&clean, "(?=/\\S|~/|\\S*\\.\\./|", parent, "/).*/", "");
    return clean;
}

char *gsc_clean_failure(const char *message) {
    char *clean = g_strdup(message);
    replace(&clean, "(?!l1/l2)(?=[^\\s'\"(]*/).*/", "", "", "");
    return clean;
}

char *gsc_clean_point_name(const char *name, const json_t *config) {
    const char *id = gsc_json_get_text(config, "report.image");
    g_autofree char *shown = gsc_clean_text("", id);
    g_autoptr(GRegex) image =
        g_regex_new("_image-[^/]*(?=_[0-9a-f]{8}(_data-[0-9a-f]{8})?$)", 0, 0, NULL);
    return g_str_equal(id, shown) ? g_strdup(name)
                                  : g_regex_replace_literal(image, name, -1, 0, "", 0, NULL);
}

/* Cleans every string within a value. */
static void clean_all(const char *data_path, json_t *value) {
    g_autofree char *clean =
        json_is_string(value) ? gsc_clean_text(data_path, json_string_value(value)) : NULL;
    json_string_set(value, clean);
    for (size_t i = 0; i < json_array_size(value); i++)
        clean_all(data_path, json_array_get(value, i));
    for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at))
        clean_all(data_path, json_object_iter_value(at));
}

const char *const gsc_path_keys[] = {"dataset.path", "descriptor.path", "dictionary.path", NULL};

void gsc_clean_result(json_t *config, json_t *result, const char *const *paths) {
    g_autofree char *path = g_strdup(gsc_json_get_text(config, "dataset.path"));
    for (const char *const *key = gsc_path_keys; *key; key++) {
        g_autofree char *name = gsc_path_name(gsc_json_get_text(config, *key), paths);
        if (*gsc_json_get_text(config, *key))
            json_object_set_new(config, *key, json_string(name));
    }
    clean_all(path, json_object_get(config, "report.image"));
    clean_all("", json_object_get(config, "dataset.images"));
    static const char *const fields[] = {"word_use", "layout", "warnings", "skipped"};
    for (size_t i = 0; i < G_N_ELEMENTS(fields); i++)
        clean_all(path, json_object_get(result, fields[i]));
}

char *gsc_folder_title(const char *path) {
    g_autofree char *whole = g_canonicalize_filename(path, NULL);
    return gsc_path_name(whole, NULL);
}
