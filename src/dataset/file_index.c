#include "dataset/file_index.h"

#include <sys/stat.h>

#include "system/file.h"

/* Formats that cannot be read are here too, so that the error can say what such a file is. */
static const char *const extensions[][21] = {
    [GSC_FILE_IMAGE] = {".jpg",  ".jpeg", ".jpe",  ".jfif", ".png", ".bmp", ".webp",
                        ".heic", ".heif", ".avif", ".tiff", ".tif", ".gif", ".pgm",
                        ".ppm",  ".jp2",  ".jxl",  ".dib",  ".pnm", ".pbm"},
    [GSC_FILE_ARRAY] = {".npy"},
    [GSC_FILE_XML] = {".xml"},
    [GSC_FILE_TABLE] = {".csv", ".tsv"},
    [GSC_FILE_JSON] = {".json", ".jsonl", ".ndjson"},
    [GSC_FILE_LIST] = {".txt", ".lst", ".list"},
};

gsc_file_kind gsc_kind_of(const char *name) {
    const char *dot = strrchr(name, '.');
    for (gsc_file_kind kind = 0; dot && dot != name && kind < GSC_FILE_OTHER; kind++)
        for (const char *const *extension = extensions[kind]; *extension; extension++)
            if (g_ascii_strcasecmp(dot, *extension) == 0)
                return kind;
    return GSC_FILE_OTHER;
}

char *gsc_id_of(const char *name) {
    const bool has_accents = !g_str_is_ascii(name) && g_utf8_validate(name, -1, NULL);
    char *id = has_accents ? g_utf8_normalize(name, -1, G_NORMALIZE_NFC) : g_strdup(name);
    /* Converters leave names such as photo.jpg.png. */
    while (gsc_file_is_item(g_strstrip(id)))
        *strrchr(id, '.') = '\0';
    return id;
}

/* The data set's own folder may have been a run's -o too. */
static bool is_output(const char *parent, const char *name, const char *path, bool is_folder) {
    static const char *const parts =
        "^(figures|replaced|(split|ap|classes|confusion)\\.csv|(result|details|sweep)\\.json|"
        "(comp1_cls_.*|(train|val|test)_ids)\\.txt)$";
    if (is_folder && gsc_folder_holds(path, ".gsc"))
        return true;
    return (is_folder || gsc_file_is_sheet(name)) && gsc_folder_holds(parent, ".gsc") &&
           (gsc_file_exists(path, "model.json") ||
            g_regex_match_simple(parts, name, G_REGEX_RAW, 0));
}

typedef struct {
    bool is_open, has_data;
    unsigned count;
} visit;

/* Returns whether there is data in or below the folder. A link may give a folder a second name, as
 * when val leads to test, so one with data is entered by each. Any other is entered once. */
static bool walk(gsc_file_index *index, const char *folder, GHashTable *visits) {
    enum { NAME_LIMIT = 64 };
    struct stat status = {0};
    stat(folder, &status);
    g_autofree char *key =
        g_strdup_printf("%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    visit only = {0}, *v = visits ? g_hash_table_lookup(visits, key) : &only;
    if (!v)
        g_hash_table_insert(visits, g_steal_pointer(&key), v = g_new0(visit, 1));
    if (v->is_open || (v->count++ && !v->has_data))
        return false;
    if (v->count == NAME_LIMIT + 1)
        gsc_problems_add(&index->faults, folder, 0, "links give this folder more than %d names",
                         NAME_LIMIT);
    if (v->count > NAME_LIMIT)
        return true;
    GError *error = NULL;
    g_auto(GStrv) names = gsc_file_list(folder, &error);
    if (!names)
        gsc_problems_take(&index->faults, &error);
    v->is_open = true;
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        const bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
        if ((is_folder && !visits) || is_output(folder, *name, path, is_folder))
            continue;
        v->has_data |= is_folder ? walk(index, path, visits) : gsc_kind_of(path) <= GSC_FILE_XML;
        if (!is_folder)
            g_ptr_array_add(index->files, g_steal_pointer(&path));
    }
    v->is_open = false;
    return v->has_data;
}

