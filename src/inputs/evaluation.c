#include "inputs/evaluation.h"

#include <math.h>

#include "classify/ap.h"
#include "classify/metric.h"
#include "core/matrix.h"

json_t *gsc_calibration_to_json(gsc_calibration calibration, char *const *classes) {
    json_t *lines = json_object();
    for (size_t k = 0; classes[k]; k++) /* as floats, which read back exactly */
        json_object_set_new(lines, classes[k],
                            json_pack("[ff]", (float)calibration.lines[k].slope,
                                      (float)calibration.lines[k].intercept));
    return json_pack("{sbso}", "exclusive", calibration.exclusive, "lines", lines);
}

void gsc_confidences(const json_t *calibration, char *const *classes, gsc_view scores,
                     float *confidences) {
    g_autofree gsc_line *lines = g_new(gsc_line, scores.cols);
    for (size_t k = 0; k < scores.cols; k++) {
        const json_t *line = json_object_get(json_object_get(calibration, "lines"), classes[k]);
        lines[k] = (gsc_line){(float)json_number_value(json_array_get(line, 0)),
                              (float)json_number_value(json_array_get(line, 1))};
    }
    if (calibration)
        gsc_probabilities(
            (gsc_calibration){lines, json_is_true(json_object_get(calibration, "exclusive"))},
            scores, confidences);
    for (size_t i = 0; !calibration && i < scores.rows * scores.cols; i++)
        confidences[i] = scores.data[i];
}

bool gsc_is_single_label(const gsc_dataset *dataset, gsc_split split) {
    const size_t count = gsc_dataset_split(dataset, split).count;
    return count &&
           gsc_are_exclusive(gsc_split_labels(dataset, split), count, dataset->class_count);
}

static json_t *confusion_of(const gsc_dataset *dataset, const int8_t *labels,
                            gsc_view confidences) {
    const size_t classes = dataset->class_count;
    json_t *names = json_array(), *rows = json_array();
    for (size_t k = 0; k < classes; k++) {
        g_autofree size_t *counts = g_new0(size_t, classes + 1);
        for (size_t i = 0; i < confidences.rows; i++)
            if (labels[i * classes + k] > 0)
                counts[gsc_best_class(gsc_view_row(confidences, i), classes)]++;
        json_t *row = json_array();
        for (size_t j = 0; j < classes; j++)
            json_array_append_new(row, gsc_json_size(counts[j]));
        json_array_append_new(rows, row);
        json_array_append_new(names, json_string(dataset->classes[k]));
    }
    return json_pack("{soso}", "classes", names, "counts", rows);
}

json_t *gsc_evaluate(const gsc_dataset *dataset, gsc_split split, gsc_view scores,
                     gsc_view confidences, GError **error) {
    const int8_t *labels = gsc_split_labels(dataset, split);
    g_autofree gsc_ap *ap = g_new(gsc_ap, dataset->class_count);
    const bool single = gsc_is_single_label(dataset, split);
    double accuracy = 0, by_class = 0;
    if (!gsc_try(error, gsc_average_precision, scores, labels, ap) ||
        (single &&
         !(gsc_try(error, gsc_metric_of, GSC_METRIC_ACCURACY, confidences, labels, &accuracy) &&
           gsc_try(error, gsc_metric_of, GSC_METRIC_MEAN_CLASS_ACCURACY, confidences, labels,
                   &by_class))))
        return NULL;

    json_t *eleven_point = json_object(), *area = json_object();
    for (size_t k = 0; k < dataset->class_count; k++) {
        if (!gsc_has_a_score(scores, k))
            ap[k] = (gsc_ap){NAN, NAN};
        json_object_set_new(eleven_point, dataset->classes[k], gsc_json_number(ap[k].eleven_point));
        json_object_set_new(area, dataset->classes[k], gsc_json_number(ap[k].area));
    }
    size_t averaged = 0;
    const gsc_ap mean = gsc_mean_ap(ap, dataset->class_count, &averaged);
    json_t *fields =
        json_pack("{sssososososo}", "split", gsc_split_name(split), "map",
                  gsc_json_number(mean.eleven_point), "map_area", gsc_json_number(mean.area),
                  "classes_averaged", gsc_json_size(averaged), "ap", eleven_point, "ap_area", area);
    if (single) {
        json_object_set_new(fields, "accuracy", json_real(accuracy));
        json_object_set_new(fields, "mean_class_accuracy", json_real(by_class));
        json_object_set_new(fields, "confusion", confusion_of(dataset, labels, confidences));
    }
    return fields;
}
