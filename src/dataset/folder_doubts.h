/* Any folders would fit the layout of a folder for each class. These are the signs against it. */
#pragma once

#include "dataset/folder_tree.h"

/* A message that says why the subfolders of `train` may not be the classes, and names the key that
 * decides, or NULL. The caller frees it. */
char *gsc_folders_doubt(const gsc_folder *train, bool splits_in_classes);
