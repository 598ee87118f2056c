/* Arrays in a caller's memory, read as the files that would hold them. Errors do not name them. */
#pragma once

#include <gsc/images.h>

#include "formats/npy.h"

/* Refuses an array whose type or shape is not that of pixels, or else not that of descriptors. */
bool gsc_array_check(const gsc_input *array, bool pixels, GError **error);

/* Takes an array that has passed the check, and fills a zeroed struct. The caller clears it
 * even on failure. */
bool gsc_array_to_descriptors(const gsc_input *array, bool channels_first,
                              gsc_npy_descriptors *descriptors, GError **error);

/* The shape that gsc_array_to_descriptors gives, without the values. */
gsc_npy_descriptors gsc_array_shape(const gsc_input *array, bool channels_first);
