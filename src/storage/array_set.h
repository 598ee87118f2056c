/* A set is named matrices and some metadata about them: a stage's output, or a model. On disk it
 * is a folder with a NAME.npy for each matrix, and a JSON manifest with the metadata and checksums.
 */
#pragma once

#include "formats/json.h"

/* A zeroed struct is empty. */
typedef struct {
    json_t *metadata;
    GPtrArray *arrays;
} gsc_array_set;

void gsc_array_set_clear(gsc_array_set *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_array_set, gsc_array_set_clear)

/* Frees the matrices and keeps the metadata. */
void gsc_array_set_drop_matrices(gsc_array_set *set);

/* Takes the matrix over, and leaves it empty. */
void gsc_array_set_put(gsc_array_set *set, const char *name, gsc_matrix *matrix);

bool gsc_array_set_put_copy(gsc_array_set *set, const char *name, gsc_view matrix, GError **error);

/* Shares all of another set's matrices. */
void gsc_array_set_share(gsc_array_set *set, const gsc_array_set *source);

/* The set still owns the matrix. It is empty if there is none of that name, or `set` is NULL. */
gsc_matrix gsc_array_set_matrix(const gsc_array_set *set, const char *name);

static inline gsc_view gsc_array_set_view(const gsc_array_set *set, const char *name) {
    return gsc_matrix_view(gsc_array_set_matrix(set, name));
}

/* Sets a field of the metadata, and takes the value over. */
void gsc_array_set_note(gsc_array_set *set, const char *name, json_t *value);

/* Adds to the metadata "warnings". Every run that uses a cached output shows them, so they must
 * name nothing that its key does not cover, such as a path. */
void gsc_array_set_warn(gsc_array_set *set, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* A hash of all the matrices as they were when they were last read or written. */
gsc_hash gsc_array_set_digest(const gsc_array_set *set);

/* Writes into a folder that exists, the manifest last. */
bool gsc_array_set_write(gsc_array_set *set, const char *folder, const char *manifest,
                         GError **error);

/* Both verify what they read, name the file at fault, and leave the set empty on failure. The
 * first reads the metadata alone. */
bool gsc_array_set_read_metadata(gsc_array_set *set, const char *folder, const char *manifest,
                                 GError **error);
bool gsc_array_set_read(gsc_array_set *set, const char *folder, const char *manifest,
                        GError **error);
