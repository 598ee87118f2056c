/* The folders that sorted ids lie in, and which of them are splits. */
#pragma once

#include "dataset/dataset.h"

typedef struct {
    char *name;
    char *const *ids; /* those in it and below it */
    size_t count;
    size_t nested;       /* how many of them are in its subfolders */
    size_t start;        /* in each of them, after this folder */
    GPtrArray *inner;    /* the subfolders */
    GHashTable *by_name; /* the same */
    gsc_split split;     /* set by gsc_folders_are_splits */
} gsc_folder;

/* It borrows the ids. */
gsc_folder *gsc_folder_tree(const GPtrArray *ids);

void gsc_folder_free(gsc_folder *folder);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsc_folder, gsc_folder_free)

static inline gsc_folder *gsc_subfolder(const gsc_folder *folder, size_t index) {
    return folder->inner->pdata[index];
}

/* Whether the subfolders are the splits. If so, each gets its own, or GSC_NO_SPLIT. If it is not
 * clear which is which, sets `doubt` to a message that the caller frees. */
bool gsc_folders_are_splits(gsc_folder *top, char **doubt);
