/* Reads a label file: CSV, a list parted by spaces, JSON or JSON Lines. */
#pragma once

#include "dataset/inventory.h"
#include "dataset/sheet.h"

/* Also finds its header and the column that names the images. It has faults if it is not well
 * formed. */
gsc_sheet gsc_sheet_read(const gsc_inventory *inventory, const char *path);
