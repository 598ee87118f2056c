#include "learning/round.h"

#include <stdlib.h>
#include <string.h>

#include "core/blas.h"
#include "core/matrix.h"

/* Tiles on the same words are summed into one part. A lone row is smaller than its products, so it
 * is kept as it is. The two arrays follow the struct. */
struct gsc_record_part {
    struct gsc_record_part *next;
    size_t count;
    bool summed;
    size_t row;      /* of a lone row, in its group */
    uint32_t *words; /* `count` of them */
    float *values;   /* A' A and then A' X on those words, or the lone row */
};

typedef struct gsc_record_part part;

typedef struct {
    gsc_record *record;
    gsc_view group;
    bool failed;
} recorder;

gsc_status gsc_moments_new(gsc_moments *moments, size_t words, size_t cols, gsc_error *error) {
    *moments = (gsc_moments){0};
    const gsc_status status = gsc_matrix_new(&moments->v, words, cols, error);
    return status == GSC_OK ? gsc_matrix_new(&moments->nu, words, words, error) : status;
}

void gsc_moments_free(gsc_moments *moments) {
    gsc_matrix_free(&moments->v);
    gsc_matrix_free(&moments->nu);
}

static part *append_part(gsc_record *record, const gsc_tile *tile, size_t cols) {
    const size_t count = tile->word_count;
    const bool summed = tile->rows > 1;
    const size_t values = summed ? count * (count + cols) : count;
    part *made = calloc(1, sizeof *made + count * sizeof(uint32_t) + values * sizeof(float));
    if (!made)
        return NULL;
    uint32_t *words = memcpy(made + 1, tile->words, count * sizeof *words);
    *made = (part){NULL, count, summed, tile->first_row, words, (float *)(words + count)};
    *(record->last ? &record->last->next : &record->first) = made;
    record->last = made;
    return made;
}

static bool continues(const part *last, const gsc_tile *tile) {
    return last && last->summed && last->count == tile->word_count &&
           memcmp(last->words, tile->words, last->count * sizeof *last->words) == 0;
}

static void record_tile(const gsc_tile *tile, void *context) {
    recorder *r = context;
    part *p = continues(r->record->last, tile) ? r->record->last
                                               : append_part(r->record, tile, r->group.cols);
    if (!p) {
        r->failed = true;
        return;
    }
    const int count = (int)p->count, rows = (int)tile->rows, stride = (int)tile->stride;
    const int cols = (int)r->group.cols;
    if (!p->summed) {
        cblas_scopy(count, tile->values, stride, p->values, 1);
        return;
    }
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, count, count, rows, 1, tile->values,
                stride, tile->values, stride, 1, p->values, count);
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, count, cols, rows, 1, tile->values,
                stride, gsc_view_row(r->group, tile->first_row), cols, 1,
                p->values + p->count * p->count, cols);
}

gsc_status gsc_record_code(gsc_record *record, gsc_code *code, gsc_view group, gsc_error *error) {
    recorder r = {record, group, false};
    gsc_code_visit(code, record_tile, &r);
    return r.failed ? gsc_no_memory(error) : GSC_OK;
}

void gsc_record_free(gsc_record *record) {
    for (part *p = record->first, *next; p; p = next) {
        next = p->next;
        free(p);
    }
    *record = (gsc_record){0};
}

void gsc_moments_add(gsc_moments *moments, const gsc_record *record, gsc_view descriptors,
                     gsc_group group, size_t shard, size_t shards) {
    const size_t cols = descriptors.cols;
    for (const part *p = record->first; p; p = p->next) {
        for (size_t j = 0; j < p->count; j++) {
            if (p->words[j] % shards != shard)
                continue;
            const float factor = p->summed ? 1 : p->values[j];
            const float *with_words = p->summed ? p->values + j * p->count : p->values;
            const float *with_x = p->summed ? p->values + p->count * p->count + j * cols
                                            : gsc_view_row(descriptors, group.rows[p->row]);
            float *nu = gsc_matrix_row(moments->nu, p->words[j]);
            float *v = gsc_matrix_row(moments->v, p->words[j]);
            for (size_t k = 0; k < p->count; k++)
                nu[p->words[k]] += factor * with_words[k];
            for (size_t k = 0; k < cols; k++)
                v[k] += factor * with_x[k];
        }
    }
}
