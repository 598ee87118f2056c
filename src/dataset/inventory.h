/* The files of a data set, as all readers see them. Nothing changes it once it is made. A folder is
 * walked when it is first asked for, since a label file may lie in a home folder. */
#pragma once

#include "dataset/dataset.h"
#include "dataset/file_index.h"

typedef struct {
    gsc_owner *owner;
    const gsc_dataset_options *options;
    bool show_all;            /* as in gsc_problems */
    const char *path, *named; /* dataset.path, and the same if it is a file, or else NULL */
    gsc_split named_split;    /* which its name or its folder mentions */
    const char *folder;       /* the data set's own, inside any that only wrap it */
    const char *image_folder; /* where images are looked for */
    const char *here;         /* the working directory */
    GPtrArray *others; /* the wrapping folders' files, or the named one and the other splits' */
    GHashTable *walks;
} gsc_inventory;

/* `path` is a folder or a label file. */
gsc_inventory gsc_inventory_new(gsc_owner *owner, const char *path,
                                const gsc_dataset_options *options, bool show_all);

/* The images, or the arrays in their place, below a folder or below `image_folder`. */
const gsc_file_index *gsc_inventory_below(const gsc_inventory *inventory, const char *folder);
const gsc_file_index *gsc_inventory_images(const gsc_inventory *inventory);

/* The images whose ids end in a name, less its first `skipped` folders. NULL if there is none. */
const GPtrArray *gsc_inventory_match(const gsc_inventory *inventory, const char *name,
                                     size_t skipped);

/* The files that a path stands for, or NULL. It may lack the extension, or name the image whose
 * descriptors lie beside it. */
const GPtrArray *gsc_inventory_files_at(const gsc_inventory *inventory, const char *path);

/* What results call a file: the part of its path within the data set, or else its last name. */
const char *gsc_inventory_name(const gsc_inventory *inventory, const char *path);
