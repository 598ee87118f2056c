/* The dictionary that learning starts from. */
#pragma once

#include <gsc/core.h>

typedef enum {
    GSC_START_UNIT = 0,  /* each centroid is scaled to length 1 */
    GSC_START_CENTROIDS, /* all are scaled by one factor, so that the longest has length 1 */
    GSC_START_PLAIN,     /* they stay as they are */
} gsc_start;

/* Makes words from centroids, such as those of gsc_tree_leaves, in their order. A zero centroid
 * cannot be scaled, and is left out unless they stay plain. The caller frees the words.
 * Errors: GSC_INVALID if all are zero or any is not finite, and GSC_NO_MEMORY; `words` is then
 * empty. */
gsc_status gsc_first_words(gsc_matrix *words, gsc_view centroids, gsc_start start,
                           gsc_error *error);
