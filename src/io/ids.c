#include "io/ids.h"

#include <string.h>

#include "io/file.h"

/* Formats that cannot be read are here too, so that the error can say what such a file is. */
static const char *const image_extensions[] = {".jpg",  ".jpeg", ".jpe",  ".jfif", ".png",
                                               ".bmp",  ".webp", ".heic", ".heif", ".avif",
                                               ".tiff", ".tif",  ".gif",  NULL};
static const char *const annotation_extensions[] = {".xml", NULL};

static const struct {
    const char *noun;
    const char *const *extensions;
} kinds[] = {
    [GSC_ID_IMAGES] = {"image", image_extensions},
    [GSC_ID_ANNOTATIONS] = {"XML file", annotation_extensions},
};

struct gsc_id_files {
    char *folder;
    gsc_id_kind kind;
    GHashTable *paths; /* id -> GPtrArray */
};

static bool cut_extension(char *name, const char *const *extensions) {
    char *dot = strrchr(name, '.');
    for (size_t i = 0; dot && dot != name && extensions[i]; i++)
        if (g_ascii_strcasecmp(dot, extensions[i]) == 0) {
            *dot = '\0';
            return true;
        }
    return false;
}

char *gsc_id_of(const char *name) {
    const bool has_accents = !g_str_is_ascii(name) && g_utf8_validate(name, -1, NULL);
    char *id = has_accents ? g_utf8_normalize(name, -1, G_NORMALIZE_NFC) : g_strdup(name);
    /* Converters leave names such as photo.jpg.png. */
    while (cut_extension(id, image_extensions))
        continue;
    return id;
}

static void add_file(gsc_id_files *files, const char *stem, const char *path) {
    g_autofree char *id = gsc_id_of(stem);
    GPtrArray *paths = g_hash_table_lookup(files->paths, id);
    if (!paths) {
        paths = g_ptr_array_new_with_free_func(g_free);
        g_hash_table_insert(files->paths, g_steal_pointer(&id), paths);
    }
    g_ptr_array_add(paths, g_strdup(path));
}

/* The ids of the files in `folder` begin with `prefix`. */
static bool add_folder(gsc_id_files *files, const char *folder, const char *prefix,
                       GError **error) {
    g_auto(GStrv) names = gsc_file_list(folder, error);
    for (size_t i = 0; names && names[i]; i++) {
        g_autofree char *path = g_build_filename(folder, names[i], NULL);
        g_autofree char *stem = g_build_filename(prefix, names[i], NULL);
        if (cut_extension(stem, kinds[files->kind].extensions))
            add_file(files, stem, path);
        else if (g_file_test(path, G_FILE_TEST_IS_DIR) &&
                 !g_file_test(path, G_FILE_TEST_IS_SYMLINK))
            add_folder(files, path, stem, NULL);
    }
    return names != NULL;
}

gsc_id_files *gsc_id_files_new(const char *folder, gsc_id_kind kind, gsc_problems *problems) {
    g_autoptr(gsc_id_files) files = g_new(gsc_id_files, 1);
    *files = (gsc_id_files){
        g_strdup(folder), kind,
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref)};
    GError *error = NULL;
    if (add_folder(files, folder, "", &error))
        return g_steal_pointer(&files);
    gsc_problems_take(problems, &error);
    return NULL;
}

const char *gsc_id_files_find(const gsc_id_files *files, const char *id, gsc_problems *problems) {
    const GPtrArray *paths = g_hash_table_lookup(files->paths, id);
    const char *noun = kinds[files->kind].noun;
    if (paths && paths->len == 1)
        return paths->pdata[0];
    if (paths)
        gsc_problems_add(problems, files->folder, 0, "more than one %s has the id '%s': %s and %s",
                         noun, id, (const char *)paths->pdata[0], (const char *)paths->pdata[1]);
    else
        gsc_problems_add(problems, files->folder, 0, "no %s has the id '%s'", noun, id);
    return NULL;
}

void gsc_id_files_free(gsc_id_files *files) {
    g_hash_table_unref(files->paths);
    g_free(files->folder);
    g_free(files);
}
