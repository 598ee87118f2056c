/* From the names in a label file to the images on disk. */
#pragma once

#include "dataset/inventory.h"
#include "dataset/sheet.h"

typedef enum { GSC_NO_IMAGE, GSC_LIKE_AN_IMAGE, GSC_AN_IMAGE } gsc_evidence;

/* Whether a cell names one of the images, or at least looks like an image's name. */
gsc_evidence gsc_weigh(const gsc_inventory *inventory, const gsc_sheet *sheet, const char *cell);

/* Finds each row's image. If most are not where their names say, it looks in all subfolders. Where
 * a name then fits several files, the row's label, extension and split, and the label file's own
 * folder, can decide. `label_column` may be -1. */
void gsc_locate(const gsc_inventory *inventory, gsc_sheet *sheet, int label_column);
