/* Vector quantisation: a descriptor's code is 1 at one word. In a vocabulary tree, it goes from the
 * root to the nearest child, the first of equals, until it reaches a leaf. Plain VQ is a root whose
 * children are all the words.
 *
 * Descriptors descend together. Those at a node are labelled in one call to the kernel, and their
 * row numbers are then sorted by child, so that each child's are again one stretch of a list. */
#include <stdatomic.h>
#include <string.h>

#include "coding/coder.h"
#include "core/matrix.h"
#include "kernels/nearest.h"
#include <gsc/tree.h>

enum {
    TREE_BATCH = 8192, /* descriptors that descend together */
    PLAIN_BATCH = 960, /* the same where each meets every word, so that a solve can stop soon */
    FEW = 40, /* rows that can be measured against centres in the time that packing takes */
};

typedef struct node {
    gsc_view centres;      /* of its children; none for a leaf */
    struct node *children; /* NULL if they are all leaves */
    uint32_t word;         /* then the first one's, or a leaf's own */
    atomic_bool packed;
    atomic_size_t rows; /* that it was given until then */
    float *memory;
    gsc_panels panels;
} node;

/* A stretch of the row numbers that has reached a node. */
typedef struct {
    node *at;
    size_t first, count;
} party;

typedef struct {
    uint32_t *rows, *labels, *sorted, *words; /* an entry a descriptor */
    party *waiting;                           /* a stack; each entry has one row or more */
    size_t *starts;
} workspace;

static gsc_status prepare_plain(gsc_coder *coder, gsc_error *error) {
    const gsc_view words = coder->dictionary;
    node *root = coder->prepared = gsc_arena_take(&coder->arena, 1, sizeof *root);
    float *memory =
        gsc_arena_take(&coder->arena, gsc_panels_size(words.rows, words.cols), sizeof *memory);
    if (!root || !memory)
        return gsc_no_memory(error);
    *root = (node){.centres = words, .memory = memory};
    return GSC_OK;
}

static gsc_status prepare_tree(gsc_coder *coder, gsc_error *error) {
    const gsc_tree *tree = coder->prepared;
    const size_t count = tree->centres.rows, cols = tree->centres.cols;
    size_t floats = 0;
    for (size_t i = 0; i < count; i++)
        floats += gsc_panels_size((size_t)tree->children.data[i], cols);
    node *nodes = coder->prepared = gsc_arena_take(&coder->arena, count, sizeof *nodes);
    float *memory = gsc_arena_take(&coder->arena, floats, sizeof *memory);
    float *kept = gsc_arena_take(&coder->arena, count, cols * sizeof *kept);
    if (!nodes || !memory || !kept)
        return gsc_no_memory(error);
    memcpy(kept, tree->centres.data, count * cols * sizeof *kept);
    /* Backwards, so that a node's children are ready before it. */
    for (size_t i = count, child = count, word = tree->leaves; i-- > 0;) {
        const size_t children = (size_t)tree->children.data[i];
        child -= children;
        nodes[i] = (node){{kept + child * cols, children, cols},
                          .word = children ? nodes[child].word : (uint32_t)--word,
                          .memory = memory};
        for (size_t j = 0; j < children; j++)
            if (nodes[child + j].centres.rows)
                nodes[i].children = nodes + child;
        memory += gsc_panels_size(children, cols);
    }
    return GSC_OK;
}

/* Returns false if a centre is not finite. */
static bool label(node *at, gsc_kernel kernel, gsc_selection rows, uint32_t *labels) {
    if (!at->packed && atomic_fetch_add(&at->rows, rows.count) + rows.count > FEW) {
#pragma omp critical(gsc_vq)
        if (!at->packed) {
            at->panels = gsc_panels_pack(kernel, at->centres, at->memory);
            at->packed = true;
        }
    }
    if (!at->packed || !at->panels.finite || rows.count == 1)
        return gsc_nearest_from(kernel, at->centres, 0, 1, rows, labels);
    gsc_nearest(at->panels, rows, labels, NULL);
    return true;
}

