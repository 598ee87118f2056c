#include "dataset/inventory.h"

#include "dataset/words.h"
#include "system/file.h"

static const gsc_file_index *walk(const gsc_inventory *inventory, const char *folder, bool deep) {
    g_autofree char *key = g_strconcat(deep ? "+" : "-", folder, NULL);
    gsc_file_index *index = g_hash_table_lookup(inventory->walks, key);
    if (!index) {
        index = gsc_file_index_new(folder,
                                   inventory->options->npy ? GSC_FILE_ARRAY : GSC_FILE_IMAGE, deep);
        g_hash_table_insert(inventory->walks, g_steal_pointer(&key), index);
    }
    return index;
}

const gsc_file_index *gsc_inventory_below(const gsc_inventory *inventory, const char *folder) {
    return walk(inventory, folder, true);
}

const gsc_file_index *gsc_inventory_images(const gsc_inventory *inventory) {
    return walk(inventory, inventory->image_folder, true);
}

/* Makes a folder the data set's own. dataset.images starts from the first such folder that has it.
 */
static void enter(gsc_inventory *inventory, const char *folder) {
    const char *images = inventory->options->images;
    g_free(inventory->folder);
    inventory->folder = g_strdup(folder);
    if (gsc_is_set(images) && inventory->image_folder &&
        gsc_folder_holds(inventory->image_folder, "."))
        return;
    g_free(inventory->image_folder);
    if (!gsc_is_set(images))
        inventory->image_folder = g_strdup(folder);
    else if (g_str_has_prefix(images, "~/"))
        inventory->image_folder = g_build_filename(g_get_home_dir(), images + 2, NULL);
    else if (!g_path_is_absolute(images) && gsc_folder_holds(folder, images))
        inventory->image_folder = g_build_filename(folder, images, NULL);
    else
        inventory->image_folder = g_strdup(images);
}

/* Enters the only subfolder if the folder merely wraps it, as archives do. */
static bool unwrap(gsc_inventory *inventory) {
    g_auto(GStrv) names = gsc_file_list(inventory->folder, NULL);
    g_autoptr(GPtrArray) files = g_ptr_array_new_with_free_func(g_free);
    g_autofree char *only = NULL;
    for (char **name = names; name && *name; name++) {
        if (!gsc_folder_holds(inventory->folder, *name) && gsc_kind_of(*name) > GSC_FILE_TABLE)
            g_ptr_array_add(files, g_build_filename(inventory->folder, *name, NULL));
        else if (only || gsc_is_split_name(*name) || g_str_equal(*name, "ImageSets"))
            return false;
        else
            only = g_build_filename(inventory->folder, *name, NULL);
    }
    if (!only || !gsc_folder_holds(only, "."))
        return false;
    g_ptr_array_extend_and_steal(inventory->beside, g_steal_pointer(&files));
    enter(inventory, only);
    return true;
}

static bool differ_in_split_alone(const char *a, const char *b) {
    g_autofree char *first = gsc_name_without_split(a), *second = gsc_name_without_split(b);
    return g_str_equal(first, second);
}

/* Adds a folder's label files, but not those of the splits that have a bit in `passed`. With
 * `alike` they must be named like the named file. Returns a bit for each split that it finds. */
static unsigned add_beside(gsc_inventory *inventory, const char *folder, gsc_split of_folder,
                           bool alike, unsigned passed) {
    g_autofree char *own = g_path_get_basename(inventory->named);
    g_auto(GStrv) names = gsc_file_list(folder, NULL);
    unsigned found = 0;
    for (char **name = names; name && *name; name++) {
        if (!gsc_file_is_sheet(*name))
            continue;
        const gsc_split split = of_folder == GSC_NO_SPLIT ? gsc_name_split(*name) : of_folder;
        if (!(passed & 1U << split) && (!alike || differ_in_split_alone(*name, own)) &&
            (split != GSC_NO_SPLIT || gsc_name_matches(*name, GSC_VAGUE_SPLIT))) {
            g_ptr_array_add(inventory->beside, g_build_filename(folder, *name, NULL));
            found |= 1U << split;
        }
    }
    return found;
}

/* The other splits' files lie beside the named one, or in folders beside its own. It may also lie
 * in a folder for such files, beside that of the images. */
