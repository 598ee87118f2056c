/* The stored form of a vocabulary tree. */
#include <gsc/tree.h>

#include <math.h>
#include <string.h>

#include "core/matrix.h"

/* In breadth-first order, a node's children follow those of the nodes before it. So the counts are
 * a tree's if each node but the root is a child of an earlier one, and no child is missing. */
static gsc_status check_children(gsc_view children, gsc_error *error) {
    size_t reached = 1;
    for (size_t node = 0; node < children.rows; node++) {
        const float count = children.data[node];
        if (node >= reached)
            return GSC_FAIL(error, GSC_INVALID, "node %zu of the tree has no parent", node);
        if (!(count >= 0 && count <= (float)(children.rows - reached) && count == floorf(count)))
            return GSC_FAIL(error, GSC_INVALID, "node %zu of a tree of %zu cannot have %g children",
                            node, children.rows, count);
        reached += (size_t)count;
    }
    return GSC_OK;
}

static gsc_status check_arrays(gsc_view centres, gsc_view children, gsc_error *error) {
    if (!centres.rows || !centres.cols)
        return GSC_FAIL(error, GSC_INVALID, "the tree is empty");
    if (centres.rows > GSC_TREE_MAX_NODES)
        return GSC_FAIL(error, GSC_INVALID, "the tree has %zu nodes, but the most is %d",
                        centres.rows, GSC_TREE_MAX_NODES);
    if (children.rows != centres.rows || children.cols != 1)
        return GSC_FAIL(error, GSC_INVALID,
                        "the tree has %zu centres, so its counts of children must be %zu x 1, "
                        "not %zu x %zu",
                        centres.rows, centres.rows, children.rows, children.cols);
    if (!gsc_view_is_finite(centres))
        return GSC_FAIL(error, GSC_INVALID, "the tree's centres hold NaN or infinity");
    return check_children(children, error);
}

gsc_status gsc_tree_from_arrays(gsc_tree *tree, gsc_view centres, gsc_view children,
                                gsc_error *error) {
    *tree = (gsc_tree){0};
    GSC_CHECK(check_arrays(centres, children, error));
    if (gsc_matrix_copy(&tree->centres, centres, error) ||
        gsc_matrix_copy(&tree->children, children, error)) {
        gsc_tree_free(tree);
        return GSC_NO_MEMORY;
    }
    for (size_t node = 0; node < children.rows; node++)
        tree->leaves += children.data[node] == 0;
    return GSC_OK;
}

void gsc_tree_free(gsc_tree *tree) {
    gsc_matrix_free(&tree->centres);
    gsc_matrix_free(&tree->children);
    tree->leaves = 0;
}

gsc_status gsc_tree_leaves(const gsc_tree *tree, gsc_matrix *leaves, gsc_error *error) {
    GSC_CHECK(gsc_matrix_new(leaves, tree->leaves, tree->centres.cols, error));
    for (size_t node = 0, word = 0; node < tree->centres.rows; node++)
        if (tree->children.data[node] == 0)
            memcpy(gsc_matrix_row(*leaves, word++), gsc_matrix_row(tree->centres, node),
                   leaves->cols * sizeof(float));
    return GSC_OK;
}
