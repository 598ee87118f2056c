/* The folder of `gsc encode`: images as a model sees them, for other tools. docs/files.md
 * describes the files. */
#pragma once

#include "inputs/checked_dataset.h"
#include "model/model.h"

typedef struct {
    const gsc_context *context;
    const gsc_model *model;
    gsc_checked_dataset *checked;    /* or NULL */
    char **paths;                    /* or else those of unlabelled images */
    gsc_split first, last;           /* the splits to encode, or for those GSC_NO_SPLIT */
    gboolean skips;                  /* go on past unlabelled files that are bad */
    gboolean per_class;              /* also write a two-class LIBSVM file for each class */
    gboolean bytes;                  /* also write the bytes in which the vectors are stored */
    size_t written[GSC_SPLIT_KINDS]; /* receives each split's number of vectors */
} gsc_export;

/* Finds what is in the way before it encodes anything. */
bool gsc_export_write(gsc_export *job, const char *folder, GError **error);
