/* A folder for each class: CLASS/image, SPLIT/CLASS/image or CLASS/SPLIT/image. */
#include "dataset/folder_doubts.h"
#include "dataset/readers.h"
#include "dataset/words.h"

typedef struct {
    gsc_reading *reading;
    gsc_folder *top; /* inside the folders that hold all others */
    const gsc_folder
        *classes[GSC_SPLIT_KINDS]; /* for each split, a folder that holds its classes */
    bool has_splits, by_subfolder, splits_in_classes;
} layout;

/* The only subfolder, if that holds most of the images, or else NULL. */
static gsc_folder *only_folder(const gsc_folder *folder) {
    return folder->inner->len == 1 && 2 * folder->nested > folder->count ? gsc_subfolder(folder, 0)
                                                                         : NULL;
}

/* Enters a split's only folder, as in train/train/cat, unless that is a class of train. */
static const gsc_folder *classes_of(const layout *l, const gsc_folder *folder) {
    const gsc_folder *train = l->classes[GSC_SPLIT_TRAIN];
    const gsc_split split = folder->split;
    for (const gsc_folder *only; (only = only_folder(folder)) && only->nested == folder->count;
         folder = only)
        if (split != GSC_SPLIT_TRAIN && (train ? g_hash_table_contains(train->by_name, only->name)
                                               : gsc_name_split(only->name) != split))
            break;
    return folder;
}

static bool train_lacks_folders(const layout *l, const gsc_dataset_options *options) {
    const gsc_folder *train = l->classes[GSC_SPLIT_TRAIN],
                     *only = train ? only_folder(train) : NULL;
    return l->has_splits && train &&
           (2 * train->nested < train->count ||
            (only && !options->keeps_unlabelled && gsc_is_placeholder(only->name)));
}

/* As in a/abbey and b/barn. */
static bool are_initials(const gsc_folder *train) {
    for (size_t i = 0; i < train->count; i++) {
        const char *id = train->ids[i] + train->start;
        if (strchr(id, '/') && (!g_ascii_isalpha(id[0]) || id[1] != '/' ||
                                g_ascii_tolower(id[0]) != g_ascii_tolower(id[2]) ||
                                !g_ascii_isalpha(id[3]) || !strchr(id + 2, '/')))
            return false;
    }
    return train->nested > 0;
}

/* The split of an id such as cat/train/1, or GSC_NO_SPLIT. */
static gsc_split split_in_class(const char *id) {
    g_auto(GStrv) parts = g_strsplit(id, "/", 4);
    return g_strv_length(parts) == 3 ? gsc_name_split(parts[1]) : GSC_NO_SPLIT;
}

static bool classes_hold_splits(const gsc_folder *top) {
    unsigned splits = 0;
    for (size_t i = 0; i < top->count && !(splits & 1U << GSC_NO_SPLIT); i++)
        if (strchr(top->ids[i] + top->start, '/'))
            splits |= 1U << split_in_class(top->ids[i] + top->start);
    return !(splits & 1U << GSC_NO_SPLIT) && (splits & 1U << GSC_SPLIT_TRAIN) &&
           (splits & (splits - 1));
}

/* A folder beside the splits that holds the same classes may be the split that is missing. */
static char *unnamed_split(const layout *l) {
    const int held_out =
        !!l->classes[GSC_SPLIT_VAL] + !!l->classes[GSC_SPLIT_TEST] + !!l->classes[GSC_SPLIT_EVAL];
    for (size_t i = 0; l->has_splits && held_out < 2 && i < l->top->inner->len; i++) {
        const gsc_folder *f = gsc_subfolder(l->top, i);
        for (size_t k = 0; gsc_name_split(f->name) == GSC_NO_SPLIT && k < f->inner->len; k++)
            if (g_hash_table_contains(l->classes[GSC_SPLIT_TRAIN]->by_name,
                                      gsc_subfolder(f, k)->name))
                return g_strdup_printf(
                    "the folder '%s' holds the classes of train, and may be a split; "
                    "name it val or test, or set dataset.layout=folders to leave it out",
                    f->name);
    }
    return NULL;
}

static char *doubt_of(const layout *l, const char *unclear) {
    const gsc_folder *train = l->classes[GSC_SPLIT_TRAIN];
    if (train_lacks_folders(l, l->reading->options))
        return g_strdup(
            "its folders are named like splits, but the training images are not in class "
            "folders, and no file gives their labels. " GSC_FOLDERS_OR_CSV);
    char *doubt = train && !l->by_subfolder ? gsc_folders_doubt(train, l->splits_in_classes) : NULL;
    doubt = doubt || !train ? doubt : unnamed_split(l);
    return doubt || !unclear
               ? doubt
               : g_strconcat(unclear, ", or set dataset.layout=folders to go on", NULL);
}

