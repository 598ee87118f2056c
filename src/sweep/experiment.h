/* What a sweep is asked to do: named curves, each a list of configs. */
#pragma once

#include "sweep/axis.h"

typedef struct {
    char *name, *latex;   /* `latex` is its label in LaTeX tables, or NULL */
    GArray *configs;      /* of gsc_config */
    json_t *tune;         /* an array of values for each key that is tuned, by the key's name */
    json_t *while_tuning; /* settings that only the candidates use */
} gsc_curve;

typedef struct {
    bool from_config; /* the file is a config, so gsc has named the curves */
    bool from_folder; /* the curves are those of a sweep's folder */
    char *name;       /* the file's, without folder and extension */
    char *title;      /* or NULL */
    GArray *curves;   /* of gsc_curve */
    char *baseline;   /* or NULL */
    gsc_stage until;  /* where a folder's points have stopped; otherwise the last stage */
    json_t *specs;    /* its lists of figures and tables, whose scalars are all text */
} gsc_experiment;

/* Reads an experiment file, a config, a stock one or a sweep's folder, multiplies every curve by
 * each "key=a,b,c" of `overrides`, tunes each of `tuned`, which may be NULL, and checks every
 * config. */
bool gsc_experiment_load(gsc_experiment *experiment, const char *source, char *const *overrides,
                         char *const *tuned, GError **error);

/* Empties the curves that are not among `names`, which ends in NULL. */
bool gsc_experiment_select(gsc_experiment *experiment, const char *const *names, GError **error);

void gsc_experiment_clear(gsc_experiment *experiment);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_experiment, gsc_experiment_clear)

static inline gsc_curve *gsc_experiment_curve(const gsc_experiment *experiment, size_t index) {
    return &g_array_index(experiment->curves, gsc_curve, index);
}

/* For experiment_file.c, experiment_folder.c and choice.c. */

/* An experiment without curves. */
gsc_experiment gsc_experiment_new(const char *name);

/* Refuses to tune a key that changes the data or the score, or one that is among `others`, which
 * may be NULL, and whose keys are "set" or "varied", as `how` says. */
bool gsc_tune_check(json_t *tune, const json_t *others, const char *how, GError **error);

/* Adds the curves of a sweep's folder, with the settings of its points. */
bool gsc_experiment_read_folder(gsc_experiment *experiment, const char *folder, GError **error);

/* NULL if there is none of that name. */
gsc_curve *gsc_experiment_find(const gsc_experiment *experiment, const char *name);

/* Adds an empty curve, which stays in place until the next is added. */
gsc_curve *gsc_experiment_add(gsc_experiment *experiment, const char *name);

/* Adds an experiment file's title, curves and specs. A config gives one curve of one point. */
bool gsc_experiment_read(gsc_experiment *experiment, const char *path, GError **error);
