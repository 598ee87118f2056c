/* The folders that ids lie in, and what their names say. */
#pragma once

#include "dataset/reading.h"

typedef struct {
    char *name;
    size_t start;         /* in a whole id, after this folder */
    const GPtrArray *ids; /* those in it and below it, from there on */
    size_t nested;        /* how many of them are in its subfolders */
    GPtrArray *inner;     /* the subfolders */
    GHashTable *by_name;  /* the same */
    gsc_split split;      /* set by gsc_folders_are_splits */
} gsc_folder;

/* The ids are without their first `start` bytes. */
gsc_folder *gsc_folder_tree(gsc_owner *owner, const GPtrArray *ids, size_t start);

/* The subfolder that holds an id, or NULL. */
const gsc_folder *gsc_folder_of(const gsc_folder *folder, const char *id);

/* The only subfolder, if that holds most of the images, or else NULL. */
gsc_folder *gsc_only_folder(const gsc_folder *folder);

/* Whether the subfolders are the splits. If so, each gets its own, or GSC_NO_SPLIT. It is a doubt
 * of the reading if another folder may be a split too, and no key sets the layout. */
bool gsc_folders_are_splits(gsc_reading *reading, gsc_folder *top);

/* In folder_doubts.c. Any folders would fit the layout of a folder for each class. This is the
 * first sign that the subfolders of `train` are not the classes, or NULL. */
const char *gsc_folders_doubt(gsc_owner *owner, const gsc_folder *train, bool hold_splits);
