/* What the name of a file, a folder or a column says. A name is a hint: the readers believe it only
 * together with what the data shows. */
#pragma once

#include "dataset/dataset.h"

/* With a regular expression on bytes, which must be a constant. The caller frees the new text. */
bool gsc_matches(const char *text, const char *pattern);
size_t gsc_count_matches(const GPtrArray *texts, const char *pattern);
char *gsc_replace(const char *text, const char *pattern, const char *by);

/* Whether one matches the name's words. These are in lower case and parted by
 * single spaces, so "TrainSet_v2" is "train set v 2". A file's stem lacks its folders and its last
 * extension. */
bool gsc_name_matches(const char *name, const char *pattern);
bool gsc_stem_matches(const char *path, const char *pattern);

/* The split that a name mentions, as "seg_train", "val2017" and "TestSet" do. "trainval" is train.
 * GSC_NO_SPLIT if it mentions none, or several others. */
gsc_split gsc_name_split(const char *name);

/* Whether the name is just that of a split, as "Training" is and "seg_train" is not. */
bool gsc_is_split_name(const char *name);

/* The split of the outermost folder in a relative path that mentions one, or GSC_NO_SPLIT. */
gsc_split gsc_path_split(const char *path);

/* The name's other words, so that "train_1" and "val_1" give the same. The caller frees them. */
char *gsc_name_without_split(const char *name);

/* The words for a part of a data set that may be either val or test. */
#define GSC_VAGUE_SPLIT "\\b(hold|held) ?out\\b"

/* Whether a class's name only fills the place of a label, as "unknown", "images" and "-1" do. */
bool gsc_is_placeholder(const char *name);

/* What a file is for, if its name is made of words such as "labels", "train" and "list" alone. */
typedef enum { GSC_FOR_ANYTHING, GSC_FOR_LABELS, GSC_FOR_SPLITS } gsc_purpose;
gsc_purpose gsc_purpose_of(const char *path);

/* One text for all the spellings of a name: it has single, plain spaces. With `as_number`, 1.0
 * is 1. The caller frees it. */
char *gsc_plain_spelling(const char *name, bool as_number);

/* What a column is for. */
typedef enum { GSC_PATHS, GSC_LABELS, GSC_SPLITS, GSC_LEFT_OUT, GSC_IDS, GSC_GROUPS } gsc_role;

/* The usual headings for each. gsc writes the first, and the earliest wins in a header with
 * several. */
extern const char *const gsc_usual_headings[][8];

/* The index of a heading, or of a usual one for a role, or -1. `headings` may be NULL. */
int gsc_heading_find(char *const *headings, const char *name);
int gsc_role_find(char *const *headings, gsc_role role);
