/* Images without labels, as `gsc predict` and `gsc encode` take them. */
#pragma once

#include "model/model.h"

/* Adds the paths of a list that has one on each line. A NUL follows the bytes. */
void gsc_paths_parse(const char *bytes, size_t size, GPtrArray *paths, gsc_problems *problems);

/* The paths that the arguments stand for: a file, all the images below a folder, or with "-" the
 * list on the standard input. Unless it `skips` bad files, it checks them all short of decoding. */
GStrv gsc_unlabelled_paths(const gsc_context *context, const gsc_model *model,
                           char *const *arguments, bool skips, GError **error);
