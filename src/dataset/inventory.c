#include "dataset/inventory.h"

#include "system/file.h"

static const gsc_file_index *walk(const gsc_inventory *inventory, const char *folder, bool deep) {
    const gsc_file_kind kind = inventory->options->npy ? GSC_FILE_ARRAY : GSC_FILE_IMAGE;
    g_autofree char *key = g_strconcat(deep ? "+" : "-", folder, NULL);
    if (!g_hash_table_contains(inventory->walks, key))
        g_hash_table_insert(inventory->walks, g_strdup(key),
                            gsc_file_index_new(folder, kind, deep));
    return g_hash_table_lookup(inventory->walks, key);
}

const gsc_file_index *gsc_inventory_below(const gsc_inventory *inventory, const char *folder) {
    return walk(inventory, folder, true);
}

const gsc_file_index *gsc_inventory_images(const gsc_inventory *inventory) {
    return walk(inventory, inventory->image_folder, true);
}

static char *path_in(const gsc_inventory *inventory, const char *folder, const char *name) {
    return gsc_keep(inventory->owner, g_build_filename(folder, name, NULL));
}

/* Makes a folder the data set's own. dataset.images starts from the first one that has it. */
static void enter(gsc_inventory *inventory, const char *folder) {
    const char *images = inventory->options->images, **place = &inventory->image_folder;
    inventory->folder = folder;
    if (!gsc_is_set(images))
        *place = folder;
    else if (g_str_has_prefix(images, "~/"))
        *place = path_in(inventory, g_get_home_dir(), images + 2);
    else if (!*place || !gsc_folder_holds(*place, "."))
        *place = !g_path_is_absolute(images) && gsc_folder_holds(folder, images)
                     ? path_in(inventory, folder, images)
                     : images;
}

/* Enters the only subfolder if the folder merely wraps it, as archives do. */
static void unwrap(gsc_inventory *inventory) {
    g_auto(GStrv) names = gsc_file_list(inventory->folder, NULL);
    GPtrArray *files = gsc_pile(inventory->owner);
    const char *only = NULL;
    for (char **name = names; name && *name; name++)
        if (!gsc_folder_holds(inventory->folder, *name) && gsc_kind_of(*name) == GSC_FILE_OTHER)
            g_ptr_array_add(files, path_in(inventory, inventory->folder, *name));
        else if (only || gsc_is_split_name(*name) || g_str_equal(*name, "ImageSets"))
            return;
        else
            only = path_in(inventory, inventory->folder, *name);
    if (!only || !gsc_folder_holds(only, "."))
        return;
    g_ptr_array_extend(inventory->others, files, NULL, NULL);
    enter(inventory, only);
    unwrap(inventory);
}

static bool differ_in_split_alone(const char *a, const char *b) {
    g_autofree char *first = gsc_name_without_split(a), *second = gsc_name_without_split(b);
    return g_str_equal(first, second);
}

/* Adds a folder's label files that are named like `model`, or any if that is NULL, but not those of
 * the splits that have a bit in `passed`. Returns a bit for each split that it finds. */
static unsigned add_beside(gsc_inventory *inventory, const char *folder, gsc_split of_folder,
                           const char *model, unsigned passed) {
    g_auto(GStrv) names = gsc_file_list(folder, NULL);
    unsigned found = 0;
    for (char **name = names; name && *name; name++) {
        const gsc_split split = of_folder == GSC_NO_SPLIT ? gsc_name_split(*name) : of_folder;
        if (gsc_file_is_sheet(*name) && !(passed & 1U << split) &&
            (!model || differ_in_split_alone(*name, model)) &&
            (split != GSC_NO_SPLIT || gsc_name_matches(*name, GSC_VAGUE_SPLIT))) {
            g_ptr_array_add(inventory->others, path_in(inventory, folder, *name));
            found |= 1U << split;
        }
    }
    return found;
}

/* The other splits' files lie beside the named one, or in folders beside its own. It may also lie
 * in a folder for such files, beside that of the images. */
