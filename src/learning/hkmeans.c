/* Hierarchical k-means (Nister and Stewenius 2006): k-means splits the descriptors among the root's
 * children, then each child's among its own, and so on.
 *
 * The tree grows a level at a time. The descriptors never move: a node owns a stretch of one list
 * of row numbers, and splitting it sorts that stretch by child. So the nodes of a level can be
 * split in parallel, each with the random stream of its number. */
#include <gsc/tree.h>

#include <stdlib.h>
#include <string.h>

#include "core/blas.h"
#include "core/matrix.h"
#include "kernels/cpu.h"
#include "learning/kmeans.h"

/* For k-means at each node; see gsc_kmeans_options. */
static const size_t SAMPLE = 1024, SAMPLE_FOR_MANY = 256;
static const double TOLERANCE = 0.005;

typedef struct {
    const float *centre;
    size_t first, count; /* its stretch of the rows */
    gsc_matrix children; /* their centres; none for a leaf */
    size_t *starts;      /* where their stretches start within this one, and the last one ends */
} node;

typedef struct {
    gsc_view descriptors;
    gsc_hkmeans_options options;
    uint32_t *rows, *labels, *sorted; /* an entry a descriptor; the last two are workspace */
    node *nodes;
    size_t node_count;
    gsc_arena arena;
} builder;

static void builder_free(builder *self) {
    for (size_t number = 0; number < self->node_count; number++) {
        gsc_matrix_free(&self->nodes[number].children);
        free(self->nodes[number].starts);
    }
    free(self->nodes);
    gsc_arena_free(&self->arena);
}

gsc_hkmeans_options gsc_hkmeans_defaults(void) {
    return (gsc_hkmeans_options){.branching = 10, .depth = 4, .iterations = 30, .threads = 1};
}

static gsc_status check_problem(gsc_view descriptors, gsc_hkmeans_options *options,
                                gsc_error *error) {
    if (options->branching < 2)
        return GSC_FAIL(error, GSC_INVALID, "a tree's branching must be 2 or more, not %zu",
                        options->branching);
    if (!options->depth)
        return GSC_FAIL(error, GSC_INVALID, "a tree's depth must be 1 or more");
    if (!options->iterations)
        return GSC_FAIL(error, GSC_INVALID, "k-means needs 1 iteration or more");
    const size_t threads = (size_t)(options->threads < 0 ? 0 : options->threads);
    GSC_CHECK(gsc_threads_check(threads, error));
    options->threads = (int)gsc_blas_threads(threads);
    if (!descriptors.rows || !descriptors.cols)
        return GSC_FAIL(error, GSC_INVALID, "there are no descriptors to learn a tree from");
    if (descriptors.rows > UINT32_MAX)
        return GSC_FAIL(error, GSC_INVALID, "%zu descriptors are too many for a tree",
                        descriptors.rows);
    return gsc_kernel_resolve(&options->kernel, error);
}

/* Makes the root, which owns every descriptor. Their mean shows whether all are finite. */
static gsc_status plant(builder *self, gsc_error *error) {
    const gsc_view x = self->descriptors;
    float *mean = gsc_arena_take(&self->arena, x.cols, sizeof *mean);
    self->rows = gsc_arena_take(&self->arena, x.rows, sizeof *self->rows);
    self->labels = gsc_arena_take(&self->arena, x.rows, sizeof *self->labels);
    self->sorted = gsc_arena_take(&self->arena, x.rows, sizeof *self->sorted);
    self->nodes = malloc(sizeof *self->nodes);
    if (self->arena.failed || !self->nodes || !gsc_view_mean(x, self->options.threads, mean))
        return gsc_no_memory(error);
    for (size_t i = 0; i < x.rows; i++)
        self->rows[i] = (uint32_t)i;
    if (!gsc_view_is_finite((gsc_view){mean, 1, x.cols}))
        return GSC_FAIL(error, GSC_INVALID, "the descriptors hold NaN or infinity");
    self->nodes[self->node_count++] = (node){.centre = mean, .count = x.rows};
    return GSC_OK;
}

/* Finds a node's children, if it has two clusters or more. Those of the `last` level get no
 * descriptors. False if memory runs out or the work is cancelled. */
