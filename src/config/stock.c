#include "config/stock.h"

#include <errno.h>
#include <sys/stat.h>

#include "system/file.h"

#define EXTENSION ".yaml"

static void add_names(GStrvBuilder *names, const char *folder, const char *prefix) {
    g_autofree char *path = gsc_installed_file(folder);
    g_auto(GStrv) files = path ? gsc_file_list(path, NULL) : NULL;
    for (char **file = files; file && *file; file++) {
        g_autofree char *stem = gsc_file_stem(*file), *name = g_strconcat(prefix, stem, NULL);
        if (g_str_has_suffix(*file, EXTENSION))
            g_strv_builder_add(names, name);
    }
}

GStrv gsc_stock_names(gsc_stock stock) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    add_names(names, "configs", "");
    if (stock == GSC_STOCK_AND_EXPERIMENTS)
        add_names(names, "experiments", "experiments/");
    return g_strv_builder_end(names);
}

/* A file of the user's that only lacks its extension is as likely to be meant as the stock one,
 * unless that file is the one that gives the name. */
static char *stock_file(const char *name, const char *path, const char *naming_file,
                        GError **error) {
    g_autofree char *entry =
        g_strconcat(strchr(name, '/') ? "" : "configs/", name, EXTENSION, NULL);
    g_autofree char *file = gsc_installed_file(entry), *own = g_strconcat(path, EXTENSION, NULL);
    if (!file)
        gsc_refuse(error, GSC_FAILURE_USAGE, "the installed %s cannot be reached", entry);
    else if (g_file_test(own, G_FILE_TEST_EXISTS) && !gsc_file_same(own, file) &&
             !(naming_file && gsc_file_same(own, naming_file)))
        gsc_refuse(error, GSC_FAILURE_USAGE,
                   "'%s' could mean %s or the stock file %s; give the path of one", name, own,
                   file);
    else
        return g_steal_pointer(&file);
    return NULL;
}

/* `path` is where `text` leads if it is a path. Whatever is there but cannot be read is left for
 * the reader to explain. */
static char *find(const char *text, const char *path, const char *naming_file, gsc_stock stock,
                  GError **error) {
    struct stat status;
    const bool absent = lstat(path, &status) != 0 && errno == ENOENT;
    g_auto(GStrv) names = gsc_stock_names(stock);
    if (g_strv_contains((const char *const *)names, text) &&
        (absent || g_file_test(path, G_FILE_TEST_IS_DIR)))
        return stock_file(text, path, naming_file, error);
    if (!absent)
        return g_strdup(path);
    g_autofree char *list = g_strjoinv(", ", names);
    gsc_refuse(error, GSC_FAILURE_USAGE, "%s does not exist%s; %s%s", path,
               naming_file ? " (a path starts from this file's folder)" : "",
               *list ? "the stock names are " : "no stock configs were installed with this program",
               list);
    return NULL;
}

char *gsc_stock_find(const char *text, gsc_stock stock, GError **error) {
    return find(text, text, NULL, stock, error);
}

char *gsc_stock_find_named(const gsc_yaml *node, GError **error) {
    if (node->type != GSC_YAML_TEXT) {
        gsc_yaml_refuse(node, error, "%s must name one file", node->name);
        return NULL;
    }
    g_autofree char *folder = g_path_get_dirname(node->path);
    g_autofree char *path = g_path_is_absolute(node->text)
                                ? g_strdup(node->text)
                                : g_build_filename(folder, node->text, NULL);
    char *file = find(node->text, path, node->path, GSC_STOCK_CONFIGS, error);
    if (!file)
        gsc_yaml_locate(node, error);
    return file;
}
