/* Coding by a vocabulary tree: from the root, each descriptor goes to the nearest child until it
 * reaches a leaf.
 *
 * Descriptors descend together. Those at a node are labelled in one call to the kernel, and their
 * row numbers are then sorted by child, so that each child's are again one stretch of a list. */
#include <string.h>

#include "coding/sparse_rows.h"
#include "core/error.h"
#include "core/matrix.h"
#include "kernels/nearest.h"
#include <gsc/tree.h>

/* How many descriptors descend together. */
enum { BATCH = 8192 };

typedef struct {
    size_t children;
    size_t number;      /* the first child's among the nodes, or a leaf's among the words */
    gsc_panels centres; /* the children's */
} node;

typedef struct {
    const node *nodes;
    size_t widest; /* the most children that a node has */
} lookup;

/* A stretch of the row numbers that has reached a node. */
typedef struct {
    const node *at;
    size_t first, count;
} party;

typedef struct {
    uint32_t *rows, *labels, *sorted, *words; /* an entry a descriptor */
    party *waiting;                           /* a stack; each entry has one row or more */
    size_t *starts;
} workspace;

static gsc_status prepare(gsc_coder *coder, gsc_error *error) {
    const gsc_tree *tree = coder->prepared;
    gsc_view centres = gsc_matrix_view(tree->centres);
    size_t floats = 0;
    for (size_t i = 0; i < centres.rows; i++)
        floats += gsc_panels_size((size_t)tree->children.data[i], centres.cols);
    lookup *self = gsc_arena_take(&coder->arena, 1, sizeof *self);
    node *nodes = gsc_arena_take(&coder->arena, centres.rows, sizeof *nodes);
    float *memory = gsc_arena_take(&coder->arena, floats, sizeof *memory);
    float *kept = gsc_arena_take(&coder->arena, centres.rows, centres.cols * sizeof *kept);
    if (!self || !nodes || !memory || !kept)
        return gsc_no_memory(error);
    centres.data = memcpy(kept, centres.data, centres.rows * centres.cols * sizeof *kept);

    *self = (lookup){.nodes = nodes};
    for (size_t i = 0, child = 1, word = 0; i < centres.rows; i++) {
        const size_t children = (size_t)tree->children.data[i];
        if (!children) {
            nodes[i] = (node){.number = word++};
            continue;
        }
        nodes[i] = (node){children, child,
                          gsc_panels_pack(coder->options.kernel,
                                          gsc_view_rows(centres, child, children), memory)};
        memory += gsc_panels_size(children, centres.cols);
        child += children;
        self->widest = gsc_max(self->widest, children);
    }
    coder->prepared = self;
    return GSC_OK;
}

/* Sets `work->words` to each descriptor's leaf, and returns the sum of their squared distances. */
static double descend(const gsc_coder *coder, gsc_view batch, const workspace *work) {
    const lookup *self = coder->prepared;
    double energy = 0;
    for (size_t i = 0; i < batch.rows; i++)
        work->rows[i] = (uint32_t)i;
    work->waiting[0] = (party){self->nodes, 0, batch.rows};
    for (size_t waiting = 1; waiting;) {
        const party next = work->waiting[--waiting];
        const node *at = next.at;
        uint32_t *rows = work->rows + next.first;
        if (!at->children) {
            const float *word = gsc_view_row(coder->dictionary, at->number);
            for (size_t i = 0; i < next.count; i++) {
                work->words[rows[i]] = (uint32_t)at->number;
                energy += gsc_squared_distance(gsc_view_row(batch, rows[i]), word, batch.cols);
            }
            continue;
        }
        gsc_nearest(at->centres, (gsc_selection){batch, rows, next.count}, work->labels, NULL);
        gsc_sort_by_label(rows, work->labels, next.count, at->children, work->sorted, work->starts);
        memcpy(rows, work->sorted, next.count * sizeof *rows);
        for (size_t j = at->children; j-- > 0;)
            if (work->starts[j + 1] > work->starts[j])
                work->waiting[waiting++] =
                    (party){&self->nodes[at->number + j], next.first + work->starts[j],
                            work->starts[j + 1] - work->starts[j]};
    }
    return energy;
}

static gsc_status solve(gsc_code *code, gsc_view group, gsc_error *error) {
    const lookup *self = code->coder->prepared;
    const size_t size = gsc_min(BATCH, group.rows);
    workspace work;
    work.rows = gsc_arena_take(&code->arena, size, sizeof *work.rows);
    work.labels = gsc_arena_take(&code->arena, size, sizeof *work.labels);
    work.sorted = gsc_arena_take(&code->arena, size, sizeof *work.sorted);
    work.words = gsc_arena_take(&code->arena, size, sizeof *work.words);
    work.waiting = gsc_arena_take(&code->arena, size, sizeof *work.waiting);
    work.starts = gsc_arena_take(&code->arena, self->widest + 1, sizeof *work.starts);
    gsc_status status =
        code->arena.failed ? gsc_no_memory(error) : gsc_sparse_rows_start(code, error);

    const float one = 1;
    for (size_t first = 0; status == GSC_OK && first < group.rows; first += size) {
        const gsc_view batch = gsc_view_rows(group, first, gsc_min(size, group.rows - first));
        code->summary.objective += descend(code->coder, batch, &work) / 2;
        for (size_t i = 0; status == GSC_OK && i < batch.rows; i++)
            status = gsc_sparse_rows_append(code, &work.words[i], &one, 1, error);
    }
    if (status == GSC_OK)
        gsc_sparse_rows_finish(code);
    return status;
}

gsc_status gsc_coder_from_tree(gsc_coder **coder, const gsc_tree *tree,
                               const gsc_coding_options *options, gsc_error *error) {
    static const gsc_algorithm algorithm = {prepare, solve, gsc_sparse_rows_visit};
    const gsc_coding_options used = {
        .method = GSC_METHOD_VQ, .kernel = options->kernel, .cancel = options->cancel};
    gsc_tree argument = *tree;
    gsc_matrix leaves;
    *coder = NULL;
    gsc_status status = gsc_tree_leaves(tree, &leaves, error);
    if (status == GSC_OK)
        status =
            gsc_coder_new_with(coder, &algorithm, &argument, gsc_matrix_view(leaves), &used, error);
    gsc_matrix_free(&leaves);
    return status;
}
