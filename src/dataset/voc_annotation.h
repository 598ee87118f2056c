/* VOC's XML. Labels come from annotation/object/name and annotation/object/difficult. Sizes and
 * boxes serve only the report. */
#pragma once

#include "dataset/reading.h"

/* Finds the item's file, adds its classes to the reading and labels the item: +1 for a class with
 * an object that is not difficult, and 0 for one with only difficult objects. */
void gsc_voc_annotation_read(const gsc_file_index *files, gsc_reading *reading, gsc_entry *item);

/* Whether the file is sound XML of some other kind. */
bool gsc_voc_annotation_is_foreign(const char *path);

/* Writes, for each class, the share of the item's image that its largest box covers, or NaN if
 * there is none. Difficult objects do not count. The XML is sought beside the item's file, and in a
 * folder Annotations above it or in `root`. Whatever cannot be read counts as no box. */
void gsc_voc_box_shares(const gsc_dataset *dataset, const gsc_item *item, const char *root,
                        double *shares);
