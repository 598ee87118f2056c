/* Each class's AP on the shared resamples. */
#include <math.h>

#include "classify/ap.h"
#include "classify/bootstrap.h"
#include "formats/text.h"
#include "results/result.h"

/* False if the file cannot be read. */
static bool read_scores(const char *folder, const char *name, GArray *scores) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_auto(gsc_problems) unheard = {0};
    g_auto(gsc_lines) lines = {0};
    if (!*name || strchr(name, '/') || !gsc_lines_open(&lines, path, &unheard))
        return false;
    for (char *line; (line = gsc_lines_next(&lines));) {
        const char *field = gsc_lines_cut_last_field(line);
        double score = 0;
        if (!field || !gsc_parse_number(field, &score))
            return false;
        g_array_append_vals(scores, &(float){(float)score}, 1);
    }
    return true;
}

static void set_labels(int8_t *labels, size_t rows, const json_t *list, int8_t label) {
    for (size_t i = 0; i < json_array_size(list); i++) {
        const size_t row = (size_t)json_integer_value(json_array_get(list, i));
        if (row < rows)
            labels[row] = label;
    }
}

/* A file has a line for each image in order, but may lack those that are left out. */
static bool resample_class(gsc_result *result, const json_t *class) {
    const char *name = gsc_json_get_text(class, "name");
    const double stated = gsc_result_value(result, "map", name);
    if (isnan(stated))
        return true;
    const json_t *left_out = json_object_get(class, "left_out_rows");
    const double images = gsc_json_get_number(json_object_get(result->json, "images"),
                                              gsc_json_get_text(result->json, "split"));
    g_autoptr(GArray) read = g_array_new(false, false, sizeof(float));
    if (!read_scores(result->folder, gsc_json_get_text(class, "file"), read) || !read->len ||
        (images != read->len && images != (double)(read->len + json_array_size(left_out))))
        return false;
    const size_t rows = (size_t)images;
    g_autofree int8_t *labels = memset(g_malloc(rows), -1, rows);
    g_autofree float *scores = g_new(float, rows);
    set_labels(labels, rows, json_object_get(class, "positive_rows"), 1);
    set_labels(labels, rows, left_out, 0);
    for (size_t i = 0, line = 0; i < rows; i++)
        scores[i] = line < read->len && (labels[i] || read->len == rows)
                        ? g_array_index(read, float, line++)
                        : NAN;
    const gsc_view column = {scores, rows, 1};
    GArray *values = g_array_set_size(g_array_new(false, true, sizeof(double)), GSC_RESAMPLES);
    g_hash_table_insert(result->class_resamples, (char *)name, values);
    gsc_ap ap;
    gsc_error unheard;
    return gsc_average_precision(column, labels, &ap, &unheard) == GSC_OK &&
           fabs(ap.eleven_point - stated) < 1e-9 &&
           gsc_bootstrap_ap(column, labels, GSC_RESAMPLES, 1, &g_array_index(values, double, 0),
                            &unheard) == GSC_OK;
}

bool gsc_result_resample_classes(gsc_result *result) {
    gsc_result_read_details(result, NULL);
    const json_t *classes = json_object_get(result->details, "classes");
    for (size_t k = 0; k < json_array_size(classes); k++)
        if (!resample_class(result, json_array_get(classes, k)))
            return false;
    return json_array_size(classes);
}
