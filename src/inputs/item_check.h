/* A look at the files of a data set's items: their images, and any arrays in descriptor.path. */
#pragma once

#include "dataset/dataset.h"
#include "inputs/file_check.h"

/* As gsc_check_files. With descriptor.path, the check's paths and shapes are those of the arrays,
 * and an item has a fault if either file has one, or if its array was made from another image. */
gsc_file_check gsc_check_items(const gsc_context *context, const gsc_config *config,
                               const gsc_item *items, size_t count, bool decode);

/* A leading "~/" is the home folder. The caller frees the path. */
char *gsc_path_expand(const char *path);
