/* The report of a sweep, drawn from sweep.json and its points' folders. */
#pragma once

#include "formats/result_files.h"
#include "page/report.h"

/* For the sweeps and runs in `sources`, which ends in NULL, taken together. Writes the tables,
 * figures/ and report.html under a lock of its own, and returns the table for the
 * terminal, which the caller frees. Trouble with gnuplot is only a warning. */
char *gsc_sweep_report_write(const char *const *sources, const gsc_report_options *options,
                             GError **error);
