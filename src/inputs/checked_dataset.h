/* A data set as the stages see it: a split at a time, and known by its content. Runs that read it
 * alike may share one. */
#pragma once

#include "config/options.h"
#include "inputs/file_check.h"

typedef struct {
    char *path;
    gsc_config config;              /* only the keys that choose the files and the splits count */
    bool optional[GSC_SPLIT_COUNT]; /* the splits that it may lack */
    bool keeps_unlabelled;          /* as in gsc_dataset_options */
    gsc_dataset *dataset;           /* NULL until the first check */
    const char **paths;             /* an item */
    gsc_hash *hashes;               /* of the first `count` items' files */
    size_t count;
    const char **sources; /* the same for the files that give the descriptors */
    gsc_hash *source_hashes;
    GHashTable *files;                    /* all that, by the address of a checked item's id */
    size_t longest_side[GSC_SPLIT_COUNT]; /* among a checked split's images */
    bool decoded[GSC_SPLIT_COUNT];
    bool deep[GSC_SPLIT_COUNT]; /* some image of a checked split is */
    gsc_levels *levels;         /* of the checked images, once they are needed */
    size_t descriptor_size;     /* of the arrays, for descriptor.type npy */
    json_t *skipped;            /* each unreadable file's "id", "split" and "reason" */
} gsc_checked_dataset;

/* Finds the data set, to be read under these keys. A leading "~/" is the home folder. */
bool gsc_checked_find(gsc_checked_dataset *checked, const char *path, const gsc_config *config,
                      GError **error);

/* Whether it is what a run of this config would read. */
bool gsc_checked_serves(const gsc_checked_dataset *checked, const gsc_config *config);

void gsc_checked_clear(gsc_checked_dataset *checked);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_checked_dataset, gsc_checked_clear)

/* Reads the labels, and checks and hashes the files of the splits up to `last`, unless that has
 * been done. With dataset.skip_unreadable it removes items. */
bool gsc_checked_extend(gsc_checked_dataset *checked, const gsc_context *context, gsc_split last,
                        GError **error);

/* Sets what the config leaves to the checked training files: the scale of their pixels, or the size
 * of their descriptors. */
bool gsc_checked_complete(gsc_checked_dataset *checked, const gsc_context *context,
                          gsc_config *config, GError **error);

/* Decodes a checked split's images, unless that has been done, to find damage in their pixels. */
bool gsc_checked_decode(gsc_checked_dataset *checked, const gsc_context *context, gsc_split split,
                        GError **error);

/* Moves checked items between checked splits, as gsc_dataset_reassign does, and lists them anew. */
void gsc_checked_reassign(gsc_checked_dataset *checked, const gsc_split *splits);

/* Refuses an output folder that has the data set's files in it, since it would hide them from the
 * next reading. */
bool gsc_checked_admits_output(const gsc_checked_dataset *checked, const char *folder,
                               GError **error);

/* The files that give the descriptors of a checked split. */
gsc_image_list gsc_checked_images(const gsc_checked_dataset *checked, gsc_split split);

/* The data set's own files, which say what the data is. They differ from those above with
 * descriptor.path. */
gsc_image_list gsc_checked_own_files(const gsc_checked_dataset *checked, gsc_split split);

/* Frees the lists of paths and hashes. */
void gsc_checked_drop_lists(gsc_checked_dataset *checked);

/* Of a split's ids, in their order. */
gsc_hash gsc_hash_ids(const gsc_dataset *dataset, gsc_split split);

/* Of the class names and a split's labels. */
gsc_hash gsc_hash_labels(const gsc_dataset *dataset, gsc_split split);

/* Of a checked split's images and labels together: its entry in the field "data" of result.json. */
gsc_hash gsc_hash_split(const gsc_dataset *dataset, gsc_split split, gsc_image_list files);
gsc_hash gsc_checked_hash_split(const gsc_checked_dataset *checked, gsc_split split);
