/* Ids, and the files that they stand for. */
#pragma once

#include "system/problems.h"

/* The id of a name in a list: the name without padding or the extension of an image or an array,
 * and with its accents in one form (NFC), since macOS spells file names in another. */
char *gsc_id_of(const char *name);

typedef enum {
    GSC_FILE_IMAGE,
    GSC_FILE_ARRAY,
    GSC_FILE_XML,
    GSC_FILE_TABLE,
    GSC_FILE_JSON,
    GSC_FILE_LIST,
    GSC_FILE_OTHER,
} gsc_file_kind;

/* By its extension, in any case. */
gsc_file_kind gsc_kind_of(const char *name);

static inline bool gsc_file_is_item(const char *name) {
    return gsc_kind_of(name) <= GSC_FILE_ARRAY;
}

static inline bool gsc_file_is_sheet(const char *name) {
    return gsc_kind_of(name) >= GSC_FILE_TABLE && gsc_kind_of(name) <= GSC_FILE_LIST;
}

/* A folder's files. gsc's own output is not among them. */
typedef struct {
    char *folder;
    size_t start; /* in a file's path, after the folder */
    gsc_file_kind kind;
    GPtrArray *files;    /* the paths of all kinds */
    GPtrArray *ids;      /* of that kind, sorted by their bytes */
    GHashTable *paths;   /* for each id, a list */
    GHashTable *endings; /* for each id, and all that follows a slash in one, a list of ids */
    gsc_problems faults; /* the folders that could not be read */
} gsc_file_index;

/* If it is `deep`, the ids begin with their subfolders. Links are followed. */
gsc_file_index *gsc_file_index_new(const char *folder, gsc_file_kind kind, bool deep);

/* Another kind of the same files, whose ids lack the first `skipped` bytes. If they are `merged`,
 * they also lack the subfolders that are named for a kind, such as images. */
gsc_file_index *gsc_file_index_of(const gsc_file_index *all, gsc_file_kind kind, size_t skipped,
                                  bool merged);

/* The path of the id's first file, or NULL. */
const char *gsc_file_index_first(const gsc_file_index *index, const char *id);

/* The path of the id's file. None, or more than one, adds a problem and gives NULL. */
const char *gsc_file_index_find(const gsc_file_index *index, const char *id,
                                gsc_problems *problems);

void gsc_file_index_free(gsc_file_index *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsc_file_index, gsc_file_index_free)
