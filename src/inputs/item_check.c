/* A look at the files of a data set's items: their images, and any arrays in descriptor.path. */
#include <sys/stat.h>

#include "inputs/file_check.h"

/* gsc.save_descriptors lists there, by id, the hash of the image that each array was made from. */
#define RECORD ".images.json"
enum { RECORD_FORMAT = 1 };

/* File systems round times, and a script may save an image just after its array. */
enum { SLACK_SECONDS = 2 };

char *gsc_path_expand(const char *path) {
    return g_str_has_prefix(path, "~/") ? g_build_filename(g_get_home_dir(), path + 2, NULL)
                                        : g_strdup(path);
}

/* An id is composed, and macOS decomposes the names of files. */
static char *array_path(const char *folder, const char *id) {
    g_autofree char *decomposed = g_utf8_normalize(id, -1, G_NORMALIZE_NFD);
    g_autofree char *other = g_strdup_printf("%s/%s.npy", folder, decomposed ? decomposed : id);
    return g_file_test(other, G_FILE_TEST_EXISTS) ? g_steal_pointer(&other)
                                                  : g_strdup_printf("%s/%s.npy", folder, id);
}

static bool is_newer(const char *image, const char *array) {
    struct stat a, b;
    return stat(image, &a) == 0 && stat(array, &b) == 0 && a.st_mtime > b.st_mtime + SLACK_SECONDS;
}

/* Where there is no record, the files' times tell. */
static void find_stale(const json_t *record, const gsc_item *items, gsc_file_check *check) {
    for (size_t i = 0; i < check->count; i++) {
        const char *made_from = gsc_json_get_text(record, items[i].id), *array = check->paths[i];
        GError **fault = &check->files[i].fault;
        if (*fault || !items[i].path)
            continue;
        if (*made_from && !g_str_equal(made_from, check->own_hashes[i].hex))
            gsc_refuse(fault, GSC_FAILURE_DATA,
                       "%s is stale: %s has changed; call gsc.save_descriptors again", array,
                       items[i].path);
        else if (!*made_from && is_newer(items[i].path, array))
            gsc_refuse(fault, GSC_FAILURE_DATA,
                       "%s is stale: %s is newer; make the array again, or touch it if the image "
                       "was only copied",
                       array, items[i].path);
    }
}

static gsc_file_check check_paths(const gsc_context *context, const gsc_config *config,
                                  const char *folder, const gsc_item *items, size_t count,
                                  bool decode) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (size_t i = 0; i < count; i++)
        g_ptr_array_add(paths, folder ? array_path(folder, items[i].id) : g_strdup(items[i].path));
    const gsc_image_list list = {(const char *const *)paths->pdata, .count = count};
    gsc_file_check check = gsc_check_files(context, config, list, decode);
    check.owned = paths;
    return check;
}

gsc_file_check gsc_check_items(const gsc_context *context, const gsc_config *config,
                               const gsc_item *items, size_t count, bool decode) {
    if (!gsc_config_array_folder(config))
        return check_paths(context, config, NULL, items, count, decode);
    g_autofree char *folder = gsc_path_expand(gsc_config_array_folder(config));
    g_autofree char *path = g_build_filename(folder, RECORD, NULL);
    gsc_file_check check = {0};
    g_autoptr(json_t) record = NULL;
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        gsc_refuse(&check.progress.failure, GSC_FAILURE_DATA,
                   "there is no folder of arrays at %s; make it with gsc.save_descriptors, or set "
                   "descriptor.path",
                   folder);
    else if (g_file_test(path, G_FILE_TEST_EXISTS))
        record = gsc_json_read(path, RECORD_FORMAT, &check.progress.failure);
    if (check.progress.failure)
        return check;

    const gsc_config of_images = gsc_config_defaults();
    g_auto(gsc_file_check) images = check_paths(context, &of_images, NULL, items, count, decode);
    if (!gsc_progress_end(&images.progress, &check.progress.failure))
        return check;
    check = check_paths(context, config, folder, items, count, decode);
    check.own_hashes = g_steal_pointer(&images.hashes);
    for (size_t i = 0; i < count; i++)
        if (!check.files[i].fault)
            check.files[i].fault = g_steal_pointer(&images.files[i].fault);
    find_stale(json_object_get(record, "images"), items, &check);
    return check;
}
