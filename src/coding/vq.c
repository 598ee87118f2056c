/* Vector quantisation: a descriptor's code is 1 at its nearest word, the first of equals. */
#include "coding/sparse_rows.h"
#include "core/error.h"
#include "core/matrix.h"
#include "kernels/nearest.h"

enum {
    BATCH = 960,
    FEW = 24, /* rows that can be measured against the words in the time that packing takes */
};

typedef struct {
    gsc_panels panels; /* empty until the coder has been given more than a few rows */
    float *memory;
    size_t rows;
} lookup;

static gsc_status prepare(gsc_coder *coder, gsc_error *error) {
    const gsc_view words = coder->dictionary;
    lookup *self = gsc_arena_zeros(&coder->arena, 1, sizeof *self);
    float *memory =
        gsc_arena_take(&coder->arena, gsc_panels_size(words.rows, words.cols), sizeof *memory);
    if (!self || !memory)
        return gsc_no_memory(error);
    self->memory = memory;
    coder->prepared = self;
    return GSC_OK;
}

static gsc_status solve(gsc_code *code, gsc_view group, gsc_error *error) {
    const gsc_view words = code->coder->dictionary;
    const gsc_kernel kernel = code->coder->options.kernel;
    lookup *self = code->coder->prepared;
    bool packed;
#pragma omp critical(gsc_vq)
    {
        if (self->rows <= FEW && (self->rows += group.rows) > FEW)
            self->panels = gsc_panels_pack(kernel, words, self->memory);
        packed = self->rows > FEW && group.rows > 1;
    }
    const float one = 1;
    uint32_t rows[BATCH], labels[BATCH];
    for (uint32_t i = 0; i < BATCH; i++)
        rows[i] = i;

    gsc_status status = gsc_sparse_rows_start(code, error);
    for (size_t first = 0; status == GSC_OK && first < group.rows; first += BATCH) {
        const gsc_view batch = gsc_view_rows(group, first, gsc_min(BATCH, group.rows - first));
        if (packed)
            gsc_nearest(self->panels, (gsc_selection){batch, rows, batch.rows}, labels, NULL);
        for (size_t i = 0; status == GSC_OK && i < batch.rows; i++) {
            if (!packed)
                labels[i] = gsc_nearest_from(kernel, words, 0, 1, gsc_view_row(batch, i));
            const float *word = gsc_view_row(words, labels[i]);
            code->summary.objective +=
                gsc_squared_distance(gsc_view_row(batch, i), word, batch.cols) / 2;
            status = gsc_sparse_rows_append(code, &labels[i], &one, 1, error);
        }
    }
    if (status == GSC_OK)
        gsc_sparse_rows_finish(code);
    return status;
}

const gsc_algorithm gsc_vq_algorithm = {prepare, solve, gsc_sparse_rows_visit};
