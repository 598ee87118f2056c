/* The sections of a run's report. Each is left out if its data is missing. */
#pragma once

#include "report/results.h"

/* AP by class as a figure and a table, and ap.tex. */
void gsc_report_ap(gsc_report *report, const gsc_result *run, const json_t *classes);

/* `classes` is always that field of details.json, and `class` is one of them. */
gsc_estimate gsc_class_interval(const json_t *result, const json_t *class);

/* A paragraph on the best class and the worst. */
void gsc_report_extremes(gsc_report *report, const json_t *result, const json_t *classes);

/* The table that explains each class's AP, and classes.csv. */
void gsc_report_classes(gsc_report *report, const json_t *result, const json_t *classes);

void gsc_report_learning_curve(gsc_report *report, const json_t *result);

void gsc_report_confusion(gsc_report *report, const json_t *result);

/* Names the top-ranked images. Their pictures, the words' patches and the mosaic of words can all
 * show the data set's photographs, so they go on a page of their own. */
void gsc_report_pictures(gsc_report *report, const json_t *result, const json_t *details,
                         const char *title);
