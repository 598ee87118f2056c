/* One point of a sweep: a plan, and its folder in the sweep's. */
#pragma once

#include "run/run.h"

typedef enum {
    GSC_POINT_NEW,
    GSC_POINT_FAILED,  /* when it was last tried */
    GSC_POINT_STOPPED, /* its result is from an earlier --until */
    GSC_POINT_STALE,   /* its result is from other data, or from another version of a stage */
    GSC_POINT_FINISHED,
} gsc_point_state;

typedef struct {
    char *folder;
    const char *name; /* the last part of `folder` */
    gsc_plan plan;
} gsc_point;

/* A folder's name, from the method, its main numbers and a hash of the settings in effect. If the
 * folder `sweep` has the point under a longer name, it is that one. The caller frees it. */
char *gsc_point_name(const gsc_config *config, const char *sweep);

/* A point in a sweep's folder. Its name leaves out the data set's path, so that the data can move.
 * It gets a suffix only if it is `taken`, in this sweep or the folder, for another data set. */
gsc_point *gsc_point_new(const char *sweep, const char *name, bool taken, const gsc_plan *plan);

/* Reads the point's current state from its folder. */
gsc_point_state gsc_point_state_of(const gsc_point *point);

/* Whether it is unfinished, or a file of its run is missing or has changed. */
bool gsc_point_needs_run(const gsc_point *point);

/* Where the folder's result has stopped. Without a result, it is the last stage. */
gsc_stage gsc_point_stage_reached(const char *folder);

/* Moves a point's folder to replaced/ beside it. */
bool gsc_point_set_aside(const gsc_context *context, const char *folder, GError **error);

/* Readies a point's folder for a run. A result that the run must not replace, or that would pass
 * for the run's if that failed, moves with its folder to replaced/ beside it. Otherwise, each file
 * that has changed is renamed. */
bool gsc_point_make_way(const gsc_point *point, GError **error);

/* Writes the files of a run that has been carried out, and its report. */
bool gsc_point_write(const gsc_point *point, gsc_run *run, GError **error);

/* For a point that needs no run: writes its report again, unless that is whole. */
void gsc_point_mend_report(const gsc_point *point);

/* Leaves the reason in the point's folder, for the report. */
void gsc_point_record_failure(const gsc_point *point, const GError *failure);
