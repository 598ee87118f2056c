/* What a run leaves: result.json, and its folder (run_folder.c). docs/files.md describes them. */
#pragma once

#include "run/run.h"

/* The fields that every result starts with. */
json_t *gsc_result_new(void);

/* Illustrates an executed run, and returns the fields that its steps have reached. */
json_t *gsc_result_of(gsc_run *run);

/* Finds, before the work, whatever would stop the folder from being written. */
bool gsc_run_folder_prepare(const gsc_plan *plan, const char *path, GError **error);

/* Writes the result, with all else that the run has made. */
bool gsc_run_folder_write(const gsc_run *run, const json_t *result, const char *path,
                          GError **error);
