/* The parts of a sweep's report. docs/reports.md describes their files. */
#pragma once

#include "page/report.h"
#include "report/replicates.h"
#include "report/results.h"

/* Reads, groups and labels the results in `folders`, which ends in NULL, and cleans them of paths.
 * Adds the specs of the figures that are asked for to `figures`. */
bool gsc_sweep_sources_read(gsc_result_set *set, const char *const *folders,
                            const gsc_report_options *options, json_t *figures, GError **error);

/* Sets `baseline` to the one setting with this label, this curve or these KEY=VALUE pairs. The
 * error is one of usage, and lists the choices. */
bool gsc_choose_baseline(gsc_result_set *set, const char *name, GError **error);

/* What the page opens with: what won, by how much, and how sure that is. */
void gsc_report_answer(gsc_report *report, const gsc_result_set *set);

/* Draws the figures that are asked for, or else those that suit the set. */
void gsc_report_figures(gsc_report *report, const gsc_result_set *set, json_t *asked);

/* The paired differences by class and the overlaid precision-recall curves, if at least two
 * settings have the files that they need. */
void gsc_report_class_comparison(gsc_report *report, const gsc_result_set *set);

/* Writes differences.csv, unless no two points share their test images. */
void gsc_report_differences(gsc_report *report, const gsc_result_set *set);

/* Adds all the other tables and their files, and appends the overview to `text` for a terminal. */
void gsc_report_tables(gsc_report *report, const gsc_result_set *set, GString *text);

/* Whether some points have a test score, and others only a val score. */
bool gsc_is_partly_tested(const gsc_result_set *set);
