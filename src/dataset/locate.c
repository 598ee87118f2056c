#include "dataset/sheet.h"

/* A name that fits more files than this is ambiguous, whatever else is known. */
enum { CANDIDATE_LIMIT = 32 };

static char *path_of(const gsc_sheet *sheet, const char *name) {
    const bool is_url = g_str_has_prefix(name, "file:.") || g_str_has_prefix(name, "file:///");
    g_autofree char *plain = is_url ? g_uri_unescape_string(name + strlen("file:"), NULL) : NULL;
    name = plain ? plain : name;
    char *path = g_build_filename(g_path_is_absolute(name) ? "" : sheet->start, name, NULL);
    if (strchr(name, '\\') && !g_file_test(path, G_FILE_TEST_EXISTS))
        g_strdelimit(path + strlen(path) - MIN(strlen(path), strlen(name)), "\\", '/');
    return gsc_keep(sheet->owner, path);
}

gsc_evidence gsc_weigh(const gsc_sheet *sheet, const char *cell) {
    const bool has_extension = gsc_file_is_item(cell);
    const char *path = has_extension || strpbrk(cell, "/\\") ? path_of(sheet, cell) : NULL;
    const GPtrArray *files = path ? gsc_inventory_files_at(sheet->inventory, path) : NULL;
    if ((files && gsc_file_is_item(files->pdata[0])) ||
        gsc_inventory_match(sheet->inventory, cell, 0))
        return GSC_AN_IMAGE;
    const bool is_alike = has_extension || gsc_inventory_match(sheet->inventory, cell, SIZE_MAX);
    return is_alike ? GSC_LIKE_AN_IMAGE : GSC_NO_IMAGE;
}

/* One file has one id, however its path is spelt and wherever the data set is moved. */
static char *id_of(const gsc_sheet *sheet, const char *path, const char *folder, bool is_absolute) {
    g_autofree char *whole = g_canonicalize_filename(path, sheet->inventory->here);
    g_autofree char *base = g_canonicalize_filename(folder, sheet->inventory->here);
    g_autofree char *way = gsc_way_between(base, whole);
    is_absolute &= g_str_has_prefix(way, "../");
    return gsc_keep(sheet->owner, gsc_id_of(is_absolute ? whole : way));
}

static size_t count_found(const gsc_sheet *sheet, size_t skipped) {
    size_t found = 0;
    GSC_EACH(gsc_row, row, sheet->rows)
        found += gsc_inventory_match(sheet->inventory, row->name, skipped) != NULL;
    return found;
}

/* Whether a file has the row's extension, and lies in its split. A sheet that names no split, and
 * each image `once`, is taken to label train. */
static bool suits(const gsc_sheet *sheet, const gsc_row *row, const char *path, bool once) {
    const gsc_split folder = gsc_path_split(path + gsc_inventory_images(sheet->inventory)->start);
    return (folder == row->split || folder == sheet->split || folder == GSC_NO_SPLIT ||
            (row->split == GSC_NO_SPLIT && (!once || folder == GSC_SPLIT_TRAIN))) &&
           (!gsc_file_is_item(row->name) || sheet->inventory->options->npy ||
            g_ascii_strcasecmp(strrchr(row->name, '.'), strrchr(path, '.')) == 0);
}

/* Returns false, and changes nothing, unless it finds more images than are `in_place`. */
static bool look_everywhere(gsc_sheet *sheet, size_t in_place) {
    /* Names that were written on another machine begin with folders that are not here. */
    const size_t findable = count_found(sheet, SIZE_MAX);
    size_t skipped = 0;
    while (findable && 2 * count_found(sheet, skipped) <= findable)
        skipped++;
    if (count_found(sheet, skipped) <= in_place)
        return false;
    GHashTable *names = gsc_map(sheet->owner);
    const gsc_column *classes = sheet->labels->len == 1 ? sheet->labels->pdata[0] : NULL;
    bool once = true, is_crowded = false;
    GSC_EACH(gsc_row, row, sheet->rows) {
        once &= g_hash_table_add(names, (char *)row->name);
        g_autofree char *in_class = g_strconcat(gsc_cell(row, classes), "/", row->name, NULL);
        const GPtrArray *own = gsc_inventory_match(sheet->inventory, in_class, 0);
        row->files = own ? own : gsc_inventory_match(sheet->inventory, row->name, skipped);
        is_crowded |= row->files && row->files->len > 1;
    }
    /* All rows are narrowed if one must be, so a missing train/7.jpg is never test/7.jpg. */
    GSC_EACH(gsc_row, row, sheet->rows) {
        if (!is_crowded || !row->files || row->files->len > CANDIDATE_LIMIT)
            continue;
        GPtrArray *kept = gsc_pile(sheet->owner);
        GSC_EACH(char, path, row->files)
            if (suits(sheet, row, path, once))
                g_ptr_array_add(kept, path);
        row->files = kept->len ? kept : row->files->len > 1 ? row->files : NULL;
    }
    return true;
}

static const char *fault_of(const gsc_sheet *sheet, const gsc_row *row, bool searched) {
    if (!*row->name)
        return "the row has no path";
    if (row->files)
        return gsc_format(sheet->owner, "more than one image has the name '%s': %s and %s%s",
                          row->name, (char *)row->files->pdata[0], (char *)row->files->pdata[1],
                          searched ? "; set dataset.images to the folder that is meant" : "");
    return gsc_format(sheet->owner, "there is no %s '%s' %s %s; dataset.images sets that folder",
                      sheet->inventory->options->npy ? ".npy file for" : "image", row->name,
                      searched ? "with the others below" : "in",
                      searched ? sheet->inventory->image_folder : sheet->start);
}

void gsc_locate(gsc_sheet *sheet) {
    const gsc_inventory *inventory = sheet->inventory;
    const char *base =
        gsc_is_set(inventory->options->images) ? inventory->image_folder : inventory->folder;
    size_t in_place = 0;
    GSC_EACH(gsc_row, row, sheet->rows) {
        row->files = gsc_inventory_files_at(inventory, row->path = path_of(sheet, row->name));
        in_place += row->files != NULL;
    }
    const bool searched =
        2 * in_place < sheet->rows->len && !sheet->is_exact && look_everywhere(sheet, in_place);
    GSC_EACH(gsc_row, row, sheet->rows) {
        const char *given = gsc_cell(row, sheet->ids);
        if (searched && row->files)
            row->id = id_of(sheet, row->files->pdata[0], inventory->image_folder, false);
        else
            row->id = *given ? gsc_keep(sheet->owner, gsc_id_of(given))
                             : id_of(sheet, row->path, base, *row->name == '/');
        row->path = *row->name && row->files && row->files->len == 1 ? row->files->pdata[0] : NULL;
        row->fault = row->path ? NULL : fault_of(sheet, row, searched);
        sheet->found += *row->name && row->files;
    }
}
