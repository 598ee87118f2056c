#include "dataset/folder_tree.h"

gsc_folder *gsc_folder_tree(gsc_owner *owner, const GPtrArray *ids, size_t start) {
    gsc_folder *top = GSC_NEW(owner, gsc_folder, "", start, ids, 0, gsc_pile(owner), gsc_map(owner),
                              GSC_NO_SPLIT);
    GHashTable *below = gsc_map(owner);
    GPtrArray *names = gsc_pile(owner);
    GSC_EACH(char, id, ids) {
        char *name = gsc_keep(owner, g_strndup(id, strcspn(id, "/")));
        if (strchr(id, '/') && gsc_file_under(owner, below, name, strchr(id, '/') + 1) == 1)
            g_ptr_array_add(names, name);
    }
    GSC_EACH(char, name, names) {
        gsc_folder *f =
            gsc_folder_tree(owner, g_hash_table_lookup(below, name), start + strlen(name) + 1);
        g_ptr_array_add(top->inner, f);
        g_hash_table_insert(top->by_name, f->name = name, f);
        top->nested += f->ids->len;
    }
    return top;
}

const gsc_folder *gsc_folder_of(const gsc_folder *folder, const char *id) {
    const char *own = (char *)folder->ids->pdata[0] - folder->start;
    if (strncmp(id, own, folder->start) != 0 || !strchr(id + folder->start, '/'))
        return NULL;
    g_autofree char *name = g_strndup(id + folder->start, strcspn(id + folder->start, "/"));
    return g_hash_table_lookup(folder->by_name, name);
}

gsc_folder *gsc_only_folder(const gsc_folder *f) {
    return f->inner->len == 1 && 2 * f->nested > f->ids->len ? f->inner->pdata[0] : NULL;
}

/* A class may be named train, as one of VOC's is, or test_tube. So only two folders with plain
 * names are always splits. Others need subfolders, or most of the images and one name apart from
 * their splits, as seg_train and seg_test have. A lone one needs subfolders and most images. */
static bool are_splits(const gsc_folder *top, bool plain) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t inside = 0;
    unsigned splits = 0;
    bool nested = true, twins = false;
    GSC_EACH(gsc_folder, f, top->inner) {
        if (f->split == GSC_NO_SPLIT || (plain && !gsc_is_split_name(f->name)))
            continue;
        inside += f->ids->len;
        splits |= 1U << f->split;
        nested &= f->nested == f->ids->len;
        twins |= !g_hash_table_add(seen, gsc_name_without_split(f->name));
    }
    const size_t outside = top->nested - inside;
    if (splits & (splits - 1))
        return plain || nested || !outside || (inside > outside && twins);
    return inside > outside && (nested || (plain && !outside));
}

/* Whether a folder holds one of train's classes, which may lie in a folder that wraps them. */
static bool holds_classes_of(const gsc_folder *train, const gsc_folder *folder) {
    bool holds = gsc_only_folder(train) && holds_classes_of(gsc_only_folder(train), folder);
    GSC_EACH(gsc_folder, f, folder->inner)
        holds |= g_hash_table_contains(train->by_name, f->name);
    return holds;
}

bool gsc_folders_are_splits(gsc_reading *reading, gsc_folder *top) {
    const gsc_folder *own[GSC_SPLIT_KINDS] = {NULL};
    GSC_EACH(gsc_folder, f, top->inner)
        if (!own[f->split = gsc_name_split(f->name)] || gsc_is_split_name(f->name))
            own[f->split] = f;
    const bool believed = are_splits(top, true) || are_splits(top, false);
    const gsc_folder *train = own[GSC_SPLIT_TRAIN];
    const int held_out =
        !!own[GSC_SPLIT_VAL] + !!own[GSC_SPLIT_TEST] + (believed && own[GSC_SPLIT_EVAL]);
    GSC_EACH(gsc_folder, f, top->inner) {
        const bool is_plain = gsc_is_split_name(f->name), is_first = f == own[f->split];
        const bool is_spare = f->split == GSC_NO_SPLIT || (f->split == GSC_SPLIT_EVAL && !believed);
        bool is_unclear = train && held_out < 2 && is_spare &&
                          (gsc_name_matches(f->name, GSC_VAGUE_SPLIT "|\\beval(uation)?\\b") ||
                           (believed && holds_classes_of(train, f)));
        if (!is_plain && own[f->split] && gsc_is_split_name(own[f->split]->name))
            f->split = GSC_NO_SPLIT;
        is_unclear |= believed && f->split != GSC_NO_SPLIT && !is_first && !is_plain;
        if (is_unclear && !reading->options->layout)
            gsc_doubt(reading, reading->inventory->image_folder,
                      "it is not clear which split the folder '%s' is; name one folder for each of "
                      "train, val and test, or set dataset.layout=%s to go on",
                      f->name, gsc_layout_names[reading->layout]);
    }
    return believed;
}
