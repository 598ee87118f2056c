/* The ways in which data sets lie on disk, which docs/data.md describes. A reader gives the reading
 * of its layout, or NULL if the data does not fit that. It changes nothing else, and knows no other
 * reader. */
#pragma once

#include "dataset/reading.h"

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
