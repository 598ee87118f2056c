/* A vocabulary tree, and the coder that sends each descriptor down it to a leaf. */
#pragma once

#include <gsc/coding.h>

/* Up to here a float holds every whole number. */
enum { GSC_TREE_MAX_NODES = 1 << 24 };

/* The nodes are in breadth-first order: the root, its children, their children, and so on. The
 * words are the leaves, in that order. To store a tree, store its two matrices. A zeroed struct
 * may be freed. */
typedef struct {
    gsc_matrix centres;  /* nodes x n */
    gsc_matrix children; /* nodes x 1: how many children each node has; 0 for a leaf */
    size_t leaves;
} gsc_tree;

/* Makes a tree from copies of the two matrices.
 * Errors: GSC_INVALID if they are not a tree's, and GSC_NO_MEMORY; the tree is then zeroed. */
gsc_status gsc_tree_from_arrays(gsc_tree *tree, gsc_view centres, gsc_view children,
                                gsc_error *error);

void gsc_tree_free(gsc_tree *tree);

/* Makes the matrix of the leaves' centres, which the caller frees. Errors: GSC_NO_MEMORY. */
gsc_status gsc_tree_leaves(const gsc_tree *tree, gsc_matrix *leaves, gsc_error *error);

/* Makes a coder whose code is 1 at each descriptor's leaf, so that its norms are the histogram.
 * Its objective is |X - A D|^2 / 2, with lambda and gap 0. It does not refer to the tree later.
 * Errors: GSC_INVALID for the kernel, and GSC_NO_MEMORY; `*coder` is then NULL. */
gsc_status gsc_coder_from_tree(gsc_coder **coder, const gsc_tree *tree, gsc_kernel kernel,
                               gsc_error *error);
