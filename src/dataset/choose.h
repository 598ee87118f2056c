/* The one place that decides how a data set is read. A key decides, then a format or a heading that
 * is meant for labels, and then the only reading that is left. */
#pragma once

#include "dataset/reading.h"

/* The reading, with the splits and groups that other files give it. If none or several remain, it
 * has no items, and its faults name the key that decides. It borrows from the label files,
 * which the caller gets in `files` and frees. */
gsc_reading *gsc_choose_reading(const gsc_inventory *inventory, GPtrArray **files);
