/* Ids, and the files that they stand for. */
#pragma once

#include "dataset/owner.h"
#include "dataset/words.h"

/* The id of a name in a list: the name without padding or the extension of an image or an array,
 * and with its accents in one form (NFC), since macOS spells file names in another. */
char *gsc_id_of(const char *name);

/* The way from an absolute folder to an absolute path, as "../a/b". The caller frees it. */
char *gsc_way_between(const char *from, const char *to);

/* The kinds of files, as patterns. Images that cannot be read count too, so that the error can say
 * what such a file is. */
#define GSC_KIND(extensions) "(?is)(?<=.)\\.(" extensions ")\\z"
#define GSC_ITEM "jpe?g|jpe|jfif|png|bmp|webp|hei[cf]|avif|tiff?|gif|p[bgnp]m|jp2|jxl|dib|npy"
#define GSC_CSV GSC_KIND("[ct]sv")
#define GSC_JSON GSC_KIND("jsonl?|ndjson")
#define GSC_XML GSC_KIND("xml")
#define gsc_file_is_item(name) gsc_matches(name, GSC_KIND(GSC_ITEM))
#define gsc_file_is_sheet(name) gsc_matches(name, GSC_KIND("[ct]sv|jsonl?|ndjson|txt|li?st"))

typedef enum { GSC_FILE_IMAGE, GSC_FILE_ARRAY, GSC_FILE_XML, GSC_FILE_TABLE } gsc_file_kind;
#define GSC_FILE_OTHER (GSC_FILE_TABLE + 1)
gsc_file_kind gsc_kind_of(const char *name);

/* A folder's files. gsc's own output is not among them. */
typedef struct {
    gsc_owner *owner;
    const char *folder;
    size_t start; /* in a file's path, after the folder */
    gsc_file_kind kind;
    GPtrArray *files;    /* the paths of all kinds */
    gsc_problems faults; /* the folders that could not be read */
    GPtrArray *ids;      /* of that kind, sorted by their bytes */
    GHashTable *paths;   /* a list for each id */
    GHashTable *endings; /* the same, and for all that follows a slash in an id */
} gsc_file_index;

/* If it is `deep`, the ids begin with their subfolders. Links are followed. */
gsc_file_index *gsc_file_index_new(const char *folder, gsc_file_kind kind, bool deep);
void gsc_file_index_free(gsc_file_index *index);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsc_file_index, gsc_file_index_free)

/* Another kind of the same files, which `all` owns. If their ids are `merged`, they lack the
 * subfolders that are named for a kind, such as images. */
gsc_file_index *gsc_file_index_of(const gsc_file_index *all, gsc_file_kind kind, bool merged);

/* The path of the id's first file, or NULL. */
const char *gsc_file_index_first(const gsc_file_index *index, const char *id);

/* The path of the id's file. None, or more than one, adds a problem and gives NULL. */
const char *gsc_file_index_find(const gsc_file_index *index, const char *id,
                                gsc_problems *problems);
