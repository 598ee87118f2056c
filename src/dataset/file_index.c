#include "dataset/file_index.h"

#include <sys/stat.h>

#include "system/file.h"

#define KINDS "(?i)(?<![^/])(images|jpegimages|descriptors|annotations|labels|xmls?)/"
#define OUTPUT                                                                                     \
    "^(figures|replaced|(split|ap|classes|confusion)\\.csv|(result|details|sweep)\\.json|"         \
    "(comp1_cls_.*|(train|val|test)_ids)\\.txt)$"

gsc_file_kind gsc_kind_of(const char *name) {
    if (gsc_file_is_item(name))
        return g_ascii_strcasecmp(strrchr(name, '.'), ".npy") ? GSC_FILE_IMAGE : GSC_FILE_ARRAY;
    const gsc_file_kind other = gsc_matches(name, GSC_CSV) ? GSC_FILE_TABLE : GSC_FILE_OTHER;
    return gsc_matches(name, GSC_XML) ? GSC_FILE_XML : other;
}

char *gsc_id_of(const char *name) {
    const bool has_accents = !g_str_is_ascii(name) && g_utf8_validate(name, -1, NULL);
    char *id = has_accents ? g_utf8_normalize(name, -1, G_NORMALIZE_NFC) : g_strdup(name);
    /* Converters leave names such as photo.jpg.png. */
    while (strchr(g_strstrip(id), '.') && gsc_file_is_item(id))
        *strrchr(id, '.') = '\0';
    return id;
}

char *gsc_way_between(const char *from, const char *to) {
    g_autofree char *base = g_build_filename(from, "/", NULL);
    GString *way = g_string_new(NULL);
    for (; !g_str_has_prefix(to, base); g_string_append(way, "../")) {
        *strrchr(base, '/') = '\0';
        strrchr(base, '/')[1] = '\0';
    }
    return g_string_free(g_string_append(way, to + strlen(base)), false);
}

/* The data set's own folder may have been a run's -o too. */
static bool is_output(const char *parent, const char *name, const char *path, bool is_folder) {
    const bool may_be =
        gsc_matches(name, OUTPUT) || (is_folder && gsc_file_exists(path, "model.json"));
    return (is_folder && gsc_folder_holds(path, ".gsc")) ||
           (may_be && gsc_folder_holds(parent, ".gsc"));
}

typedef struct {
    bool is_open;
    unsigned count;
} visit;

/* A link may give a folder a second name, as when val leads to test, so it is entered by each. */
static void walk(gsc_file_index *index, const char *folder, GHashTable *visits) {
    enum { NAME_LIMIT = 64 };
    struct stat status = {0};
    stat(folder, &status);
    char *key =
        gsc_format(index->owner, "%ju %ju", (uintmax_t)status.st_dev, (uintmax_t)status.st_ino);
    visit only = {0}, *v = visits ? g_hash_table_lookup(visits, key) : &only;
    if (!v)
        g_hash_table_insert(visits, key, v = GSC_NEW(index->owner, visit, 0));
    if (v->is_open || v->count++ > NAME_LIMIT)
        return;
    GError *error = NULL;
    g_auto(GStrv) names = gsc_file_list(folder, &error);
    if (!names)
        gsc_problems_take(&index->faults, &error);
    v->is_open = true;
    for (char **name = names; name && *name; name++) {
        char *path = gsc_keep(index->owner, g_build_filename(folder, *name, NULL));
        const bool is_folder = g_file_test(path, G_FILE_TEST_IS_DIR);
        if (v->count > NAME_LIMIT && gsc_file_is_item(path))
            gsc_problems_add(&index->faults, path, 0, "links give it more than %d names",
                             NAME_LIMIT);
        else if (is_folder && visits && !is_output(folder, *name, path, true))
            walk(index, path, visits);
        else if (!is_folder && !is_output(folder, *name, path, false))
            g_ptr_array_add(index->files, path);
    }
    v->is_open = false;
}

gsc_file_index *gsc_file_index_of(const gsc_file_index *all, gsc_file_kind kind, bool merged) {
    gsc_owner *owner = all->owner;
    gsc_file_index *index =
        GSC_NEW(owner, gsc_file_index, owner, all->folder, all->start, kind, all->files,
                all->faults, gsc_pile(owner), gsc_map(owner), gsc_map(owner));
    GSC_EACH(char, path, all->files) {
        if (gsc_kind_of(path) != kind)
            continue;
        g_autofree char *name =
            merged ? gsc_replace(path + all->start, KINDS, "") : g_strdup(path + all->start);
        *strrchr(name, '.') = '\0';
        char *id = gsc_keep(owner, gsc_id_of(name));
        if (gsc_file_under(owner, index->paths, id, path) == 1)
            g_ptr_array_add(index->ids, id);
        for (const char *at = id; at; at = strchr(at, '/') ? strchr(at, '/') + 1 : NULL)
            gsc_file_under(owner, index->endings, at, path);
    }
    g_ptr_array_add(index->ids, NULL);
    gsc_sort_names((GStrv)index->ids->pdata);
    g_ptr_array_remove(index->ids, NULL);
    return index;
}

gsc_file_index *gsc_file_index_new(const char *folder, gsc_file_kind kind, bool deep) {
    gsc_owner *owner = gsc_owner_new();
    g_autofree char *sample = g_build_filename(folder, "x", NULL);
    gsc_file_index all = {owner, gsc_format(owner, "%s", folder), strlen(sample) - 1,
                          .files = gsc_pile(owner), .faults.show_all = true};
    walk(&all, folder, deep ? gsc_map(owner) : NULL);
    return gsc_file_index_of(&all, kind, false);
}

void gsc_file_index_free(gsc_file_index *index) {
    gsc_problems_clear(&index->faults);
    g_array_unref(index->owner);
}

const char *gsc_file_index_first(const gsc_file_index *index, const char *id) {
    const GPtrArray *paths = g_hash_table_lookup(index->paths, id);
    return paths ? paths->pdata[0] : NULL;
}

const char *gsc_file_index_find(const gsc_file_index *index, const char *id,
                                gsc_problems *problems) {
    const GPtrArray *paths = g_hash_table_lookup(index->paths, id);
    const char *noun = (const char *[]){"image", ".npy file", "XML file"}[index->kind];
    if (!paths)
        gsc_problems_add(problems, index->folder, 0, "no %s has the id '%s'", noun, id);
    else if (paths->len > 1)
        gsc_problems_add(problems, index->folder, 0, "more than one %s has the id '%s': %s and %s",
                         noun, id, (char *)paths->pdata[0], (char *)paths->pdata[1]);
    return paths && paths->len == 1 ? paths->pdata[0] : NULL;
}
