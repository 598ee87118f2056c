/* Hierarchical k-means: learning a vocabulary tree. */
#pragma once

#include "coding/tree.h"

typedef struct {
    size_t branching;  /* the most children of a node, 2 or more; default 10 */
    size_t depth;      /* the most levels below the root, 1 or more; default 4 */
    size_t iterations; /* the most Lloyd steps at a node, 1 or more; default 30 */
    uint64_t seed;     /* default 0 */
    int threads;       /* 1 or more; default 1. The tree does not depend on it. */
    gsc_kernel kernel; /* default GSC_KERNEL_AUTO */
} gsc_hkmeans_options;

gsc_hkmeans_options gsc_hkmeans_defaults(void);

/* Learns a tree of at most branching ^ depth leaves; it has fewer where a node runs out of distinct
 * descriptors. The caller frees it.
 * Errors: GSC_INVALID for an option, no descriptors, NaN or infinity, and GSC_NO_MEMORY; the tree
 * is then zeroed. */
gsc_status gsc_hkmeans(gsc_tree *tree, gsc_view descriptors, const gsc_hkmeans_options *options,
                       gsc_error *error);
