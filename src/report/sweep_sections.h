/* The parts of a sweep's report. docs/reports.md describes their files. */
#pragma once

#include "page/figure.h"
#include "report/labels.h"
#include "report/results.h"

/* Reads, groups and labels the results in `folders`, which ends in NULL, and cleans them of paths.
 * Adds the lists of figures and tables that are asked for to the object `specs`. */
bool gsc_sweep_sources_read(gsc_result_set *set, const char *const *folders,
                            const gsc_report_options *options, json_t *specs, GError **error);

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

/* summary.tex and summary.md, and the tables that are asked for. */
void gsc_report_paper_tables(gsc_report *report, const gsc_result_set *set, const json_t *asked);

/* The same for the tables of each class's AP and recall. */
void gsc_report_class_tables(gsc_report *report, const gsc_result_set *set);

/* Adds all the other tables and their files, and appends the overview to `text` for a terminal. */
void gsc_report_tables(gsc_report *report, const gsc_result_set *set, GString *text);

/* Whether some points have a test score, and others only a val score. */
bool gsc_is_partly_tested(const gsc_result_set *set);

/* The score for a figure whose x, which may be NULL, is this. Where only some points reached test,
 * it shows them all on val, unless its x needs test. */
const char *gsc_score_against(const gsc_result_set *set, const char *x);

/* The curves that a spec selects, the distinct settings that it shows, and their results. */
typedef struct {
    const gsc_result_set *set;
    GPtrArray *curves, *settings, *results;
    GPtrArray *owners; /* for each setting, the first of those curves that has it */
} gsc_selection;

/* It leaves out the settings that lack the quantity `needed`, unless that is NULL. */
gsc_selection gsc_select(const gsc_result_set *set, const gsc_figure_spec *spec,
                         const char *needed);
void gsc_selection_clear(gsc_selection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_selection, gsc_selection_clear)

/* The label, and how many classes `quantity` covers if that is not all. The caller frees it. */
char *gsc_mean_label(const char *label, const gsc_selection *selection, const char *quantity);

/* The settings of one curve that a spec shows. */
GPtrArray *gsc_shown_of(const gsc_set_curve *curve, const gsc_figure_spec *spec);

/* The best on val of the settings whose `x` is at most `limit`, or of all if `x` is NULL. */
gsc_setting *gsc_best_within(const GPtrArray *settings, const char *x, double limit);
