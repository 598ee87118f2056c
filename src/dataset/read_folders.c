/* A folder for each class: CLASS/image, SPLIT/CLASS/image or CLASS/SPLIT/image. */
#include "dataset/folder_tree.h"
#include "dataset/readers.h"

/* As in a/abbey and b/barn. */
#define INITIAL "(?i)^([a-z])/\\1[a-z].*/"

typedef struct {
    gsc_reading *reading;
    gsc_folder *top;                            /* inside the folders that hold all others */
    const gsc_folder *classes[GSC_SPLIT_KINDS]; /* for each split, the folder of its classes */
    bool has_splits, by_subfolder, splits_in_classes;
} layout;

/* Enters a split's only folder, as in train/train/cat, unless that is a class of train. */
static const gsc_folder *classes_of(const layout *l, const gsc_folder *folder) {
    const gsc_folder *train = l->classes[GSC_SPLIT_TRAIN];
    const gsc_split split = folder->split;
    for (const gsc_folder *only;
         (only = gsc_only_folder(folder)) && only->nested == folder->ids->len; folder = only)
        if (split != GSC_SPLIT_TRAIN && (train ? g_hash_table_contains(train->by_name, only->name)
                                               : gsc_name_split(only->name) != split))
            break;
    return folder;
}

/* As in cat/train and cat/test. */
static bool classes_hold_splits(const gsc_folder *top) {
    unsigned splits = 0;
    GSC_EACH(gsc_folder, f, top->inner) {
        splits |= f->nested < f->ids->len ? 1U << GSC_NO_SPLIT : 0;
        GSC_EACH(gsc_folder, inner, f->inner)
            splits |= 1U << (inner->nested ? GSC_NO_SPLIT : gsc_name_split(inner->name));
    }
    return !(splits & 1U << GSC_NO_SPLIT) && (splits & 1U << GSC_SPLIT_TRAIN) &&
           (splits & (splits - 1));
}

static void add_image(const layout *l, const char *whole, const gsc_folder *outer) {
    const gsc_folder *classes = l->has_splits ? classes_of(l, outer) : l->top;
    gsc_reading *reading = l->reading;
    const gsc_file_index *images = gsc_inventory_images(reading->inventory);
    const char *id = whole + l->top->start, *from = whole + classes->start;
    g_auto(GStrv) parts = g_strsplit(from, "/", 0);
    const guint depth = g_strv_length(parts) - 1;
    const bool is_inner = l->by_subfolder && depth > 1;
    g_autofree char *name =
        g_strstrip(is_inner ? g_path_get_dirname(strchr(from, '/') + 1) : g_strdup(parts[0]));
    gsc_split split = l->has_splits ? outer->split : GSC_SPLIT_TRAIN;
    split = l->splits_in_classes ? gsc_name_split(parts[1]) : split;
    gsc_entry *item = NULL;
    if (classes->nested && (!depth || !*name))
        gsc_flaw(reading, "'%s' has no label: %s", id,
                 depth ? "its folder's name is blank" : "it is in no class's folder");
    else if (!l->splits_in_classes && !is_inner && depth > 1 && gsc_is_split_name(parts[1]))
        gsc_flaw(reading,
                 "'%s' has a split's folder below what would be its class; name the folder that "
                 "holds the splits, with the classes in them",
                 id);
    else
        item = gsc_reading_add_file(reading, id, images, whole, split);
    if (item && !(item->unlabelled = !depth))
        *gsc_reading_label(reading, item, name) = 1;
    if (item && depth)
        gsc_class_of(item)->is_trained |= split == GSC_SPLIT_TRAIN;
}

gsc_reading *gsc_read_folders(const gsc_inventory *inventory) {
    const gsc_layout key = inventory->options->layout;
    const bool chosen = key == GSC_LAYOUT_FOLDERS || key == GSC_LAYOUT_SUBFOLDERS;
    gsc_reading *reading = gsc_reading_new(inventory, GSC_LAYOUT_FOLDERS);
    const gsc_file_index *images = gsc_inventory_images(inventory);
    layout l = {reading, .top = gsc_folder_tree(inventory->owner, images->ids, 0)};
    while (gsc_only_folder(l.top) && !gsc_is_split_name(gsc_only_folder(l.top)->name))
        l.top = gsc_only_folder(l.top);
    l.has_splits = gsc_folders_are_splits(reading, l.top);
    for (gsc_split split = 0; l.has_splits && split < GSC_SPLIT_KINDS; split++)
        GSC_EACH(gsc_folder, f, l.top->inner)
            if (f->split == split && !l.classes[split])
                l.classes[split] = classes_of(&l, f);
    const gsc_folder *train = l.classes[GSC_SPLIT_TRAIN];
    const gsc_folder *only = train ? gsc_only_folder(train) : NULL;
    const bool is_unnamed =
        only && !reading->options->keeps_unlabelled && gsc_is_placeholder(only->name);
    const bool is_flat = is_unnamed || (train && 2 * train->nested < train->ids->len);
    l.has_splits &= !(chosen && is_flat);
    if (!l.has_splits && l.top->inner->len < 2)
        return NULL;
    train = l.has_splits ? train : l.top;
    const size_t initials = train && !chosen ? gsc_count_matches(train->ids, INITIAL) : 0;
    l.by_subfolder = key == GSC_LAYOUT_SUBFOLDERS || (initials && initials == train->nested);
    l.splits_in_classes = !l.has_splits && !l.by_subfolder && classes_hold_splits(train);
    const char *doubt = is_flat ? "the training images are not in class folders" : NULL;
    if (!chosen && !doubt && train && !l.by_subfolder)
        doubt = gsc_folders_doubt(inventory->owner, train, l.splits_in_classes);
    if (!chosen && doubt)
        gsc_doubt(reading, images->folder,
                  "%s. If the subfolders are the classes, set dataset.layout=subfolders. If one "
                  "folder holds the classes, set dataset.images to it. " GSC_FOLDERS_OR_CSV,
                  doubt);
    const char *why = l.has_splits ? "outside the splits' folders" : "outside the classes' folders";
    GSC_EACH(char, id, images->ids) {
        const gsc_folder *outer = gsc_folder_of(l.top, id);
        if (!outer || (l.has_splits && outer->split == GSC_NO_SPLIT))
            gsc_reading_leave_out(reading, gsc_file_index_first(images, id), why);
        else if (!reading->doubts->count)
            add_image(&l, id, outer);
    }
    gsc_cite(reading, "a %sfolder for each class%s, in %s%s%s%.*s", l.by_subfolder ? "sub" : "",
             l.splits_in_classes ? " with the splits in it" : "",
             l.has_splits ? "the splits' folders of " : "",
             gsc_inventory_name(inventory, images->folder), l.top->start ? "/" : "",
             (int)MAX(l.top->start, 1) - 1, (char *)l.top->ids->pdata[0] - l.top->start);
    return reading;
}
