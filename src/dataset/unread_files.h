/* The files that a reading does not use. */
#pragma once

#include "dataset/reading.h"

/* Adds a doubt if one seems to hold labels while folders are taken for classes, or to give a split
 * that would be drawn. Others count as left out. `files` are from gsc_label_files. If the reading
 * has no layout, it says why each table gives no labels. */
void gsc_check_unread_files(gsc_reading *reading, const GPtrArray *files);
