/* Vector quantisation: a descriptor's code is 1 at its nearest word, the first of equals. */
#include "coding/sparse_rows.h"
#include "core/error.h"
#include "core/matrix.h"
#include "kernels/nearest.h"

enum { BATCH = 960 };

static gsc_status prepare(gsc_coder *coder, gsc_error *error) {
    const gsc_view words = coder->dictionary;
    gsc_panels *panels = gsc_arena_take(&coder->arena, 1, sizeof *panels);
    float *memory =
        gsc_arena_take(&coder->arena, gsc_panels_size(words.rows, words.cols), sizeof *memory);
    if (!panels || !memory)
        return gsc_no_memory(error);
    *panels = gsc_panels_pack(coder->options.kernel, words, memory);
    coder->prepared = panels;
    return GSC_OK;
}

static gsc_status solve(gsc_code *code, gsc_view group, gsc_error *error) {
    const gsc_panels *panels = code->coder->prepared;
    const float one = 1;
    uint32_t rows[BATCH], labels[BATCH];
    for (uint32_t i = 0; i < BATCH; i++)
        rows[i] = i;

    gsc_status status = gsc_sparse_rows_start(code, error);
    for (size_t first = 0; status == GSC_OK && first < group.rows; first += BATCH) {
        const gsc_view batch = gsc_view_rows(group, first, gsc_min(BATCH, group.rows - first));
        gsc_nearest(*panels, (gsc_selection){batch, rows, batch.rows}, labels);
        for (size_t i = 0; status == GSC_OK && i < batch.rows; i++) {
            const float *word = gsc_view_row(code->coder->dictionary, labels[i]);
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
