/* What results say, in words. Only the fields that they have are shown. */
#pragma once

#include "page/report.h"
#include "results/estimate.h"

/* For a terminal: the table of AP by class, any confusion matrix, and a summary. The caller frees
 * this text and the next two. */
char *gsc_results_as_text(const json_t *json);

/* "3 of 4 classes", or "as few as" that if the results differ, or NULL if every mean covers all. */
char *gsc_coverage_text(const GPtrArray *results, const char *quantity);

/* "low to high", or NULL if there is no interval. */
char *gsc_interval_text(gsc_estimate estimate);

/* Adds the mean, unless `title` is NULL, and then "low" and "high" with a prefix. */
void gsc_table_estimate(gsc_table *table, const char *title, const char *prefix,
                        gsc_estimate estimate);

/* The means of the quantities that the terminal's summary has, each score with its interval. */
void gsc_report_cards(gsc_report *report, const GPtrArray *results);

/* A panel of precision against recall for each class, with a line for each result, whose details
 * have been read. `labels` is NULL for a lone run. */
void gsc_report_precision_recall(gsc_report *report, const GPtrArray *results,
                                 const GPtrArray *labels);