/* Sets `work->words` to each descriptor's leaf. Returns false if a centre is not finite. */
static bool descend(const gsc_coder *coder, gsc_view batch, const workspace *work) {
    for (size_t i = 0; i < batch.rows; i++)
        work->rows[i] = (uint32_t)i;
    work->waiting[0] = (party){coder->prepared, 0, batch.rows};
    for (size_t waiting = 1; waiting;) {
        const party next = work->waiting[--waiting];
        const size_t children = next.at->centres.rows;
        uint32_t *rows = work->rows + next.first;
        if (children && !label(next.at, coder->options.kernel,
                               (gsc_selection){batch, rows, next.count}, work->labels))
            return false;
        if (!next.at->children) {
            for (size_t i = 0; i < next.count; i++)
                work->words[rows[i]] = next.at->word + (children ? work->labels[i] : 0);
            continue;
        }
        gsc_sort_by_label(rows, work->labels, next.count, children, work->sorted, work->starts);
        memcpy(rows, work->sorted, next.count * sizeof *rows);
        for (size_t j = children; j-- > 0;)
            if (work->starts[j + 1] > work->starts[j])
                work->waiting[waiting++] =
                    (party){next.at->children + j, next.first + work->starts[j],
                            work->starts[j + 1] - work->starts[j]};
    }
    return true;
}

static gsc_status solve(gsc_code *code, gsc_view group, gsc_error *error) {
    const gsc_view words = code->coder->dictionary;
    const node *root = code->coder->prepared;
    const size_t size = gsc_min(root->children ? TREE_BATCH : PLAIN_BATCH, group.rows);
    workspace work;
    work.rows = gsc_arena_take(&code->arena, size, sizeof *work.rows);
    work.labels = gsc_arena_take(&code->arena, size, sizeof *work.labels);
    work.sorted = gsc_arena_take(&code->arena, size, sizeof *work.sorted);
    work.words = gsc_arena_take(&code->arena, size, sizeof *work.words);
    work.waiting = gsc_arena_take(&code->arena, size, sizeof *work.waiting);
    work.starts = gsc_arena_take(&code->arena, words.rows + 1, sizeof *work.starts);
    gsc_status status = gsc_sparse_rows_start(code, error);

    const float one = 1;
    for (size_t first = 0; status == GSC_OK && first < group.rows; first += size) {
        const gsc_view batch = gsc_view_rows(group, first, gsc_min(size, group.rows - first));
        if (!descend(code->coder, batch, &work))
            return gsc_words_not_finite(error);
        for (size_t i = 0; status == GSC_OK && i < batch.rows; i++) {
            const float *word = gsc_view_row(words, work.words[i]);
            code->summary.objective +=
                gsc_squared_distance(gsc_view_row(batch, i), word, batch.cols) / 2;
            status = gsc_sparse_rows_append(code, &work.words[i], &one, 1, error);
        }
    }
    return status;
}

const gsc_algorithm gsc_vq_algorithm = {prepare_plain, solve, gsc_sparse_rows_visit};

gsc_status gsc_coder_from_tree(gsc_coder **coder, const gsc_tree *tree,
                               const gsc_coding_options *options, gsc_error *error) {
    static const gsc_algorithm algorithm = {prepare_tree, solve, gsc_sparse_rows_visit};
    const gsc_coding_options used = {
        .method = GSC_METHOD_VQ, .kernel = options->kernel, .cancel = options->cancel};
    gsc_tree argument = *tree;
    gsc_auto(gsc_matrix) leaves = {0};
    *coder = NULL;
    GSC_CHECK(gsc_tree_leaves(tree, &leaves, error));
    return gsc_coder_make(coder, &algorithm, &argument, gsc_matrix_view(leaves), false, &used,
                          error);
}
