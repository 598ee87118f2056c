/* The files of a data set that may give labels, splits or groups. A file counts by what it holds:
 * it must name the images. */
#pragma once

#include "dataset/reading.h"
#include "dataset/sheet.h"

/* A sheet for each file beside the images, or for the one that was named and those of the other
 * splits. One in another format, or for a single image, has no rows. Train's come before val's. */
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
