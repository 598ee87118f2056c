#include "dataset/locate.h"

#include "dataset/words.h"

/* A name that fits more files than this is ambiguous, whatever else is known. */
enum { CANDIDATE_LIMIT = 32 };

static char *path_of(const gsc_sheet *sheet, const char *name) {
    g_autofree char *plain = NULL;
    if (g_str_has_prefix(name, "file:."))
        plain = g_uri_unescape_string(name + strlen("file:"), NULL);
    else if (g_str_has_prefix(name, "file://"))
        plain = g_filename_from_uri(name, NULL, NULL);
    name = plain ? plain : name;
    char *path = g_build_filename(g_path_is_absolute(name) ? "" : sheet->start, name, NULL);
    if (strchr(name, '\\') && !g_file_test(path, G_FILE_TEST_EXISTS))
        g_strdelimit(path + strlen(path) - MIN(strlen(path), strlen(name)), "\\", '/');
    return path;
}

/* A name in the form of an id, without its first `skipped` folders. */
static char *ending_of(const char *name, size_t skipped) {
    g_autofree char *whole = g_strdelimit(gsc_id_of(name), "\\", '/');
    const char *ending = whole;
    for (; skipped && strchr(ending, '/'); skipped--)
        ending = strchr(ending, '/') + 1;
    return g_strdup(ending);
}

static const GPtrArray *match(const gsc_inventory *inventory, const char *name, size_t skipped) {
    g_autofree char *ending = ending_of(name, skipped);
    return gsc_inventory_match(inventory, ending);
}

gsc_evidence gsc_weigh(const gsc_inventory *inventory, const gsc_sheet *sheet, const char *cell) {
    const bool has_extension = gsc_file_is_item(cell);
    if (has_extension || strpbrk(cell, "/\\")) {
        g_autofree char *path = path_of(sheet, cell);
        g_autoptr(GPtrArray) files = gsc_inventory_files_at(inventory, path);
        if (files->len && gsc_file_is_item(files->pdata[0]))
            return GSC_AN_IMAGE;
    }
    if (*cell && match(inventory, cell, 0))
        return GSC_AN_IMAGE;
    return has_extension || (*cell && match(inventory, cell, SIZE_MAX)) ? GSC_LIKE_AN_IMAGE
                                                                        : GSC_NO_IMAGE;
}

typedef struct {
    const gsc_inventory *inventory;
    const gsc_sheet *sheet;
    GPtrArray **files; /* for each row, the paths that its name may mean */
    bool repeats;      /* some name is on several rows */
} search;

static const char *name_at(const search *s, size_t row) {
    return gsc_cell(gsc_sheet_row(s->sheet, row), s->sheet->path_column);
}

/* One file has one id, however its path is spelt and wherever the data set is moved. */
static char *id_of(const search *s, const char *path, const char *folder, bool is_absolute) {
    g_autofree char *whole = g_canonicalize_filename(path, s->inventory->here);
    g_autofree char *base = g_canonicalize_filename(folder, s->inventory->here);
    g_autoptr(GString) name = g_string_new(NULL);
    while (*base && !(g_str_has_prefix(whole, base) && whole[strlen(base)] == '/')) {
        if (is_absolute)
            return gsc_id_of(whole);
        *strrchr(base, '/') = '\0';
        g_string_append(name, "../");
    }
    return gsc_id_of(g_string_append(name, whole + strlen(base) + 1)->str);
}

/* Names that were written on another machine begin with folders that are not here. Returns the
 * number of these with which most names are found, and sets `found` to how many are. */
static size_t foreign_folders(const search *s, size_t *found) {
    size_t findable = 0;
    for (size_t i = 0; i < s->sheet->rows->len; i++)
        findable += match(s->inventory, name_at(s, i), SIZE_MAX) != NULL;
    for (size_t skipped = 0; findable; skipped++) {
        *found = 0;
        for (size_t i = 0; i < s->sheet->rows->len; i++)
            *found += match(s->inventory, name_at(s, i), skipped) != NULL;
        if (2 * *found > findable)
            return skipped;
    }
    return 0;
}

typedef bool filter(const search *s, size_t row, const char *path);

static bool has_its_extension(const search *s, size_t row, const char *path) {
    const char *name = name_at(s, row);
    return !gsc_file_is_item(name) ||
           g_ascii_strcasecmp(strrchr(name, '.'), strrchr(path, '.')) == 0;
}

/* A file that names no split, and each image once, is taken to label train. */
static bool is_in_its_split(const search *s, size_t row, const char *path) {
    const gsc_split own = gsc_sheet_row(s->sheet, row)->split;
    const gsc_split folder = gsc_path_split(path + gsc_inventory_images(s->inventory)->start);
    return folder == own || (own == GSC_NO_SPLIT && (s->repeats || folder == GSC_SPLIT_TRAIN));
}

