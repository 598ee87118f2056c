#include "pooling/pooling.h"

#include <math.h>
#include <string.h>

#include "coding/coder.h"
#include "core/matrix.h"

const char *const gsc_pooling_names[] = {"norm", "max", NULL};

size_t gsc_pyramid_cells(const gsc_pyramid *pyramid) {
    size_t cells = 0;
    for (size_t level = 0; level < pyramid->levels; level++)
        cells += pyramid->rows[level] * pyramid->columns[level];
    return cells;
}

/* Positions count from the middle of the first pixel. */
static size_t part_of(float position, size_t pixels, size_t parts) {
    return gsc_min((size_t)(fmax(position + 0.5, 0) * (double)parts / (double)pixels), parts - 1);
}

void gsc_pyramid_place(const gsc_pyramid *pyramid, gsc_descriptors descriptors, uint32_t *cells) {
    for (size_t level = 0, first = 0; level < pyramid->levels; level++) {
        const size_t rows = pyramid->rows[level], columns = pyramid->columns[level];
        for (size_t i = 0; i < descriptors.values.rows; i++) {
            const gsc_position at =
                rows * columns > 1 ? descriptors.positions[i] : (gsc_position){0};
            const size_t row = rows > 1 ? part_of(at.y, descriptors.height, rows) : 0;
            const size_t column = columns > 1 ? part_of(at.x, descriptors.width, columns) : 0;
            *cells++ = (uint32_t)(first + row * columns + column);
        }
        first += rows * columns;
    }
}

static void take_roots(float *vector, size_t count) {
    for (size_t j = 0; j < count; j++)
        vector[j] = copysignf(sqrtf(fabsf(vector[j])), vector[j]);
}

typedef enum { SUM, SUM_OF_SQUARES, LARGEST } reduction;

typedef struct {
    reduction reduction;
    gsc_cells cells;
    size_t rows, words;
    float *vector;
} pool;

static float reduce(reduction kind, float result, const float *values, size_t count) {
    if (kind == SUM) {
#pragma omp simd reduction(+ : result)
        for (size_t i = 0; i < count; i++)
            result += fabsf(values[i]);
    } else if (kind == SUM_OF_SQUARES) {
#pragma omp simd reduction(+ : result)
        for (size_t i = 0; i < count; i++)
            result += values[i] * values[i];
    } else {
#pragma omp simd reduction(max : result)
        for (size_t i = 0; i < count; i++)
            result = fabsf(values[i]) > result ? fabsf(values[i]) : result;
    }
    return result;
}

/* Neighbouring rows usually share a cell, so each run of such rows is pooled in one step. */
static void pool_tile(const gsc_tile *tile, void *context) {
    const pool *p = context;
    for (size_t level = 0; level < p->cells.levels; level++) {
        const uint32_t *cells = p->cells.of + level * p->rows + tile->first_row;
        for (size_t first = 0, end = 0; first < tile->rows; first = end) {
            while (end < tile->rows && cells[end] == cells[first])
                end++;
            float *results = p->vector + cells[first] * p->words;
            for (size_t j = 0; j < tile->word_count; j++)
                results[tile->words[j]] =
                    reduce(p->reduction, results[tile->words[j]],
                           tile->values + j * tile->stride + first, end - first);
        }
    }
}

void gsc_pool(gsc_code *code, gsc_pooling pooling, gsc_cells cells, float *vector) {
    const gsc_code_summary *summary = gsc_code_summarise(code);
    const size_t size = cells.count * summary->words;
    if (pooling == GSC_POOL_NORM && cells.count == 1) {
        memcpy(vector, summary->norms, size * sizeof *vector);
        return;
    }
    const reduction norm = gsc_methods[code->coder->options.method].grouped ? SUM_OF_SQUARES : SUM;
    pool p = {pooling == GSC_POOL_MAX ? LARGEST : norm, cells, summary->rows, summary->words,
              vector};
    memset(vector, 0, size * sizeof *vector);
    gsc_code_visit(code, pool_tile, &p);
    if (p.reduction == SUM_OF_SQUARES)
        take_roots(vector, size);
}

void gsc_normalise_vector(float *vector, size_t count, gsc_vector_norm norm) {
    if (norm == GSC_VECTOR_RAW)
        return;
    if (norm == GSC_VECTOR_SQRT_L2)
        take_roots(vector, count);
    const double length = sqrt(gsc_dot(vector, vector, count));
    const double factor = length > 0 ? 1 / length : 0;
    for (size_t j = 0; j < count; j++)
        vector[j] = (float)(vector[j] * factor);
}
