/* A look at images, or at the .npy files in their place, before the long work. */
#pragma once

#include <gsc/images.h>

#include "config/config.h"
#include "formats/npy.h"
#include "system/context.h"
#include "system/problems.h"

/* Files to read. `hashes` has the content that each must still have, or is NULL. */
typedef struct {
    const char *const *paths;
    const gsc_hash *hashes;
    size_t count;
    const gsc_input
        *inputs; /* optional: one without a path is an array, which `paths` only names */
} gsc_image_list;

typedef struct {
    gsc_hash hash;
    gsc_hash array;               /* of an image's array in descriptor.path, whose shape follows */
    size_t width, height;         /* in pixels as stored, or an array's columns and rows */
    size_t map_height, map_width; /* of a feature map, whose product is `height`; otherwise 0 */
    bool blank;                   /* the image was decoded, and has one colour all over */
    bool deep;                    /* as in gsc_image_file */
    GError *fault;                /* why the file cannot be used, or NULL */
} gsc_checked_file;

/* Records the shape of an array of descriptors, or a fault if they are too wide. */
void gsc_checked_file_note_shape(gsc_checked_file *file, gsc_npy_descriptors array);

/* A zeroed struct is empty. */
typedef struct {
    const char *const *paths;
    gsc_checked_file *files;
    size_t count;
    gsc_progress progress; /* gsc_progress_end tells whether it stopped early */
    GPtrArray *owned;      /* the paths, unless they are borrowed */
} gsc_file_check;

/* Reads and hashes each file, but passes over a NULL path. An image is decoded only if `decode` is
 * set; without that, damage inside its compressed pixels goes unseen. It borrows `paths`. */
gsc_file_check gsc_check_files(const gsc_context *context, const gsc_config *config,
                               const char *const *paths, size_t count, bool decode);

/* Returns the levels of each of these checked images, or NULL on failure. The caller frees them. */
gsc_levels *gsc_measure_images(const gsc_context *context, gsc_image_list images, GError **error);

/* Moves the faults to `problems`. */
void gsc_file_check_take_faults(gsc_file_check *check, gsc_problems *problems);

/* Adds a problem for each array that lacks `*size` columns. If that is 0, the majority sets it,
 * unless the arrays may be feature maps with their channels first. Arrays that lack the positions
 * for the config's pyramid are a problem too. */
void gsc_file_check_match_shapes(const gsc_file_check *check, const gsc_config *config,
                                 size_t *size, gsc_problems *problems);

/* Adds all that is wrong with the checked files under this config to `problems`. */
void gsc_file_check_conclude(gsc_file_check *check, const gsc_config *config,
                             gsc_problems *problems);

/* Decodes every file. The error lists the problems. */
bool gsc_files_are_usable(const gsc_context *context, const gsc_config *config,
                          const char *const *paths, size_t count, GError **error);

void gsc_file_check_clear(gsc_file_check *check);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_file_check, gsc_file_check_clear)
