/* VOC's classification results: comp1_cls_<split>_<class>.txt, with an id and a score a line.
 * Scores have a row for each item of the split and a column for each class. */
#pragma once

#include "dataset/dataset.h"

/* The file's name. Whatever in the class name is unsafe there is written as %XX. */
char *gsc_voc_results_name(gsc_split split, const char *class_name);

/* Writes a file for each class into `folder`, which must exist. Scores read back exactly. An item
 * whose score is NaN gets no line. */
bool gsc_voc_results_write(const char *folder, const gsc_dataset *dataset, gsc_split split,
                           gsc_view scores, GError **error);

/* Reads the file of each class. The scores keep their order and their ties exactly, within and
 * between classes, and are NaN where there is none. A file must be empty or score every item that
 * counts for its class. The error lists every missing file, missing or unknown id, and bad line. */
bool gsc_voc_results_read(const char *folder, const gsc_dataset *dataset, gsc_split split,
                          gsc_matrix *scores, GError **error);