static GPtrArray *list_in(GHashTable *lists, char *key) {
    GPtrArray *list = g_hash_table_lookup(lists, key);
    if (!list)
        g_hash_table_insert(lists, key, list = g_ptr_array_new());
    return list;
}

static char *without_kinds(const char *name) {
    static const char *const kinds[] = {"images", "jpegimages", "descriptors", "annotations",
                                        "labels", "xml",        "xmls",        NULL};
    g_auto(GStrv) parts = g_strsplit(name, "/", 0);
    for (char **part = parts; part[1]; part++) {
        g_autofree char *lower = g_ascii_strdown(*part, -1);
        if (g_strv_contains(kinds, lower))
            **part = '\0';
    }
    return g_build_filenamev(parts);
}

static int by_bytes(const void *a, const void *b) {
    return strcmp(*(char *const *)a, *(char *const *)b);
}

static gsc_file_index *give_ids(gsc_file_index *index, bool merged) {
    index->ids = g_ptr_array_new_with_free_func(g_free);
    index->paths =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    index->endings =
        g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < index->files->len; i++) {
        char *path = index->files->pdata[i];
        if (gsc_kind_of(path) != index->kind)
            continue;
        g_autofree char *name =
            merged ? without_kinds(path + index->start) : g_strdup(path + index->start);
        *strrchr(name, '.') = '\0';
        g_autofree char *id = gsc_id_of(name);
        GPtrArray *paths = list_in(index->paths, id);
        if (!paths->len)
            g_ptr_array_add(index->ids, g_steal_pointer(&id));
        g_ptr_array_add(paths, path);
    }
    g_ptr_array_sort(index->ids, by_bytes);
    for (size_t i = 0; i < index->ids->len; i++)
        for (char *at = index->ids->pdata[i]; at; at = strchr(at, '/') ? strchr(at, '/') + 1 : NULL)
            g_ptr_array_add(list_in(index->endings, at), index->ids->pdata[i]);
    return index;
}

gsc_file_index *gsc_file_index_new(const char *folder, gsc_file_kind kind, bool deep) {
    g_autoptr(GHashTable) visits = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    g_autofree char *sample = g_build_filename(folder, "x", NULL);
    gsc_file_index index = {g_strdup(folder), strlen(sample) - 1, kind,
                            .files = g_ptr_array_new_with_free_func(g_free)};
    walk(&index, folder, deep ? visits : NULL);
    return give_ids(g_memdup2(&index, sizeof index), false);
}

gsc_file_index *gsc_file_index_of(const gsc_file_index *all, gsc_file_kind kind, size_t skipped,
                                  bool merged) {
    const gsc_file_index index = {g_strdup(all->folder), all->start + skipped, kind,
                                  .files = g_ptr_array_ref(all->files)};
    return give_ids(g_memdup2(&index, sizeof index), merged);
}

const char *gsc_file_index_first(const gsc_file_index *index, const char *id) {
    const GPtrArray *paths = g_hash_table_lookup(index->paths, id);
    return paths ? paths->pdata[0] : NULL;
}

const char *gsc_file_index_find(const gsc_file_index *index, const char *id,
                                gsc_problems *problems) {
    const GPtrArray *paths = g_hash_table_lookup(index->paths, id);
    const char *noun = (const char *[]){"image", ".npy file", "XML file"}[index->kind];
    if (paths && paths->len == 1)
        return paths->pdata[0];
    if (paths)
        gsc_problems_add(problems, index->folder, 0, "more than one %s has the id '%s': %s and %s",
                         noun, id, (const char *)paths->pdata[0], (const char *)paths->pdata[1]);
    else
        gsc_problems_add(problems, index->folder, 0, "no %s has the id '%s'", noun, id);
    return NULL;
}

void gsc_file_index_free(gsc_file_index *index) {
    g_hash_table_unref(index->paths);
    g_hash_table_unref(index->endings);
    g_ptr_array_unref(index->ids);
    g_ptr_array_unref(index->files);
    gsc_problems_clear(&index->faults);
    g_free(index->folder);
    g_free(index);
}
