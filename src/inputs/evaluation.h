/* From a split's scores to the accuracy fields of result.json. */
#pragma once

#include "classify/calibration.h"
#include "classify/metric.h"
#include "dataset/dataset.h"
#include "formats/json.h"

/* The field "calibration" of model.json and result.json. */
json_t *gsc_calibration_to_json(gsc_calibration calibration, char *const *classes);

/* Writes the values by which an image's classes are ranked. They are the probabilities of the
 * scores' `classes`, or the scores themselves if `calibration` is NULL. */
void gsc_confidences(const json_t *calibration, char *const *classes, gsc_view scores,
                     float *confidences);

/* Returns "split", "map", "map_area", "classes_averaged", "ap" and "ap_area". A class's AP is null,
 * and left out of the means, if it has no positive or if all its scores are NaN. For single labels
 * it adds "accuracy", "mean_class_accuracy" and "confusion". An image is taken for the best class
 * by its confidences. One without a score is a mistake, and is in no column of the matrix. */
json_t *gsc_evaluate(const gsc_dataset *dataset, gsc_split split, gsc_view scores,
                     gsc_view confidences, GError **error);

/* Whether each of the split's images has one class, and is left out of none. */
bool gsc_is_single_label(const gsc_dataset *dataset, gsc_split split);
