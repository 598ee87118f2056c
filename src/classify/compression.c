#include "classify/compression.h"

#include <math.h>
#include <stdlib.h>

#include "classify/pca.h"
#include "core/matrix.h"

/* Levels are fitted to about this many values at most, from evenly spaced training images. */
enum { LEVEL_SAMPLE = 1 << 22 };

/* Sets all but the `keep` largest magnitudes to 0. Of equal ones, the first are kept. */
static bool keep_largest(gsc_vector vector, size_t keep) {
    if (!keep || vector.count <= keep)
        return true;
    float *sorted = gsc_alloc(vector.count, sizeof *sorted);
    if (!sorted)
        return false;
    for (size_t k = 0; k < vector.count; k++)
        sorted[k] = fabsf(vector.values[k]);
    gsc_sort_floats(sorted, vector.count);
    const float least = sorted[vector.count - keep];
    size_t ties = 0;
    for (size_t k = vector.count - keep; k < vector.count; k++)
        ties += sorted[k] == least;
    for (size_t k = 0; k < vector.count; k++) {
        const float magnitude = fabsf(vector.values[k]);
        if (magnitude == least && ties)
            ties--;
        else if (magnitude <= least)
            vector.values[k] = 0;
    }
    free(sorted);
    return true;
}

static void give_unit_length(gsc_vector vector) {
    const double length = sqrt(gsc_dot(vector.values, vector.values, vector.count));
    for (size_t k = 0; length > 0 && k < vector.count; k++)
        vector.values[k] = (float)(vector.values[k] / length);
}

/* Leaves in the vector exactly the values that are stored: its non-zeros, or all of them. */
static bool take_stored_form(const gsc_compression *c, gsc_vector *vector) {
    const size_t size = gsc_compressed_size(c);
    const size_t count = gsc_stores_indices(c) ? gsc_vector_nonzeros(*vector) : size;
    gsc_vector stored;
    if (gsc_vector_new(&stored, count, size, NULL) != GSC_OK)
        return false;
    for (size_t k = 0; k < count; k++)
        stored.values[k] = 0;
    for (size_t k = 0, kept = 0; k < vector->count; k++) {
        if (vector->values[k] == 0)
            continue;
        const size_t index = gsc_vector_index(*vector, k);
        stored.values[stored.indices ? kept : index] = vector->values[k];
        if (stored.indices)
            stored.indices[kept++] = (uint32_t)index;
    }
    free(vector->values);
    *vector = stored;
    return true;
}

gsc_status gsc_compress(const gsc_compression *c, gsc_vectors *vectors, int threads,
                        gsc_error *error) {
    const gsc_compression_options options = c->options;
    if (!gsc_compresses(options))
        return GSC_OK;
    if (c->projection.rows)
        GSC_CHECK(gsc_pca_project(c->projection, vectors, threads, error));
    size_t failed = 0;
#pragma omp parallel for num_threads(threads) reduction(+ : failed)
    for (size_t i = 0; i < vectors->count; i++) {
        gsc_vector *row = &vectors->rows[i];
        failed += !keep_largest(*row, options.keep);
        if (options.unit && (options.pca || options.keep))
            give_unit_length(*row);
        failed += !take_stored_form(c, row);
        const bool rounds = c->levels.cols && !gsc_vector_is_zero(*row);
        for (size_t k = 0; rounds && k < row->count; k++) {
            const float *levels = gsc_levels_at(c, gsc_vector_index(*row, k));
            row->values[k] = levels[gsc_nearest_level(levels, c->levels.cols, row->values[k])];
        }
    }
    return failed ? gsc_no_memory(error) : GSC_OK;
}

/* `stored` has been through the first two steps. */
static gsc_status fit_levels(gsc_compression_options options, gsc_vectors stored, int threads,
                             gsc_matrix *levels, gsc_error *error) {
    const size_t rows = gsc_max(options.pca, 1);
    size_t all = 0, room = 0;
    for (size_t i = 0; i < stored.count; i++)
        all += stored.rows[i].count;
    const size_t stride = all / rows / LEVEL_SAMPLE + 1;
    for (size_t i = 0; i < stored.count; i += stride)
        room += options.pca ? 1 : stored.rows[i].count;
    gsc_auto(gsc_arena) arena = {0};
    float *values = gsc_arena_take(&arena, rows, room * sizeof *values);
    size_t *counts = gsc_arena_zeros(&arena, rows, sizeof *counts);
    if (arena.failed)
        return gsc_no_memory(error);
    GSC_CHECK(gsc_matrix_new(levels, rows, (size_t)1 << options.bits, error));
    for (size_t i = 0; i < stored.count; i += stride)
        for (size_t k = 0; k < stored.rows[i].count; k++) {
            const size_t row = options.pca ? gsc_vector_index(stored.rows[i], k) : 0;
            values[row * room + counts[row]++] = stored.rows[i].values[k];
        }
#pragma omp parallel for num_threads(threads)
    for (size_t row = 0; row < levels->rows; row++)
        gsc_levels_fit(values + row * room, counts[row], gsc_matrix_row(*levels, row),
                       levels->cols);
    return GSC_OK;
}

gsc_status gsc_compression_fit(gsc_compression_options options, gsc_vectors *train, int threads,
                               gsc_matrix *projection, gsc_matrix *levels, gsc_error *error) {
    *projection = *levels = (gsc_matrix){0};
    /* It has no projection, since the fit applies that. */
    const gsc_compression unrounded = {.options = options, .input_size = train->size};
    if (options.pca)
        GSC_CHECK(gsc_pca_fit(projection, train, options.pca, options.bits, threads, error));
    if (!options.bits)
        return GSC_OK;
    GSC_CHECK(gsc_compress(&unrounded, train, threads, error));
    return fit_levels(options, *train, threads, levels, error);
}

gsc_status gsc_compression_check(const gsc_compression *c, gsc_error *error) {
    const size_t axes = c->options.pca, levels = c->options.bits ? 1U << c->options.bits : 0;
    if (c->projection.cols != axes || (axes && c->projection.rows != c->input_size + 1))
        return GSC_FAIL(error, GSC_INVALID, "the projection does not take %zu values to %zu",
                        c->input_size, axes);
    if (c->levels.cols != levels || (levels && c->levels.rows != gsc_max(axes, 1)))
        return GSC_FAIL(error, GSC_INVALID, "the levels should be %zu x %zu", gsc_max(axes, 1),
                        levels);
    return GSC_OK;
}
