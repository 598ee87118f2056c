/* A sweep: an experiment's distinct points, planned against a folder and a cache. The cache is what
 * makes the steps that points share run once. */
#pragma once

#include "sweep/experiment.h"
#include "sweep/point.h"

typedef struct {
    const gsc_context *context;
    const char *folder;
    gsc_stage until;
    const gsc_experiment *experiment;

    GPtrArray *datasets; /* of gsc_checked_dataset; sweeps may share it */
    GPtrArray *points;   /* of gsc_point, in the order of the work */
    json_t *listing;     /* the curves and tuning that it adds to sweep.json */
} gsc_sweep;

/* Lists the records of gsc_tuning_choose. */
void gsc_sweep_note_tuning(gsc_sweep *sweep, json_t *records);

/* Given the first four fields, and `datasets` or NULL, checks the data, the figures and the
 * folder, and fills in the rest. It writes nothing. */
bool gsc_sweep_plan(gsc_sweep *sweep, GError **error);

void gsc_sweep_clear(gsc_sweep *sweep);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_sweep, gsc_sweep_clear)

static inline const gsc_point *gsc_sweep_point(const gsc_sweep *sweep, size_t index) {
    return sweep->points->pdata[index];
}

/* Finds whatever is wrong with the folder's sweep.json, or with the figures that it would hold. */
bool gsc_sweep_file_check(const gsc_sweep *sweep, GError **error);

/* Locks the folder against other sweeps, and adds the points' plans and the listing to it. */
bool gsc_sweep_file_update(const gsc_sweep *sweep, gsc_lock *lock, GError **error);

/* The points first, first + step, and so on, counted from 0. */
typedef struct {
    size_t first, step;
} gsc_shard;

/* Runs a shard's unfinished points, and returns how many failed. Each failure is shown at once. */
size_t gsc_sweep_execute(const gsc_sweep *sweep, gsc_shard shard);

/* Appends what gsc_sweep_execute would do, and why. */
void gsc_sweep_dry_run(const gsc_sweep *sweep, gsc_shard shard, GString *text);
