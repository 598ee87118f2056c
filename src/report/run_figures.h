/* The sections of a run's report that have a figure. Each is left out if its data is missing. */
#pragma once

#include "report/report.h"

/* The table of AP by class beside its bars, and ap.tex. */
void gsc_report_ap(gsc_report *report, const json_t *result);

/* `classes` is that field of details.json. */
void gsc_report_precision_recall(gsc_report *report, const json_t *result, const json_t *classes);

void gsc_report_learning_curve(gsc_report *report, const json_t *result);
