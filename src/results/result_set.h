/* The results of some sweeps and runs, taken together. A point is one run's folder, and curves may
 * share points. */
#pragma once

#include <math.h>

#include "results/setting.h"

typedef struct gsc_set_curve {
    char *name;
    const char *latex;  /* its label in LaTeX, or NULL */
    const char *listed; /* its name in sweep.json, or NULL for a run */
    GPtrArray *points, *settings;
    GPtrArray *keys; /* for a report: the keys, other than the seeds, in which its points differ */
} gsc_set_curve;

typedef struct {
    json_t *sweeps; /* a list with the sweep.json of each */
    GPtrArray *curves, *points, *settings;
    GPtrArray *notes;   /* sentences on what was left out of a mean or a choice */
    const char *metric; /* that of all the results, or else "map" */
    bool mixed_metrics, mixed_versions;
    size_t data_count;
    const gsc_setting *best; /* NULL if there is none, as among results from different data */

    /* For a report */
    GPtrArray *keys, *all_keys; /* as for a curve, and the same with the seeds */
    const gsc_setting *baseline;
} gsc_result_set;

gsc_result_set gsc_result_set_new(void);
void gsc_result_set_clear(gsc_result_set *set);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_result_set, gsc_result_set_clear)

/* Adds a run as the point `name`, or a sweep with `name` before those of its points. `given` is the
 * user's name for its curves, or NULL. Curves of one name become one curve. */
bool gsc_result_set_add(gsc_result_set *set, const char *folder, const char *name,
                        const char *given, GError **error);

/* Once all are added, finds the settings, their data and the best. A result from before a key
 * existed takes its value from `defaults`. */
void gsc_result_set_group(gsc_result_set *set, json_t *defaults);

/* NULL if there is none of that name. */
gsc_result *gsc_point_named(const gsc_result_set *set, const char *name);

/* Whether any result has this number. */
static inline bool gsc_result_set_has(const gsc_result_set *set, const char *quantity) {
    return !isnan(gsc_mean(set->points, quantity));
}

/* A test quantity if any result has it, and else the same on val. */
const char *gsc_furthest(const gsc_result_set *set, const char *quantity);
