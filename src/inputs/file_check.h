/* A look at images, or at the .npy files beside them or in their place, before the long work. */
#pragma once

#include <gsc/images.h>

#include "config/config.h"
#include "dataset/dataset.h"
#include "system/context.h"

/* Files to read. `hashes` has the content that each must still have, or is NULL. */
typedef struct {
    const char *const *paths;
    const gsc_hash *hashes;
    size_t count;
    const gsc_input
        *inputs; /* optional: one without a path is an array, which `paths` only names */
} gsc_image_list;

typedef struct {
    size_t width, height;         /* in pixels as stored, or an array's columns and rows */
    size_t map_height, map_width; /* of a feature map, whose product is `height`; otherwise 0 */
    bool blank;                   /* the image was decoded, and has one colour all over */
    bool deep;                    /* as in gsc_image_file */
    GError *fault;                /* why the file cannot be used, or NULL */
} gsc_checked_file;

/* A zeroed struct is empty. */
typedef struct {
    const char *const *paths;
    gsc_hash *hashes;
    gsc_hash *own_hashes; /* of the items' images, if `paths` are in descriptor.path; or NULL */
    gsc_checked_file *files;
    size_t count;
    gsc_progress progress; /* gsc_progress_end tells whether it stopped early */
    GPtrArray *owned;      /* the paths, unless they are borrowed */
} gsc_file_check;

/* Reads and hashes each file, but passes over a NULL path. An image is decoded only if `decode` is
 * set; without that, damage inside its compressed pixels goes unseen. It borrows the list. */
gsc_file_check gsc_check_files(const gsc_context *context, const gsc_config *config,
                               gsc_image_list images, bool decode);

/* item_check.c: the same for a data set's items. With descriptor.path, the paths and shapes are
 * those of the arrays, and an item has a fault if either file has one, or if its array is stale. */
gsc_file_check gsc_check_items(const gsc_context *context, const gsc_config *config,
                               const gsc_item *items, size_t count, bool decode);

/* A leading "~/" is the home folder. The caller frees the path. */
char *gsc_path_expand(const char *path);

/* Returns the levels of each of these checked images, or NULL on failure. The caller frees them. */
gsc_levels *gsc_measure_images(const gsc_context *context, gsc_image_list images, GError **error);

/* Moves the faults to `problems`, and returns whether there were any. Adds a problem for each array
 * that lacks `*size` columns. If that is 0, the majority sets it, unless the arrays may be feature
 * maps with their channels first. Arrays without positions for a pyramid are a problem too. */
bool gsc_file_check_conclude(gsc_file_check *check, const gsc_config *config, size_t *size,
                             gsc_problems *problems);

/* Checks and concludes. The error lists the problems. */
bool gsc_files_are_usable(const gsc_context *context, const gsc_config *config,
                          gsc_image_list images, bool decode, size_t *size, GError **error);

void gsc_file_check_clear(gsc_file_check *check);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_file_check, gsc_file_check_clear)
