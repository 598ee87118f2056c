/* What label files add to a reading whose labels come from elsewhere, as train.txt with a name a
 * line gives splits to class folders. */
#pragma once

#include "dataset/reading.h"

/* Takes the splits of those of `files` that the reading does not account for. */
void gsc_overlay_splits(gsc_reading *reading, const GPtrArray *files);

/* Takes the groups of any that have the column for them. */
void gsc_overlay_groups(gsc_reading *reading, const GPtrArray *files);
