#include "dataset/folder_tree.h"

#include "dataset/words.h"

static gsc_folder *folder_of(char *const *ids, size_t count, size_t start) {
    gsc_folder *folder = g_new(gsc_folder, 1);
    *folder = (gsc_folder){NULL,
                           ids,
                           count,
                           0,
                           start,
                           g_ptr_array_new_with_free_func((GDestroyNotify)gsc_folder_free),
                           g_hash_table_new(g_str_hash, g_str_equal),
                           GSC_NO_SPLIT};
    for (size_t first = 0, end = 1; first < count; first = end++) {
        const size_t slash = start + strcspn(ids[first] + start, "/");
        if (!ids[first][slash])
            continue;
        while (end < count && strncmp(ids[first], ids[end], slash + 1) == 0)
            end++;
        gsc_folder *inner = folder_of(ids + first, end - first, slash + 1);
        inner->name = g_strndup(ids[first] + start, slash - start);
        g_ptr_array_add(folder->inner, inner);
        g_hash_table_insert(folder->by_name, inner->name, inner);
        folder->nested += inner->count;
    }
    return folder;
}

gsc_folder *gsc_folder_tree(const GPtrArray *ids) {
    return folder_of((char *const *)ids->pdata, ids->len, 0);
}

void gsc_folder_free(gsc_folder *folder) {
    g_hash_table_unref(folder->by_name);
    g_ptr_array_unref(folder->inner);
    g_free(folder->name);
    g_free(folder);
}

/* A class may be named train, as one of VOC's is, or test_tube. So only two folders with plain
 * names are always splits. Others need subfolders, or most of the images and one name apart from
 * their splits, as seg_train and seg_test have. A lone one needs subfolders and most images. */
static bool are_splits(const gsc_folder *top, bool plain) {
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    size_t inside = 0;
    unsigned splits = 0;
    bool nested = true, twins = false;
    for (size_t i = 0; i < top->inner->len; i++) {
        const gsc_folder *f = gsc_subfolder(top, i);
        if (f->split == GSC_NO_SPLIT || (plain && !gsc_is_split_name(f->name)))
            continue;
        inside += f->count;
        splits |= 1U << f->split;
        nested &= f->nested == f->count;
        twins |= !g_hash_table_add(seen, gsc_name_without_split(f->name));
    }
    const size_t outside = top->nested - inside;
    if (splits & (splits - 1))
        return plain || nested || !outside || (inside > outside && twins);
    return inside > outside && (nested || (plain && !outside));
}

bool gsc_folders_are_splits(gsc_folder *top, char **doubt) {
    const char *names[GSC_SPLIT_KINDS] = {NULL}, *vague = NULL;
    bool has_plain[GSC_SPLIT_KINDS] = {[GSC_NO_SPLIT] = true};
    for (size_t i = 0; i < top->inner->len; i++) {
        gsc_folder *f = gsc_subfolder(top, i);
        has_plain[f->split = gsc_name_split(f->name)] |= gsc_is_split_name(f->name);
        if (f->split == GSC_NO_SPLIT && gsc_name_matches(f->name, GSC_VAGUE_SPLIT))
            vague = f->name;
    }
    const bool believed = are_splits(top, true) || are_splits(top, false);
    for (size_t i = 0; i < top->inner->len; i++) {
        gsc_folder *f = gsc_subfolder(top, i);
        if (has_plain[f->split] && !gsc_is_split_name(f->name))
            f->split = GSC_NO_SPLIT;
        else if (believed && !has_plain[f->split] && names[f->split] && !*doubt)
            *doubt =
                g_strdup_printf("both '%s' and '%s' may be the %s split; give that name to one",
                                names[f->split], f->name, gsc_split_name(f->split));
        names[f->split] = f->name;
    }
    if (!believed && names[GSC_SPLIT_EVAL])
        vague = names[GSC_SPLIT_EVAL];
    if (!*doubt && vague && names[GSC_SPLIT_TRAIN] &&
        !(names[GSC_SPLIT_VAL] && names[GSC_SPLIT_TEST]))
        *doubt =
            g_strdup_printf("beside '%s', the folder '%s' may be val or test; give it that name",
                            names[GSC_SPLIT_TRAIN], vague);
    return believed;
}
