/* JSON as a sheet: COCO's, a list of records, a record a line, or a map between images and labels.
 * A record's fields are its columns. A list of values becomes a cell such as ["a","b"]. */
#pragma once

#include "dataset/sheet.h"

/* Fills an empty sheet from the file at its path. Of the fields of an image in COCO's form, only
 * its name, its split and the one that `group` names are columns. `group` may be NULL. */
void gsc_sheet_read_json(gsc_sheet *sheet, const char *group);
