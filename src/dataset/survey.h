/* The files of a data set, as all layouts see them. Its folders are walked once, when first needed.
 */
#pragma once

#include "dataset/dataset.h"
#include "dataset/file_index.h"

typedef struct {
    const gsc_dataset_options *options;
    gsc_file_kind kind;
    char *named;            /* the file that dataset.path names, or NULL if it names a folder */
    bool is_exact;          /* that file is a split.csv that gsc wrote */
    char *folder;           /* the data set's own */
    char *image_folder;     /* where images are looked for */
    GPtrArray *outer_files; /* in the folders that wrap `folder` */
    GPtrArray *label_files; /* NULL until gsc_label_files has found them */
    GPtrArray *sidecars;    /* found with them: the text files that share an image's name */
    GPtrArray *other_files; /* and the files that are neither images nor text */
    gsc_problems problems;  /* the folders that could not be read */
    gsc_file_index *index;
    GStrv ids;
    GHashTable *endings, *listings;
} gsc_survey;

/* `path` is a folder or a label file. */
gsc_survey gsc_survey_new(const char *path, const gsc_dataset_options *options);

void gsc_survey_clear(gsc_survey *survey);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_survey, gsc_survey_clear)

/* Makes another folder the data set's own. */
void gsc_survey_move(gsc_survey *survey, const char *folder);

/* The folder above the data set's, and the name of the data set's in it. The caller frees both. */
char *gsc_survey_parent(const gsc_survey *survey, char **name);

/* Moves into the only subfolder if the folder merely wraps it, as archives do. */
bool gsc_survey_unwrap(gsc_survey *survey);

/* The images below `image_folder`, and their sorted ids. */
const gsc_file_index *gsc_survey_index(gsc_survey *survey);
char *const *gsc_survey_ids(gsc_survey *survey);

/* The ids that are `ending`, or end in a slash and `ending`. NULL if there is none. */
const GPtrArray *gsc_survey_match(gsc_survey *survey, const char *ending);

/* The path that a label file means by a name, if that starts from the file's folder or from
 * dataset.images. The caller frees it. */
char *gsc_survey_path(const gsc_survey *survey, const char *file, const char *name);

/* The files that such a path stands for. It may lack the extension, or name the image whose
 * descriptors lie beside it. The caller frees the list. */
GPtrArray *gsc_survey_files_at(gsc_survey *survey, const char *path);

/* A name in the form of an id: with forward slashes, and no extension. The caller frees it. */
char *gsc_survey_ending(const char *name);

typedef enum { GSC_NO_IMAGE, GSC_LIKE_AN_IMAGE, GSC_AN_IMAGE } gsc_evidence;

/* Whether a cell of a label file names one of the images, or at least looks like an image's name.
 */
gsc_evidence gsc_survey_weigh(gsc_survey *survey, const char *file, const char *cell);
