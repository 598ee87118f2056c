/* An XML file for each image and no lists, as labelImg, Roboflow and CVAT leave them. The two share
 * a stem, and lie side by side or in sister folders such as images and annotations. */
#include "dataset/folder_tree.h"
#include "dataset/readers.h"
#include "dataset/voc_annotation.h"

typedef struct {
    const gsc_file_index *images, *annotations;
    GHashTable *annotated; /* the folders, as ids name them, that hold a pair */
} pairing;

static bool is_annotated(const pairing *p, const char *id) {
    g_autofree char *folder = g_path_get_dirname(id);
    return g_hash_table_contains(p->annotated, folder);
}

/* `splits` is the folder that holds the splits' folders, or NULL. */
static void add_image(gsc_reading *reading, const pairing *p, const gsc_folder *splits,
                      const char *id) {
    const char *path = gsc_file_index_first(p->images, id);
    g_autofree char *folder = g_path_get_dirname(path), *outer = g_strndup(id, strcspn(id, "/"));
    const gsc_folder *own =
        splits && strchr(id, '/') ? g_hash_table_lookup(splits->by_name, outer) : NULL;
    if (!is_annotated(p, id)) {
        gsc_reading_leave_out(reading, path, "in folders without XML");
    } else if (splits && (!own || own->split == GSC_NO_SPLIT)) {
        gsc_reading_leave_out(reading, path, "outside the splits' folders");
    } else if (!gsc_file_index_first(p->annotations, id)) {
        gsc_problems_add(&reading->faults, folder, 0,
                         "no XML file has the id '%s'; move the image away or, if it holds no "
                         "class, give it <annotation/>; dataset.layout chooses other labels",
                         id);
    } else {
        gsc_reading_item *item =
            gsc_reading_add(reading, id, gsc_file_index_find(p->images, id, &reading->faults),
                            own ? own->split : GSC_SPLIT_TRAIN, folder, 0);
        const char *xml = gsc_file_index_find(p->annotations, id, &reading->faults);
        if (item && xml)
            gsc_voc_annotation_read(xml, reading, item);
    }
}

/* The first XML file that speaks for this layout. Other programs' sidecars do not, nor a few strays
 * among many images. */
static const char *deciding_file(const pairing *p, const GPtrArray *paired) {
    size_t neighbours = 0;
    for (size_t i = 0; i < p->images->ids->len; i++)
        neighbours += is_annotated(p, p->images->ids->pdata[i]);
    for (size_t i = 0; 2 * (size_t)paired->len >= neighbours && i < paired->len; i++)
        if (!gsc_voc_annotation_is_foreign(gsc_file_index_first(p->annotations, paired->pdata[i])))
            return gsc_file_index_first(p->annotations, paired->pdata[i]);
    return NULL;
}

/* Beside dataset.images, the XML may lie in one folder of any name. */
static gsc_file_index *annotations_of(const gsc_inventory *inventory) {
    if (!gsc_is_set(inventory->options->images))
        return gsc_file_index_of(gsc_inventory_images(inventory), GSC_FILE_XML, 0, true);
    const gsc_file_index *all = gsc_inventory_below(inventory, inventory->folder);
    const char *first = NULL;
    size_t shared = 0;
    for (size_t i = 0; i < all->files->len; i++) {
        const char *name = (char *)all->files->pdata[i] + all->start;
        if (gsc_kind_of(name) != GSC_FILE_XML)
            continue;
        first = first ? first : name;
        shared = strchr(name, '/') && strncmp(first, name, strcspn(name, "/") + 1) == 0
                     ? strcspn(name, "/") + 1
                     : 0;
    }
    return gsc_file_index_of(all, GSC_FILE_XML, shared, true);
}

void gsc_read_xml(const gsc_inventory *inventory, GPtrArray *readings) {
    g_autoptr(gsc_file_index) annotations = annotations_of(inventory);
    if (!annotations->ids->len)
        return;
    const gsc_file_index *all = gsc_inventory_images(inventory);
    g_autoptr(gsc_file_index) images = gsc_file_index_of(all, all->kind, 0, true);
    g_autoptr(GHashTable) annotated = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GPtrArray) paired = g_ptr_array_new();
    char **xml_ids = (char **)annotations->ids->pdata;
    for (size_t i = 0; i < annotations->ids->len; i++)
        if (gsc_file_index_first(images, xml_ids[i])) {
            g_hash_table_add(annotated, g_path_get_dirname(xml_ids[i]));
            g_ptr_array_add(paired, xml_ids[i]);
        }
    const pairing p = {images, annotations, annotated};
    const char *decider = deciding_file(&p, paired);
    if (!decider)
        return;
    gsc_reading *reading = gsc_reading_new(inventory, GSC_LAYOUT_XML, GSC_BY_FORMAT, readings);
    g_string_printf(reading->description, "images with XML, such as %s",
                    gsc_inventory_name(inventory, decider));
    g_autoptr(gsc_folder) top = gsc_folder_tree(paired);
    g_autofree char *doubt = NULL;
    const bool has_splits = gsc_folders_are_splits(top, &doubt);
    if (doubt && inventory->options->layout == GSC_LAYOUT_AUTO)
        gsc_problems_add(&reading->doubts, inventory->folder, 0,
                         "%s, or set dataset.layout=xml to go on", doubt);
    for (size_t i = 0; i < images->ids->len; i++)
        add_image(reading, &p, has_splits ? top : NULL, images->ids->pdata[i]);
    for (size_t i = 0; i < annotations->ids->len; i++)
        if (!gsc_file_index_first(images, xml_ids[i]) && is_annotated(&p, xml_ids[i]))
            gsc_file_index_find(images, xml_ids[i], &reading->faults);
}