/* `classes` is the folder that holds the classes' folders. */
static void add_image(const layout *l, const char *whole, const gsc_folder *classes,
                      gsc_split split) {
    gsc_reading *reading = l->reading;
    const gsc_file_index *images = gsc_inventory_images(reading->inventory);
    const char *id = whole + l->top->start, *from = whole + classes->start, *to = strchr(from, '/');
    g_autofree char *folder = g_path_get_dirname(gsc_file_index_first(images, whole));
    split = l->splits_in_classes ? split_in_class(from) : split;
    if (l->by_subfolder && to && strchr(to + 1, '/')) {
        from = to + 1;
        to = strrchr(from, '/');
    }
    g_autofree char *name = to ? g_strstrip(g_strndup(from, (size_t)(to - from))) : NULL;
    g_autofree char *below =
        to && strchr(to + 1, '/') ? g_strndup(to + 1, strcspn(to + 1, "/")) : NULL;
    gsc_reading_item *item = NULL;
    if (classes->nested && (!name || !*name))
        gsc_problems_add(&reading->faults, folder, 0, "'%s' has no label: %s", id,
                         name ? "its folder's name is blank" : "it is in no class's folder");
    else if (!l->splits_in_classes && below && gsc_is_split_name(below))
        gsc_problems_add(&reading->faults, folder, 0,
                         "'%s' has a split's folder below what would be its class; name the folder "
                         "that holds the splits, with the classes in them",
                         id);
    else
        item = gsc_reading_add(reading, id, gsc_file_index_find(images, whole, &reading->faults),
                               split, folder, 0);
    if (item && !(item->unlabelled = !name))
        gsc_item_set_label(item, gsc_reading_class(reading, name), 1);
}

static void add_images(const layout *l, const gsc_folder *root) {
    const gsc_file_index *images = gsc_inventory_images(l->reading->inventory);
    size_t next = 0;
    for (char *const *id = root->ids; id < root->ids + root->count; id++) {
        const gsc_folder *f = next < l->top->inner->len ? gsc_subfolder(l->top, next) : NULL;
        const bool inside = f && id >= f->ids;
        next += inside && id + 1 == f->ids + f->count;
        if (inside && !l->has_splits)
            add_image(l, *id, l->top, GSC_SPLIT_TRAIN);
        else if (inside && f->split != GSC_NO_SPLIT)
            add_image(l, *id, classes_of(l, f), f->split);
        else
            gsc_reading_leave_out(l->reading, gsc_file_index_first(images, *id),
                                  l->has_splits ? "outside the splits' folders"
                                                : "outside the classes' folders");
    }
}

void gsc_read_folders(const gsc_inventory *inventory, GPtrArray *readings) {
    const gsc_layout key = inventory->options->layout;
    const bool chosen = key == GSC_LAYOUT_FOLDERS || key == GSC_LAYOUT_SUBFOLDERS;
    g_autoptr(gsc_folder) root = gsc_folder_tree(gsc_inventory_images(inventory)->ids);
    layout l = {.top = root};
    while (only_folder(l.top) && !gsc_is_split_name(only_folder(l.top)->name))
        l.top = only_folder(l.top);
    g_autofree char *unclear = NULL;
    l.has_splits = gsc_folders_are_splits(l.top, &unclear);
    for (gsc_split split = 0; l.has_splits && split < GSC_SPLIT_KINDS; split++)
        for (size_t i = 0; !l.classes[split] && i < l.top->inner->len; i++)
            if (gsc_subfolder(l.top, i)->split == split)
                l.classes[split] = classes_of(&l, gsc_subfolder(l.top, i));
    l.has_splits &= !(chosen && train_lacks_folders(&l, inventory->options));
    if (!l.has_splits && l.top->inner->len < 2)
        return;
    const gsc_folder *train = l.classes[GSC_SPLIT_TRAIN] =
        l.has_splits ? l.classes[GSC_SPLIT_TRAIN] : l.top;
    l.by_subfolder = key == GSC_LAYOUT_SUBFOLDERS || (!chosen && train && are_initials(train));
    l.splits_in_classes = !l.has_splits && !l.by_subfolder && classes_hold_splits(train);
    l.reading = gsc_reading_new(inventory, GSC_LAYOUT_FOLDERS, GSC_BY_LOOKS, readings);
    g_autofree char *doubt = chosen ? NULL : doubt_of(&l, unclear);
    if (doubt)
        gsc_problems_add(&l.reading->doubts, inventory->image_folder, 0, "%s", doubt);
    else
        add_images(&l, root);
    g_string_printf(l.reading->description, "a %sfolder for each class%s, in %s%s",
                    l.by_subfolder ? "sub" : "",
                    l.splits_in_classes ? " with the splits in it" : "",
                    l.has_splits ? "the splits' folders of " : "",
                    gsc_inventory_name(inventory, inventory->image_folder));
    if (l.top->start)
        g_string_append_printf(l.reading->description, "/%.*s", (int)l.top->start - 1,
                               l.top->ids[0]);
}
