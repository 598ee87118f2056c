/* A split with a score for each image and class, whether from a run, a stored model or another
 * program. All three get their numbers, details and files here. */
#pragma once

#include "classify/metric.h"
#include "inputs/checked_dataset.h"

typedef struct {
    const gsc_context *context;
    const gsc_dataset *dataset;
    const char *root; /* the data set's path */
    gsc_split split;
    gsc_view scores;
    gsc_image_list files;  /* the split's, checked; or none if they are not at hand */
    bool has_pictures;     /* the files are images */
    json_t *calibration;   /* of the scores, or NULL; see evaluation.h */
    gsc_pixel_scale scale; /* of the model; without one, each picture has its own */
} gsc_scored_split;

gsc_scored_split gsc_scored_split_of(const gsc_context *context, const gsc_checked_dataset *checked,
                                     gsc_split split, gsc_view scores);

static inline const gsc_item *gsc_scored_items(const gsc_scored_split *scored) {
    return scored->dataset->items + gsc_dataset_split(scored->dataset, scored->split).first;
}

/* Whether options or a draw chose the splits' images, so that a result must list them. */
static inline bool gsc_splits_are_chosen(const gsc_dataset *dataset) {
    return dataset->thinned || dataset->drawn[GSC_SPLIT_VAL] || dataset->drawn[GSC_SPLIT_TEST];
}

/* The fields of gsc_evaluate, with "bootstrap" and any "calibration". */
json_t *gsc_judge(const gsc_scored_split *scored, gsc_metric metric, GError **error);

/* The result of scores that no run made. It is judged by mAP if `metric` needs single labels and
 * the split has others. */
json_t *gsc_scored_result(const gsc_scored_split *scored, gsc_metric metric, GError **error);

/* Writes a result, any details and any scores into a staging folder. */
bool gsc_scored_stage(gsc_scored_split scored, const json_t *result, const json_t *details,
                      const char *folder, GError **error);

/* Writes such a result, with its details and results files, as the output of `command`. `source` is
 * NULL, or the folder that the scores were read from, whose results files are never replaced. */
bool gsc_scored_write(const gsc_scored_split *scored, const json_t *result, const char *command,
                      const char *source, const char *path, GError **error);
