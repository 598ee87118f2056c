/* The files that hold the results of a run or a sweep. docs/files.md describes them. */
#pragma once

#include "formats/table.h"

enum { GSC_RESULT_FORMAT = 1, GSC_DETAILS_FORMAT = 1, GSC_SWEEP_FORMAT = 2 };

#define GSC_RESULT_FILE "result.json"
#define GSC_DETAILS_FILE "details.json"
#define GSC_AP_FILE "ap.csv"
#define GSC_CONFUSION_FILE "confusion.csv"
#define GSC_SWEEP_FILE "sweep.json"

/* In a point's folder. It gives the point's "config" until there is a result. */
#define GSC_PLAN_FILE ".gsc/plan.json"

/* A point's folder that has this file has failed, and the file says why. */
#define GSC_FAILURE_FILE "error.txt"

/* The kinds of AP in a result: the field with the value for each class, the field with their mean,
 * and a title. The last entry has no field. */
typedef struct {
    const char *field, *mean, *title;
} gsc_ap_kind;

extern const gsc_ap_kind gsc_ap_kinds[];

/* A row for each class, and a column for each kind of AP that the result has. The table for people
 * has plain titles and fewer decimals, and ends in the means. */
gsc_table gsc_ap_table(const json_t *result, bool for_people);

/* A row for each true class, and a column for each class that its images were taken for. The table
 * for people numbers the rows and columns. It has no rows unless the result is single-label. */
gsc_table gsc_confusion_table(const json_t *result, bool for_people);

/* The images in a row of the confusion matrix's "counts". */
double gsc_row_total(const json_t *row);

/* Reads a folder's sweep.json, and checks that each curve has a name and a list of points. */
json_t *gsc_sweep_json_read(const char *folder, GError **error);

/* Writes result.json and, if the result has their numbers, ap.csv and confusion.csv. */
bool gsc_results_write(const char *folder, const json_t *result, GError **error);
