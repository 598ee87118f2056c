/* Each class's AP or recall on the shared resamples. */
#include <math.h>

#include "classify/ap.h"
#include "classify/bootstrap.h"
#include "classify/metric.h"
#include "core/matrix.h"
#include "formats/text.h"
#include "results/result.h"

/* Fills a column of the scores and the labels. A file has a line for each image in order, but may
 * lack those that are left out, and is empty for a class without a classifier. */
static bool read_class(const gsc_result *result, const json_t *class, size_t rows, size_t columns,
                       float *scores, int8_t *labels) {
    for (int8_t label = 0; label < 2; label++) {
        const json_t *list = json_object_get(class, label ? "positive_rows" : "left_out_rows");
        for (size_t i = 0; i < json_array_size(list); i++)
            labels[(size_t)json_integer_value(json_array_get(list, i)) % rows * columns] = label;
    }
    const char *name = gsc_json_get_text(class, "file");
    g_autofree char *path = g_build_filename(result->folder, name, NULL);
    g_auto(gsc_problems) unheard = {0};
    g_auto(gsc_lines) lines = {0};
    if (!*name || strchr(name, '/') || !gsc_lines_open(&lines, path, &unheard))
        return false;
    g_autoptr(GArray) read = g_array_new(false, false, sizeof(double));
    for (char *line; (line = gsc_lines_next(&lines));) {
        const char *field = gsc_lines_cut_last_field(line);
        double score = 0;
        if (!field || !gsc_parse_number(field, &score))
            return false;
        g_array_append_val(read, score);
    }
    for (size_t i = 0, line = 0; i < rows; i++)
        scores[i * columns] = line < read->len && (labels[i * columns] || read->len == rows)
                                  ? (float)g_array_index(read, double, line++)
                                  : NAN;
    return !read->len || read->len == rows ||
           read->len + json_array_size(json_object_get(class, "left_out_rows")) == rows;
}

/* Row GSC_RESAMPLES of `values` receives those of the images themselves. */
static bool resample_ap(gsc_view scores, const int8_t *labels, double *values) {
    g_autofree gsc_ap *ap = g_new0(gsc_ap, scores.cols);
    gsc_error unheard;
    const bool done = gsc_average_precision(scores, labels, ap, &unheard) == GSC_OK;
    for (size_t k = 0; k < scores.cols; k++)
        values[GSC_RESAMPLES * scores.cols + k] = ap[k].eleven_point;
    return done && gsc_bootstrap_ap(scores, labels, GSC_RESAMPLES, 1, values, &unheard) == GSC_OK;
}

/* Likewise. An image is taken for the class with the highest logit. */
static bool resample_recall(gsc_view logits, const int8_t *labels, double *values) {
    const size_t rows = logits.rows, classes = logits.cols;
    g_autofree uint32_t *weights = g_new(uint32_t, rows);
    g_autofree size_t *truth = g_new0(size_t, rows), *taken = g_new(size_t, rows);
    for (size_t i = 0; i < rows; i++) {
        taken[i] = gsc_best_class(gsc_view_row(logits, i), classes);
        while (truth[i] < classes && labels[i * classes + truth[i]] <= 0)
            truth[i]++;
    }
    for (size_t r = 0; r <= GSC_RESAMPLES; r++) {
        g_autofree double *all = g_new0(double, classes + 1), *right = g_new0(double, classes + 1);
        gsc_bootstrap_weights(r, rows, weights);
        for (size_t i = 0; i < rows; i++) {
            all[truth[i]] += r < GSC_RESAMPLES ? weights[i] : 1;
            right[truth[i]] += taken[i] != truth[i] ? 0 : r < GSC_RESAMPLES ? weights[i] : 1;
        }
        for (size_t k = 0; k < classes; k++)
            values[r * classes + k] = right[k] / all[k];
    }
    return true;
}

bool gsc_result_resample_classes(gsc_result *result, const char *mean) {
    gsc_result_read_details(result, NULL);
    const json_t *classes = json_object_get(result->details, "classes");
    const json_t *lines = json_object_get(json_object_get(result->json, "calibration"), "lines");
    const json_t *images = json_object_get(result->json, "images");
    const size_t count = json_array_size(classes),
                 rows = (size_t)json_integer_value(json_object_get(images, "test"));
    const bool ap = g_str_equal(mean, "map");
    g_autofree float *scores = g_try_malloc_n(rows, count * sizeof(float));
    if (!scores)
        return false;
    g_autofree int8_t *labels = memset(g_malloc(rows * count), -1, rows * count);
    for (size_t k = 0; k < count; k++) {
        const json_t *class = json_array_get(classes, k),
                     *line = json_object_get(lines, gsc_json_get_text(class, "name"));
        if (!read_class(result, class, rows, count, scores + k, labels + k))
            return false;
        for (size_t i = k; !ap && line && i < rows * count; i += count)
            scores[i] = (float)(json_number_value(json_array_get(line, 0)) * scores[i] +
                                json_number_value(json_array_get(line, 1)));
    }
    g_autofree double *values = g_new(double, (GSC_RESAMPLES + 1) * count);
    bool sound =
        (ap ? resample_ap : resample_recall)((gsc_view){scores, rows, count}, labels, values);
    for (size_t k = 0; sound && k < count; k++) {
        const char *name = gsc_json_get_text(json_array_get(classes, k), "name");
        sound = !(fabs(values[GSC_RESAMPLES * count + k] - gsc_result_value(result, mean, name)) >
                  1e-9);
        GArray *own = g_array_new(false, false, sizeof(double));
        for (size_t r = 0; r < GSC_RESAMPLES; r++)
            g_array_append_val(own, values[r * count + k]);
        g_hash_table_insert(result->class_resamples, (char *)name, own);
    }
    result->resampled = sound ? mean : NULL;
    return sound;
}