static bool split(const builder *self, size_t number, bool last, int threads) {
    node *parent = &self->nodes[number];
    uint32_t *rows = self->rows + parent->first, *labels = self->labels + parent->first;
    uint32_t *sorted = self->sorted + parent->first;
    const bool many = self->options.branching >= GSC_KMEANS_MANY;
    const gsc_kmeans_options options = {.centres = self->options.branching,
                                        .iterations = self->options.iterations,
                                        .tolerance = TOLERANCE,
                                        .sample = many ? SAMPLE_FOR_MANY : SAMPLE,
                                        .threads = threads,
                                        .kernel = self->options.kernel,
                                        .cancel = self->options.cancel};
    gsc_random random = gsc_random_stream(self->options.seed, number);
    const gsc_selection members = {self->descriptors, rows, parent->count};
    if (gsc_kmeans(&parent->children, last ? NULL : labels, members, &options, &random, NULL) !=
        GSC_OK)
        return false;
    if (parent->children.rows < 2) {
        gsc_matrix_free(&parent->children);
        return true;
    }
    parent->starts = calloc(parent->children.rows + 1, sizeof *parent->starts);
    if (!parent->starts || last)
        return parent->starts != NULL;
    gsc_sort_by_label(rows, labels, parent->count, parent->children.rows, sorted, parent->starts);
    memcpy(rows, sorted, parent->count * sizeof *rows);
    return true;
}

/* Splits the nodes from `first` on. The root's one split uses all the threads. */
static gsc_status split_level(const builder *self, size_t first, bool last, gsc_error *error) {
    bool done = true;
    if (first == 0) {
        done = split(self, 0, last, self->options.threads);
    } else {
#pragma omp parallel for num_threads(self->options.threads) schedule(dynamic) reduction(&& : done)
        for (size_t number = first; number < self->node_count; number++)
            done = done && split(self, number, last, 1);
    }
    if (done)
        return GSC_OK;
    gsc_cancel cancel = self->options.cancel;
    cancel.interval = 0;
    return gsc_cancelled(cancel) ? gsc_stopped(error) : gsc_no_memory(error);
}

/* Appends the children of the nodes from `first` on. */
static gsc_status add_level(builder *self, size_t first, gsc_error *error) {
    const size_t end = self->node_count;
    size_t total = end;
    for (size_t number = first; number < end; number++)
        total += self->nodes[number].children.rows;
    node *nodes = reallocarray(self->nodes, total, sizeof *nodes);
    if (!nodes)
        return gsc_no_memory(error);
    self->nodes = nodes;
    for (const node *parent = nodes + first; parent < nodes + end; parent++)
        for (size_t j = 0; j < parent->children.rows; j++)
            nodes[self->node_count++] = (node){.centre = gsc_matrix_row(parent->children, j),
                                               .first = parent->first + parent->starts[j],
                                               .count = parent->starts[j + 1] - parent->starts[j]};
    return GSC_OK;
}

static gsc_status harvest(builder *self, gsc_tree *tree, gsc_error *error) {
    const size_t count = self->node_count, n = self->descriptors.cols;
    float *centres = gsc_arena_take(&self->arena, count * n, sizeof *centres);
    float *children = gsc_arena_take(&self->arena, count, sizeof *children);
    if (self->arena.failed)
        return gsc_no_memory(error);
    for (size_t number = 0; number < count; number++) {
        memcpy(centres + number * n, self->nodes[number].centre, n * sizeof *centres);
        children[number] = (float)self->nodes[number].children.rows;
    }
    return gsc_tree_from_arrays(tree, (gsc_view){centres, count, n}, (gsc_view){children, count, 1},
                                error);
}

gsc_status gsc_hkmeans(gsc_tree *tree, gsc_view descriptors, const gsc_hkmeans_options *options,
                       gsc_error *error) {
    *tree = (gsc_tree){0};
    gsc_auto(builder) self = {.descriptors = descriptors, .options = *options};
    GSC_CHECK(check_problem(descriptors, &self.options, error));
    GSC_CHECK(plant(&self, error));
    GSC_SERIAL_BLAS;
    for (size_t level = 0, first = 0; level < options->depth && first < self.node_count; level++) {
        const size_t end = self.node_count;
        GSC_CHECK(split_level(&self, first, level + 1 == options->depth, error));
        GSC_CHECK(add_level(&self, first, error));
        first = end;
    }
    return harvest(&self, tree, error);
}
