/* The files of a data set, as all readers see them. Nothing changes it once it is made. A folder is
 * walked when it is first asked for, since a label file may lie in a home folder. */
#pragma once

#include "dataset/dataset.h"
#include "dataset/file_index.h"

typedef struct {
    const gsc_dataset_options *options;
    bool show_all;         /* as in gsc_problems */
    char *named;           /* the file that dataset.path names, or NULL if it names a folder */
    gsc_split named_split; /* which its name or its folder mentions */
    char *folder;          /* the data set's own, inside any that only wrap it */
    char *image_folder;    /* where images are looked for */
    char *here;            /* the working directory */
    GPtrArray *beside;     /* the files of the wrapping folders, or the other splits' label files */
    GHashTable *walks;
} gsc_inventory;

/* `path` is a folder or a label file. */
gsc_inventory gsc_inventory_new(const char *path, const gsc_dataset_options *options,
                                bool show_all);

void gsc_inventory_clear(gsc_inventory *inventory);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_inventory, gsc_inventory_clear)

/* The images, or the arrays in their place, below a folder or below `image_folder`. */
const gsc_file_index *gsc_inventory_below(const gsc_inventory *inventory, const char *folder);
const gsc_file_index *gsc_inventory_images(const gsc_inventory *inventory);

/* The paths of the data set's other files. The caller frees the list. */
GPtrArray *gsc_inventory_others(const gsc_inventory *inventory);

/* The ids of the images that are `ending`, or end in a slash and `ending`. NULL if there is none.
 */
const GPtrArray *gsc_inventory_match(const gsc_inventory *inventory, const char *ending);

/* The files that a path stands for. It may lack the extension, or name the image whose descriptors
 * lie beside it. The caller frees the list, which borrows its paths. */
GPtrArray *gsc_inventory_files_at(const gsc_inventory *inventory, const char *path);

/* What results call a file: the part of its path within the data set, or else its last name. */
const char *gsc_inventory_name(const gsc_inventory *inventory, const char *path);
