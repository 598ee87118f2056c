/* An XML file for each image and no lists, as labelImg, Roboflow and CVAT leave them. The two share
 * a stem, and lie side by side or in sister folders such as images and annotations. */
#include "io/layout.h"
#include "io/voc_annotation.h"

typedef struct {
    gsc_draft *draft;
    gsc_id_files *images, *annotations;
    GHashTable *annotated; /* the folders, as ids name them, that hold a pair */
    bool has_splits;
} pairing;

static void clear_pairing(pairing *p) {
    g_clear_pointer(&p->images, gsc_id_files_free);
    g_clear_pointer(&p->annotations, gsc_id_files_free);
    g_clear_pointer(&p->annotated, g_hash_table_unref);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(pairing, clear_pairing)

static bool is_annotated(const pairing *p, const char *id) {
    g_autofree char *folder = g_path_get_dirname(id);
    return g_hash_table_contains(p->annotated, folder);
}

static void add_image(const pairing *p, const char *id) {
    gsc_draft *draft = p->draft;
    const char *path = gsc_id_files_first(p->images, id);
    g_autofree char *folder = g_path_get_dirname(path);
    gsc_split split = GSC_SPLIT_TRAIN;
    if (!is_annotated(p, id)) {
        gsc_draft_leave_out(draft, path, "in folders without XML");
    } else if (p->has_splits && !gsc_layout_split_of(id, &split)) {
        gsc_draft_leave_out(draft, path, "outside the splits' folders");
    } else if (!gsc_id_files_first(p->annotations, id)) {
        gsc_problems_add(draft->problems, folder, 0,
                         "no XML file has the id '%s'; move the image away or, if it holds no "
                         "class, give it <annotation/>",
                         id);
    } else {
        gsc_draft_item *item = gsc_draft_add(draft, id, split, folder, 0);
        const char *xml = gsc_id_files_find(p->annotations, id, draft->problems);
        if (item && xml)
            gsc_voc_annotation_read(xml, draft, item);
        if (item)
            item->path = g_strdup(gsc_id_files_find(p->images, id, draft->problems));
    }
}

bool gsc_layout_pairs(const char *path, gsc_draft *draft) {
    g_auto(gsc_problems) unheard = {0};
    g_auto(pairing)
        p = {.draft = draft,
             .annotations = gsc_id_files_new(path, GSC_ID_ANNOTATIONS, GSC_ID_MERGED, &unheard),
             .annotated = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_auto(GStrv) xml_ids = p.annotations ? gsc_id_files_list(p.annotations) : NULL;
    if (!xml_ids || !xml_ids[0])
        return false;
    p.images = gsc_id_files_new(path, gsc_draft_kind(draft), GSC_ID_MERGED, draft->problems);
    for (char **id = xml_ids; p.images && *id; id++)
        if (gsc_id_files_first(p.images, *id)) {
            gsc_split split;
            g_hash_table_add(p.annotated, g_path_get_dirname(*id));
            p.has_splits |= gsc_layout_split_of(*id, &split);
        }
    if (!g_hash_table_size(p.annotated))
        return false;

    g_auto(GStrv) ids = gsc_id_files_list(p.images);
    for (char **id = ids; *id; id++)
        add_image(&p, *id);
    for (char **id = xml_ids; *id; id++)
        if (!gsc_id_files_first(p.images, *id) && is_annotated(&p, *id))
            gsc_id_files_find(p.images, *id, draft->problems);
    draft->may_draw_splits = true;
    return true;
}