static bool is_below_the_file(const search *s, size_t row G_GNUC_UNUSED, const char *path) {
    const char *slash = strrchr(s->sheet->path, '/');
    return !slash || strncmp(path, s->sheet->path, (size_t)(slash - s->sheet->path) + 1) == 0;
}

/* A filter that decides between the files of one name holds for all names of that split. So a
 * missing train/7.jpg is never replaced by test/7.jpg. */
static void narrow(const search *s, filter *passes) {
    bool decides[GSC_SPLIT_KINDS] = {false};
    for (size_t i = 0; i < s->sheet->rows->len; i++) {
        size_t kept = 0;
        for (size_t k = 0; s->files[i]->len > 1 && k < s->files[i]->len; k++)
            kept += passes(s, i, s->files[i]->pdata[k]);
        decides[gsc_sheet_row(s->sheet, i)->split] |= kept && kept < s->files[i]->len;
    }
    for (size_t i = 0; i < s->sheet->rows->len; i++)
        if (decides[gsc_sheet_row(s->sheet, i)->split] && s->files[i]->len <= CANDIDATE_LIMIT)
            for (guint k = s->files[i]->len; k-- > 0;)
                if (!passes(s, i, s->files[i]->pdata[k]))
                    g_ptr_array_remove_index(s->files[i], k);
}

static void look_everywhere(search *s, int label_column, size_t skipped) {
    GHashTable *paths = gsc_inventory_images(s->inventory)->paths;
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < s->sheet->rows->len; i++) {
        s->repeats |= !g_hash_table_add(seen, (char *)name_at(s, i));
        g_autofree char *ending = ending_of(name_at(s, i), skipped);
        g_autofree char *in_class =
            g_strconcat(gsc_cell(gsc_sheet_row(s->sheet, i), label_column), "/", ending, NULL);
        const GPtrArray *ids = gsc_inventory_match(s->inventory, in_class);
        ids = ids ? ids : gsc_inventory_match(s->inventory, ending);
        g_ptr_array_set_size(s->files[i], 0);
        for (size_t k = 0; ids && k < ids->len && k <= CANDIDATE_LIMIT; k++)
            g_ptr_array_extend(s->files[i], g_hash_table_lookup(paths, ids->pdata[k]), NULL, NULL);
    }
    narrow(s, has_its_extension);
    narrow(s, is_in_its_split);
    narrow(s, is_below_the_file);
}

/* The row's path is still the one that its name spells. */
static void conclude(const search *s, size_t index, bool searched) {
    const gsc_inventory *inventory = s->inventory;
    gsc_row *row = gsc_sheet_row(s->sheet, index);
    g_autoptr(GPtrArray) files = s->files[index];
    g_autofree char *spelt = g_steal_pointer(&row->path);
    const char *name = name_at(s, index),
               *noun = inventory->options->npy ? ".npy file for" : "image";
    const char *given = gsc_cell(row, gsc_column_find(s->sheet->headings, GSC_COLUMN_ID));
    const char *base =
        gsc_is_set(inventory->options->images) ? inventory->image_folder : inventory->folder;
    if (searched && files->len)
        row->id = id_of(s, files->pdata[0], inventory->image_folder, false);
    else
        row->id = *given ? gsc_id_of(given) : id_of(s, spelt, base, g_path_is_absolute(name));
    row->ambiguous = files->len > 1;
    if (!*name)
        row->fault = g_strdup("the row has no path");
    else if (files->len == 1)
        row->path = g_strdup(files->pdata[0]);
    else if (row->ambiguous)
        row->fault =
            g_strdup_printf("more than one image has the name '%s': %s and %s%s", name,
                            (char *)files->pdata[0], (char *)files->pdata[1],
                            searched ? "; set dataset.images to the folder that is meant" : "");
    else if (searched)
        row->fault = g_strdup_printf("there is no %s '%s' with the others below %s", noun, name,
                                     inventory->image_folder);
    else
        row->fault = g_strdup_printf(
            "there is no %s %s; paths start from dataset.images, or else from this file's folder",
            noun, spelt);
}

void gsc_locate(const gsc_inventory *inventory, gsc_sheet *sheet, int label_column) {
    const size_t count = sheet->rows->len;
    g_autofree GPtrArray **files = g_new(GPtrArray *, count);
    search s = {inventory, sheet, files, false};
    size_t in_place = 0, elsewhere = 0;
    for (size_t i = 0; i < count; i++) {
        const char *path = gsc_sheet_row(sheet, i)->path = path_of(sheet, name_at(&s, i));
        files[i] = gsc_inventory_files_at(inventory, path);
        in_place += files[i]->len > 0;
    }
    const size_t skipped =
        2 * in_place < count && !sheet->is_exact ? foreign_folders(&s, &elsewhere) : 0;
    if (elsewhere > in_place)
        look_everywhere(&s, label_column, skipped);
    for (size_t i = 0; i < count; i++)
        conclude(&s, i, elsewhere > in_place);
}
