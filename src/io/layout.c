#include "io/layout.h"

#include <unistd.h>

#include "io/file.h"
#include "io/folder.h"
#include "io/voc.h"

bool gsc_layout_split_of(const char *id, gsc_split *split) {
    g_autofree char *first = g_strndup(id, strcspn(id, "/"));
    return strchr(id, '/') && gsc_split_recognise(first, split);
}

static bool is_data(const char *name) {
    for (gsc_id_kind kind = GSC_ID_IMAGES; kind <= GSC_ID_TABLES; kind++)
        if (gsc_id_kind_fits(kind, name))
            return true;
    return false;
}

static bool read_any(const char *path, gsc_draft *draft);

/* Archives wrap a data set in a folder, or in several. */
static bool read_wrapped(const char *path, gsc_draft *draft) {
    g_auto(GStrv) names = gsc_file_list(path, NULL);
    g_autofree char *only = NULL;
    gsc_split split;
    for (size_t i = 0; names && names[i]; i++) {
        const bool is_folder = gsc_folder_holds(path, names[i]);
        if (is_folder ? only || gsc_split_recognise(names[i], &split) : is_data(names[i]))
            return false;
        if (is_folder)
            only = g_build_filename(path, names[i], NULL);
    }
    return only && read_any(only, draft);
}

/* Labels that were written down overrule the names of folders. */
static bool read_any(const char *path, gsc_draft *draft) {
    return gsc_voc_read(path, draft) || read_wrapped(path, draft) ||
           gsc_layout_pairs(path, draft) || gsc_layout_csv(path, draft) ||
           gsc_layout_folders(path, draft);
}

void gsc_layout_read(const char *path, gsc_draft *draft) {
    if (access(path, R_OK) != 0) {
        GError *error = NULL;
        gsc_file_refuse(&error, "read the data set", path);
        gsc_problems_take(draft->problems, &error);
    } else if (!read_any(path, draft)) {
        gsc_problems_add(draft->problems, path, 0,
                         "not a data set of %s: expected a folder for each of two or more classes, "
                         "a CSV of path,labels,split, an XML file for each image, or VOC's "
                         "ImageSets/Main",
                         draft->options.npy ? ".npy files"
                                            : "images (for .npy files, set descriptor.type=npy)");
    }
}
