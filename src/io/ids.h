/* Ids, and the files that they stand for. */
#pragma once

#include "io/problems.h"

/* The id of a name in a list: the name without an image's extension, and with its accents in one
 * form (NFC), since macOS spells file names in another. */
char *gsc_id_of(const char *name);

typedef enum { GSC_ID_IMAGES, GSC_ID_ANNOTATIONS } gsc_id_kind;

/* The images or the XML files in a folder and below it, by their id. */
typedef struct gsc_id_files gsc_id_files;

/* A folder that cannot be read adds a problem and gives NULL. */
gsc_id_files *gsc_id_files_new(const char *folder, gsc_id_kind kind, gsc_problems *problems);

/* The path of the id's file. None, or more than one, adds a problem and gives NULL. */
const char *gsc_id_files_find(const gsc_id_files *files, const char *id, gsc_problems *problems);

void gsc_id_files_free(gsc_id_files *files);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsc_id_files, gsc_id_files_free)