static void look_round(gsc_inventory *inventory) {
    g_autofree char *folder = g_strdup(inventory->folder), *last = g_path_get_basename(folder);
    g_autofree char *whole = g_canonicalize_filename(folder, NULL),
                    *name = g_path_get_basename(whole);
    g_autofree char *parent = g_path_get_dirname(g_str_equal(last, name) ? folder : whole);
    const unsigned all = gsc_is_none(inventory->options->split_column) ? ~0U : 0;
    const gsc_split of_folder = gsc_name_split(name);
    g_auto(GStrv) sisters = of_folder == GSC_NO_SPLIT ? NULL : gsc_file_list(parent, NULL);
    unsigned found = 0;
    for (char **sister = sisters; sister && *sister; sister++) {
        g_autofree char *path = g_build_filename(parent, *sister, NULL);
        if (gsc_name_split(*sister) != GSC_NO_SPLIT && differ_in_split_alone(*sister, name))
            found |=
                add_beside(inventory, path, gsc_name_split(*sister), true, all | 1U << of_folder);
    }
    g_autofree char *file = g_path_get_basename(inventory->named);
    inventory->named_split = found ? of_folder : gsc_name_split(file);
    const unsigned own = all | 1U << inventory->named_split;
    if (found)
        enter(inventory, parent);
    found |= add_beside(inventory, folder, GSC_NO_SPLIT, true, own);
    add_beside(inventory, folder, GSC_NO_SPLIT, false, own | found);
    if (!gsc_is_set(inventory->options->images) &&
        gsc_name_matches(name, "\\b(anns?|anno\\w*|gt|meta\\w*|labels?|lists?|splits?|csv)$") &&
        !gsc_inventory_images(inventory)->ids->len) {
        g_free(inventory->image_folder);
        inventory->image_folder = g_steal_pointer(&parent);
    }
}

gsc_inventory gsc_inventory_new(const char *path, const gsc_dataset_options *options,
                                bool show_all) {
    gsc_inventory inventory = {options,
                               show_all,
                               g_file_test(path, G_FILE_TEST_IS_DIR) ? NULL : g_strdup(path),
                               .here = g_get_current_dir(),
                               .beside = g_ptr_array_new_with_free_func(g_free),
                               .walks = g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                                              (GDestroyNotify)gsc_file_index_free)};
    g_autofree char *inner = g_build_filename(path, inventory.named ? NULL : "x", NULL);
    g_autofree char *folder = g_path_get_dirname(inner); /* without a slash at its end */
    enter(&inventory, folder);
    if (inventory.named)
        look_round(&inventory);
    while (!inventory.named && unwrap(&inventory))
        continue;
    return inventory;
}

void gsc_inventory_clear(gsc_inventory *inventory) {
    g_hash_table_unref(inventory->walks);
    g_ptr_array_unref(inventory->beside);
    g_free(inventory->named);
    g_free(inventory->folder);
    g_free(inventory->image_folder);
    g_free(inventory->here);
}

GPtrArray *gsc_inventory_others(const gsc_inventory *inventory) {
    GPtrArray *others = g_ptr_array_new();
    g_ptr_array_extend(others, inventory->beside, NULL, NULL);
    const GPtrArray *files =
        inventory->named ? NULL : gsc_inventory_below(inventory, inventory->folder)->files;
    for (size_t i = 0; files && i < files->len; i++)
        if (!gsc_file_is_item(files->pdata[i]))
            g_ptr_array_add(others, files->pdata[i]);
    return others;
}

const GPtrArray *gsc_inventory_match(const gsc_inventory *inventory, const char *ending) {
    return g_hash_table_lookup(gsc_inventory_images(inventory)->endings, ending);
}

GPtrArray *gsc_inventory_files_at(const gsc_inventory *inventory, const char *path) {
    GPtrArray *found = g_ptr_array_new();
    if ((!inventory->options->npy || gsc_kind_of(path) == GSC_FILE_ARRAY) &&
        g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_ptr_array_add(found, (char *)path);
        return found;
    }
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *id = gsc_id_of(name);
    GPtrArray *paths = g_hash_table_lookup(walk(inventory, folder, false)->paths, id);
    if (paths)
        g_ptr_array_extend(found, paths, NULL, NULL);
    return found;
}

const char *gsc_inventory_name(const gsc_inventory *inventory, const char *path) {
    const size_t length = strlen(inventory->folder);
    if (g_str_has_prefix(path, inventory->folder) && path[length] == '/' &&
        !strstr(path + length, "/../"))
        return path + length + 1;
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}
