/* The ways in which data sets lie on disk, which docs/data.md describes. A reader adds to
 * `readings` each way in which the data fits its layout. It changes nothing else, and knows no
 * other reader. */
#pragma once

#include "dataset/reading.h"

/* Each is in the file read_NAME.c. */
void gsc_read_voc(const gsc_inventory *inventory, GPtrArray *readings);
void gsc_read_xml(const gsc_inventory *inventory, GPtrArray *readings);
void gsc_read_folders(const gsc_inventory *inventory, GPtrArray *readings);

/* `files` are from gsc_label_files. Each column that may hold the labels gives a reading. */
void gsc_read_lists(const gsc_inventory *inventory, const GPtrArray *files, GPtrArray *readings);

/* In overlay.c: what label files add to a reading whose labels come from elsewhere. */

/* Takes the splits of those of `files` that the reading does not account for. */
void gsc_overlay_splits(gsc_reading *reading, const GPtrArray *files);

/* Takes the groups of any that have the column for them. */
void gsc_overlay_groups(gsc_reading *reading, const GPtrArray *files);
