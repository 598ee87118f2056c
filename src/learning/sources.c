#include "learning/sources.h"

#include <string.h>

#include "core/matrix.h"
#include "core/random.h"
#include <gsc/tree.h>

/* k-means on descriptors of length 1, which clusters them by shape whatever their gain. */
static gsc_status spherical(gsc_tree *tree, gsc_view descriptors,
                            const gsc_hkmeans_options *options, gsc_error *error) {
    *tree = (gsc_tree){0};
    gsc_auto(gsc_matrix) shapes = {0};
    GSC_CHECK(gsc_first_words(&shapes, descriptors, GSC_START_UNIT, error));
    return gsc_hkmeans(tree, gsc_matrix_view(shapes), options, error);
}

/* Rows drawn without replacement, under a root at zero. Equal rows give equal words. */
static gsc_status drawn(gsc_tree *tree, gsc_view descriptors, const gsc_hkmeans_options *options,
                        gsc_error *error) {
    *tree = (gsc_tree){0};
    const size_t count = gsc_min(options->branching, descriptors.rows), n = descriptors.cols;
    gsc_auto(gsc_arena) arena = {0};
    size_t *chosen = gsc_arena_take(&arena, count, sizeof *chosen);
    float *centres = gsc_arena_zeros(&arena, (count + 1) * n, sizeof *centres);
    float *children = gsc_arena_zeros(&arena, count + 1, sizeof *children);
    if (arena.failed)
        return gsc_no_memory(error);
    gsc_random random = gsc_random_stream(options->seed, 0);
    gsc_random_subset(&random, descriptors.rows, count, chosen);
    for (size_t j = 0; j < count; j++)
        memcpy(centres + (j + 1) * n, gsc_view_row(descriptors, chosen[j]), n * sizeof *centres);
    children[0] = (float)count;
    return gsc_tree_from_arrays(tree, (gsc_view){centres, count + 1, n},
                                (gsc_view){children, count + 1, 1}, error);
}

const gsc_source gsc_sources[] = {
    {"tree", .iterates = true, .make = gsc_hkmeans},
    {"kmeans", .flat = true, .iterates = true, .make = gsc_hkmeans},
    {"spherical", .flat = true, .iterates = true, .make = spherical},
    {"random", .flat = true, .make = drawn},
    {"file", .flat = true, .given = true, .make = drawn},
    {0},
};
