#include "model/vector_arrays.h"

void gsc_vectors_clear(gsc_vectors *vectors) {
    gsc_vectors_empty(*vectors);
    g_free(vectors->rows);
    *vectors = (gsc_vectors){0};
}

bool gsc_vectors_put(gsc_array_set *set, gsc_vectors vectors, GError **error) {
    size_t all = 0, sparse = 0;
    for (size_t i = 0; i < vectors.count; i++) {
        all += vectors.rows[i].count;
        sparse += vectors.rows[i].indices ? vectors.rows[i].count : 0;
    }
    g_auto(gsc_matrix) counts = {0}, values = {0}, indices = {0};
    if (!gsc_try(error, gsc_matrix_new, &counts, vectors.count, 1) ||
        !gsc_try(error, gsc_matrix_new, &values, all, 1) ||
        !gsc_try(error, gsc_matrix_new, &indices, sparse, 1))
        return false;
    float *value = values.data, *index = indices.data;
    for (size_t i = 0; i < vectors.count; i++) {
        const gsc_vector row = vectors.rows[i];
        counts.data[i] = (float)row.count;
        for (size_t k = 0; k < row.count; k++)
            *value++ = row.values[k];
        for (size_t k = 0; row.indices && k < row.count; k++)
            *index++ = (float)row.indices[k];
    }
    gsc_array_set_note(set, "size", gsc_json_size(vectors.size));
    gsc_array_set_put(set, "counts", &counts);
    gsc_array_set_put(set, "values", &values);
    gsc_array_set_put(set, "indices", &indices);
    return true;
}

bool gsc_vectors_append(gsc_vectors *vectors, const gsc_array_set *set, gsc_vector_norm norm,
                        int threads, GError **error) {
    const gsc_view counts = gsc_array_set_view(set, "counts");
    const float *value = gsc_array_set_view(set, "values").data;
    const float *index = gsc_array_set_view(set, "indices").data;
    vectors->size = (size_t)gsc_json_get_number(set->metadata, "size");
    vectors->rows = g_renew(gsc_vector, vectors->rows, vectors->count + counts.rows);
    const size_t first = vectors->count;
    g_autofree const float **values = g_new(const float *, counts.rows);
    for (size_t i = 0; i < counts.rows; i++) {
        gsc_vector *row = &vectors->rows[vectors->count++];
        if (!gsc_try(error, gsc_vector_new, row, (size_t)counts.data[i], vectors->size))
            return false;
        values[i] = value;
        value += row->count;
        for (size_t k = 0; row->indices && k < row->count; k++)
            row->indices[k] = (uint32_t)*index++;
    }
#pragma omp parallel for num_threads(threads)
    for (size_t i = 0; i < counts.rows; i++) {
        const gsc_vector row = vectors->rows[first + i];
        for (size_t k = 0; k < row.count; k++)
            row.values[k] = values[i][k];
        gsc_normalise_vector(row.values, row.count, norm);
    }
    return true;
}

gsc_compression gsc_compression_in(const gsc_array_set *set, gsc_compression_options options,
                                   size_t input_size) {
    return (gsc_compression){options, input_size, gsc_array_set_view(set, "projection"),
                             gsc_array_set_view(set, "levels")};
}
