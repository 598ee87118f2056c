#include "model/sample.h"

#include <math.h>

#include "core/matrix.h"
#include "core/random.h"

void gsc_draw_rows(size_t seed, gsc_stage stage, size_t image, size_t limit, size_t count,
                   size_t *chosen) {
    gsc_random random = gsc_random_stream(seed, (uint64_t)(stage + 1) << 48 | image);
    gsc_random_subset(&random, limit, count, chosen);
}

GArray *gsc_sample_select(const gsc_array_set *sample, const gsc_config *config, gsc_stage stage,
                          GArray *ends) {
    const double share = stage == GSC_STAGE_TREE ? config->tree.share : config->dictionary.share;
    const json_t *counts = json_object_get(sample->metadata, "counts");
    GArray *rows = g_array_sized_new(false, false, sizeof(size_t), 1);
    for (size_t i = 0, first = 0; i < json_array_size(counts); i++) {
        const size_t limit = (size_t)json_integer_value(json_array_get(counts, i));
        const size_t count = (size_t)ceil(share * limit), end = rows->len + count;
        size_t *chosen = &g_array_index(g_array_set_size(rows, end), size_t, end - count);
        gsc_draw_rows(config->seed, stage, i, limit, count, chosen);
        for (size_t k = 0; k < count; k++)
            chosen[k] += first;
        if (ends)
            g_array_append_val(ends, end);
        first += limit;
    }
    return rows;
}

bool gsc_sample_gather(const gsc_array_set *sample, const gsc_config *config, gsc_stage stage,
                       gsc_matrix *part, GError **error) {
    const gsc_view all = gsc_array_set_view(sample, "descriptors");
    g_autoptr(GArray) rows = gsc_sample_select(sample, config, stage, NULL);
    if (!gsc_try(error, gsc_matrix_new, part, rows->len, all.cols))
        return false;
    for (size_t i = 0; i < part->rows; i++)
        memcpy(gsc_matrix_row(*part, i), gsc_view_row(all, g_array_index(rows, size_t, i)),
               all.cols * sizeof(float));
    return true;
}
