/* A plan is the list of steps that takes one config through the stages. A step's key is the hash of
 * its recipe: its stage's version, the settings and the data that it reads, and its inputs' keys.
 * So every key is known before any work. A plan owns no memory, and assignment copies it. */
#pragma once

#include "inputs/checked_dataset.h"

enum { GSC_STEP_LIMIT = 16 };

/* A stage, or the encode stage on one split. */
typedef struct {
    const char *name;
    gsc_stage stage; /* which decides the config keys that it reads */
    gsc_split split;
    int version;         /* raise it whenever the same recipe would give another output */
    unsigned inputs;     /* bit i is set if it reads the output of the plan's step i */
    bool images, labels; /* whether it reads those of its split */
    bool transient; /* its output is large, so it is obtained only for a step that is computed */
    gsc_hash key;   /* plans that agree on it share the step */
} gsc_step;

typedef struct {
    const gsc_context *context;
    gsc_checked_dataset *checked;
    gsc_config config;
    gsc_stage until;
    size_t report_item; /* the one that report.image names */
    gsc_hash words;     /* of the file dictionary.path, if it is read */
    gsc_step steps[GSC_STEP_LIMIT];
    size_t count;
} gsc_plan;

/* Checks the images that the steps will read, and works out their keys. `checked` serves the
 * config. */
bool gsc_plan_make(gsc_plan *plan, const gsc_context *context, gsc_checked_dataset *checked,
                   const gsc_config *config, gsc_stage until, GError **error);

/* Two parts of that: the steps for the plan's config and `until`, and the same with their keys. */
void gsc_plan_list_steps(gsc_plan *plan);
void gsc_plan_lay_out(gsc_plan *plan);

json_t *gsc_step_recipe(const gsc_plan *plan, size_t index);

static inline bool gsc_step_takes(const gsc_plan *plan, size_t step, size_t input) {
    return plan->steps[step].inputs >> input & 1;
}

/* One of gsc_plan_make's checks: that any file of first words suits the config, which gives its
 * hash, and that the vectors of so many training images can be made and compressed. */
bool gsc_check_words(const gsc_config *config, size_t images, gsc_hash *hash, GError **error);
