/* A report that is being written: its page, and the files that go beside the page. */
#pragma once

#include "page/drawing.h"
#include "page/table.h"

#define GSC_REPORT_FILE "report.html"

typedef struct {
    const char *folder; /* where to write */
    const gsc_context *context;
    json_t *style;            /* fields that override those of the figures' specs, or NULL */
    const char *figure;       /* the one figure that `style` is for, or NULL for all */
    bool *all_drawn;          /* if not NULL, is set to whether gnuplot drew every figure */
    json_t *defaults;         /* of the config's keys, for a sweep */
    const char *baseline;     /* names the setting to compare with; NULL for that of sweep.json */
    const char *const *names; /* NULL, or for each source its name in the report or NULL */
    json_t *specs;            /* lists that replace those of the sweeps, or NULL */
    const char *figures_file; /* where those were read */
} gsc_report_options;

typedef struct {
    const gsc_report_options *options;
    gsc_output output;
    GString *body, *contents; /* HTML */
    GArray *drawings;         /* a gsc_drawing for each figure */
    GPtrArray *methods;       /* names, each of which keeps one colour in all the figures */
    size_t sections;
    bool styled;   /* some figure has taken options->style */
    GError *error; /* the first failure, which gsc_report_finish returns */
} gsc_report;

/* `report` arrives zeroed. */
bool gsc_report_start(gsc_report *report, const gsc_report_options *options, GError **error);

void gsc_report_section(gsc_report *report, const char *heading);

/* A paragraph of plain text. */
void gsc_report_note(gsc_report *report, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Writes a page. `body` is HTML. */
void gsc_report_page(gsc_report *report, const char *name, const char *title, const char *subtitle,
                     const char *body);

/* Writes a table as CSV, unless it has no rows. */
void gsc_report_csv(gsc_report *report, const char *name, const gsc_table *table);

/* Shows a table, unless it has no rows, in a section with a note unless `heading` is NULL. It first
 * rounds the table's columns to at most `decimals`. */
void gsc_report_table(gsc_report *report, const char *heading, gsc_table *table, int decimals,
                      const char *note);

/* Writes STEM.tex and STEM.md, and a section unless `heading` is NULL. */
void gsc_report_grid(gsc_report *report, const char *heading, const char *stem,
                     const gsc_grid *grid, const char *note);

void gsc_report_file(gsc_report *report, const char *name, const GString *text);

void gsc_report_config(gsc_report *report, const char *heading, json_t *config);

/* Draws the figures, writes the page and moves all the files in. */
bool gsc_report_finish(gsc_report *report, const char *title, const char *subtitle, GError **error);

void gsc_report_clear(gsc_report *report);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_report, gsc_report_clear)
