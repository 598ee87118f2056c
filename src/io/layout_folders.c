/* A folder for each class: CLASS/image, or SPLIT/CLASS/image. A class may have subfolders. */
#include "io/layout.h"

/* A class may be named train, as one of VOC's is. Such a folder holds images and has other classes
 * beside it. */
static bool has_split_folders(char *const *ids) {
    size_t in_splits = 0, elsewhere = 0;
    gsc_split split;
    for (; *ids; ids++) {
        if (!gsc_layout_split_of(*ids, &split))
            elsewhere += strchr(*ids, '/') != NULL;
        else if (strchr(*ids, '/') != strrchr(*ids, '/'))
            return true;
        else
            in_splits++;
    }
    return in_splits && !elsewhere;
}

static bool has_two_folders(char *const *ids) {
    const char *first = NULL;
    for (; *ids; ids++) {
        if (!strchr(*ids, '/'))
            continue;
        if (first && strncmp(first, *ids, strcspn(first, "/") + 1) != 0)
            return true;
        first = *ids;
    }
    return false;
}

/* `rest` is the id from the class's folder on. */
static void add_item(gsc_draft *draft, const gsc_id_files *files, const char *id, const char *rest,
                     gsc_split split) {
    const char *path = gsc_id_files_first(files, id), *slash = strchr(rest, '/');
    g_autofree char *folder = g_path_get_dirname(path);
    gsc_split inner;
    if (!slash) {
        gsc_problems_add(draft->problems, folder, 0,
                         "'%s' has no label: it is in no class's folder", id);
        return;
    }
    if (gsc_layout_split_of(slash + 1, &inner)) {
        gsc_problems_add(draft->problems, folder, 0,
                         "'%s' has a split's folder below what would be its class; name the folder "
                         "that holds the splits, with the classes in them",
                         id);
        return;
    }
    gsc_draft_item *item = gsc_draft_add(draft, id, split, folder, 0);
    if (!item)
        return;
    g_autofree char *name = g_strndup(rest, (size_t)(slash - rest));
    gsc_draft_set_label(item, gsc_draft_class(draft, g_strstrip(name)), 1);
    item->path = g_strdup(gsc_id_files_find(files, id, draft->problems));
}

bool gsc_layout_folders(const char *path, gsc_draft *draft) {
    g_autoptr(gsc_id_files) files =
        gsc_id_files_new(path, gsc_draft_kind(draft), GSC_ID_DEEP, draft->problems);
    if (!files)
        return true;
    g_auto(GStrv) ids = gsc_id_files_list(files);
    const bool has_splits = has_split_folders(ids);
    if (!has_splits && !has_two_folders(ids))
        return false;
    for (char **id = ids; *id; id++) {
        gsc_split split = GSC_SPLIT_TRAIN;
        if (has_splits ? gsc_layout_split_of(*id, &split) : strchr(*id, '/') != NULL)
            add_item(draft, files, *id, has_splits ? strchr(*id, '/') + 1 : *id, split);
        else
            gsc_draft_leave_out(draft, gsc_id_files_first(files, *id),
                                has_splits ? "outside the splits' folders"
                                           : "outside the classes' folders");
    }
    draft->may_draw_splits = true;
    return true;
}
