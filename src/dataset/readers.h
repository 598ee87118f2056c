/* The ways in which data sets lie on disk, which docs/data.md describes. A reader gives the reading
 * of its layout, or NULL if the data does not fit that. It changes nothing else, and knows no other
 * reader. */
#pragma once

#include "dataset/reading.h"
#include "dataset/sheet.h"

/* In label_files.c: a sheet for each file beside the images, or for the one that was named and
 * those of the other splits. It gives labels, splits or groups only if it names the images. One in
 * another format, or for a single image, has no rows. Train's come before val's. */
GPtrArray *gsc_label_files(const gsc_inventory *inventory);

/* How many of the words in a file of any form name images. */
size_t gsc_images_mentioned(const gsc_sheet *sheet);

/* The names of one or more sheets. It is a doubt if several of them are for one split. */
const char *gsc_label_files_named(gsc_reading *reading, GPtrArray *sheets);

/* In overlay.c: what the sheets add to a reading whose labels come from elsewhere, as train.txt
 * with a name a line gives splits to class folders. */
void gsc_overlay_splits(gsc_reading *reading, const GPtrArray *sheets);
void gsc_overlay_groups(gsc_reading *reading, const GPtrArray *sheets);

/* In unread_files.c: adds a doubt if an unused file seems to hold labels while folders are taken
 * for classes, or to give a split that would be drawn. Others count as left out. If the reading has
 * no layout, it says why each table gives no labels. */
void gsc_check_unread_files(gsc_reading *reading, const GPtrArray *sheets);

/* Each is in the file read_NAME.c. */
gsc_reading *gsc_read_voc(const gsc_inventory *inventory);
gsc_reading *gsc_read_xml(const gsc_inventory *inventory);
gsc_reading *gsc_read_folders(const gsc_inventory *inventory);

/* There must be `sheets`, all with labels. Of several columns that may hold those, it reads the one
 * with the number `pick`. */
gsc_reading *gsc_read_lists(const gsc_inventory *inventory, GPtrArray *sheets, size_t pick);

/* In choose.c, the one place that decides: by a key, then by a format or a heading that is meant
 * for labels, and then by the only reading that is left. It adds the splits and groups that other
 * files give. If none or several remain, the result has no items, and its faults name the key. */
gsc_reading *gsc_choose_reading(const gsc_inventory *inventory);
