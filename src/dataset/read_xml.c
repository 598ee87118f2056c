/* An XML file for each image and no lists, as labelImg, Roboflow and CVAT leave them. The two share
 * a stem, and lie side by side or in sister folders such as images and annotations. */
#include "dataset/folder_tree.h"
#include "dataset/readers.h"
#include "dataset/voc_annotation.h"

static bool is_annotated(GHashTable *folders, const char *id) {
    g_autofree char *folder = g_path_get_dirname(id);
    return g_hash_table_contains(folders, folder);
}

gsc_reading *gsc_read_xml(const gsc_inventory *inventory) {
    gsc_owner *owner = inventory->owner;
    gsc_file_index *annotations =
        gsc_file_index_of(gsc_inventory_below(inventory, inventory->folder), GSC_FILE_XML, true);
    if (!annotations->ids->len)
        return NULL;
    if (gsc_is_set(inventory->options->images)) /* the XML may then lie in a folder of any name */
        annotations->paths = annotations->endings;
    const gsc_file_index *all = gsc_inventory_images(inventory);
    const gsc_file_index *images = gsc_file_index_of(all, all->kind, true);
    GHashTable *annotated = gsc_map(owner); /* the folders, as ids name them, that hold a pair */
    GPtrArray *paired = gsc_pile(owner);
    /* Other programs' sidecars do not speak for this layout, nor a few strays among many images. */
    const char *decider = NULL;
    size_t neighbours = 0;
    GSC_EACH(char, id, images->ids)
        if (gsc_file_index_first(annotations, id)) {
            g_hash_table_add(annotated, gsc_keep(owner, g_path_get_dirname(id)));
            g_ptr_array_add(paired, id);
            if (!decider && !gsc_voc_annotation_is_foreign(gsc_file_index_first(annotations, id)))
                decider = gsc_file_index_first(annotations, id);
        }
    GSC_EACH(char, id, images->ids)
        neighbours += is_annotated(annotated, id);
    if (!decider || 2 * (size_t)paired->len < neighbours)
        return NULL;

    gsc_reading *reading = gsc_reading_new(inventory, GSC_LAYOUT_XML);
    gsc_cite(reading, "images with XML, such as %s", gsc_inventory_name(inventory, decider));
    gsc_folder *top = gsc_folder_tree(owner, paired, 0);
    const bool has_splits = gsc_folders_are_splits(reading, top);
    GSC_EACH(char, id, images->ids) {
        const char *path = gsc_file_index_first(images, id);
        const gsc_folder *own = gsc_folder_of(top, id);
        gsc_entry *item = NULL;
        if (!is_annotated(annotated, id))
            gsc_reading_leave_out(reading, path, "in folders without XML");
        else if (has_splits && (!own || own->split == GSC_NO_SPLIT))
            gsc_reading_leave_out(reading, path, "outside the splits' folders");
        else if (!gsc_file_index_first(annotations, id))
            gsc_flaw(reading,
                     "no XML file has the id '%s'; move the image away, give it <annotation/> if "
                     "it holds no class, or set dataset.layout",
                     id);
        else if ((item = gsc_reading_add_file(reading, id, images, id,
                                              has_splits ? own->split : GSC_SPLIT_TRAIN)))
            gsc_voc_annotation_read(annotations, reading, item);
    }
    GSC_EACH(char, id, annotations->ids)
        if (!gsc_file_index_first(images, id) && is_annotated(annotated, id))
            gsc_file_index_find(images, id, reading->faults);
    return reading;
}
