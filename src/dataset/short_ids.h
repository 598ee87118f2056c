/* Ids go into results that are shared, so none names a place outside the data set. */
#pragma once

#include <glib.h>

/* Maps each of these ids that is absolute or climbs with ".." to its last names: as few as tell all
 * the ids apart, and the same number for each. The table owns its keys and its values. */
GHashTable *gsc_short_ids(const GPtrArray *ids);