static void look_round(gsc_inventory *inventory) {
    const char *folder = inventory->folder, *file = gsc_inventory_name(inventory, inventory->named);
    g_autofree char *whole = g_canonicalize_filename(folder, NULL);
    g_autofree char *name = g_path_get_basename(whole);
    const char *parent = g_str_has_suffix(folder, name) ? folder : whole;
    parent = gsc_keep(inventory->owner, g_path_get_dirname(parent));
    const unsigned all = gsc_is_none(inventory->options->split_column) ? ~0U : 0;
    const gsc_split of_folder = gsc_name_split(name);
    g_auto(GStrv) sisters = of_folder == GSC_NO_SPLIT ? NULL : gsc_file_list(parent, NULL);
    unsigned found = 0;
    g_ptr_array_add(inventory->others, (char *)inventory->named);
    for (char **sister = sisters; sister && *sister; sister++)
        if (gsc_name_split(*sister) != GSC_NO_SPLIT && differ_in_split_alone(*sister, name))
            found |= add_beside(inventory, path_in(inventory, parent, *sister),
                                gsc_name_split(*sister), file, all | 1U << of_folder);
    inventory->named_split = found ? of_folder : gsc_name_split(file);
    const unsigned own = all | 1U << inventory->named_split;
    if (found)
        enter(inventory, parent);
    found |= add_beside(inventory, folder, GSC_NO_SPLIT, file, own);
    add_beside(inventory, folder, GSC_NO_SPLIT, NULL, own | found);
    if (!gsc_is_set(inventory->options->images) &&
        gsc_name_matches(name, "\\b(anns?|anno\\w*|gt|meta\\w*|labels?|lists?|splits?|csv)$") &&
        !gsc_inventory_images(inventory)->ids->len)
        inventory->image_folder = parent;
}

gsc_inventory gsc_inventory_new(gsc_owner *owner, const char *path,
                                const gsc_dataset_options *options, bool show_all) {
    const char *named = g_file_test(path, G_FILE_TEST_IS_DIR) ? NULL : path;
    gsc_inventory inventory = {owner, options, show_all, path, named, .others = gsc_pile(owner)};
    inventory.here = gsc_keep(owner, g_get_current_dir());
    inventory.walks =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)gsc_file_index_free);
    gsc_own(owner, inventory.walks, (GDestroyNotify)g_hash_table_unref);
    const char *inner = named ? named : path_in(&inventory, path, "x");
    enter(&inventory, gsc_keep(owner, g_path_get_dirname(inner))); /* with no slash at its end */
    if (named)
        look_round(&inventory);
    else
        unwrap(&inventory);
    return inventory;
}

const GPtrArray *gsc_inventory_match(const gsc_inventory *inventory, const char *name,
                                     size_t skipped) {
    g_autofree char *whole = g_strdelimit(gsc_id_of(name), "\\", '/');
    const char *ending = whole;
    for (; skipped && strchr(ending, '/'); skipped--)
        ending = strchr(ending, '/') + 1;
    return *name ? g_hash_table_lookup(gsc_inventory_images(inventory)->endings, ending) : NULL;
}

const GPtrArray *gsc_inventory_files_at(const gsc_inventory *inventory, const char *path) {
    if ((!inventory->options->npy || gsc_kind_of(path) == GSC_FILE_ARRAY) &&
        g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        GPtrArray *found = gsc_pile(inventory->owner);
        g_ptr_array_add(found, (char *)path);
        return found;
    }
    g_autofree char *folder = g_path_get_dirname(path), *name = g_path_get_basename(path);
    g_autofree char *id = gsc_id_of(name);
    return g_hash_table_lookup(walk(inventory, folder, false)->paths, id);
}

const char *gsc_inventory_name(const gsc_inventory *inventory, const char *path) {
    const size_t length = strlen(inventory->folder);
    if (g_str_has_prefix(path, inventory->folder) && path[length] == '/' &&
        !strstr(path + length, "/../"))
        return path + length + 1;
    return strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
}
