/* What an experiment file, or the flags of gsc report, ask of a figure or a table. docs/reports.md
 * lists the fields. */
#pragma once

#include "formats/json.h"
#include "formats/yaml.h"

/* The lists of specs in an experiment file and in sweep.json: "figures", "tables" and NULL. */
extern const char *const gsc_spec_lists[];

typedef enum {
    GSC_FIGURE_CURVES,
    GSC_FIGURE_HEATMAP,
    GSC_FIGURE_WORD_USE,
    GSC_FIGURE_CLASSES,
    GSC_FIGURE_DIFFERENCES,
    GSC_FIGURE_SCORES,
    GSC_FIGURE_MOSAIC,
    GSC_TABLE,
} gsc_figure_type;

typedef enum { GSC_SCALE_LINEAR, GSC_SCALE_LOG, GSC_SCALE_FREE } gsc_scale;

typedef struct {
    const char *quantity, *label; /* NULL for the default */
    double range[2];              /* NaN for an end that follows the data */
    gsc_scale scale;
} gsc_figure_axis;

/* It borrows from the JSON that it was read from. */
typedef struct {
    gsc_figure_type type;
    const char *name, *title, *value, *font, *legend;
    gsc_figure_axis x, y;
    const json_t *curves, *columns; /* lists of names, or NULL for the default */
    const json_t *best;             /* NULL for all settings, or else true or a list of limits */
    double size[2];                 /* in inches, or 0 for the figure's own */
    double font_size, digits;       /* The former is 0 for the default. */
    int transpose;                  /* -1 for the default */
} gsc_figure_spec;

gsc_figure_spec gsc_figure_spec_defaults(gsc_figure_type type);

/* Sets the fields that `fields` has. Errors are of usage. */
bool gsc_figure_spec_read(gsc_figure_spec *spec, json_t *fields, GError **error);

/* NaN unless it is a finite number, or the text of one, as YAML's scalars are. */
double gsc_spec_number(const json_t *value);

/* Checks the lists of specs in the object of sweep.json against its "curves" and against `config`,
 * any config as result.json holds it, or NULL to allow any key. An error is one of usage, and names
 * the spec and the field. */
bool gsc_figure_specs_check(const json_t *sweep, const json_t *config, GError **error);

/* Appends the items of `others` whose "name" is not yet in `list`. */
void gsc_add_by_name(json_t *list, const json_t *others);

/* Adds the lists that a YAML file has to the object `specs`, with their fields as text. It checks
 * no values. A file that is itself a list is one of figures. */
bool gsc_figure_specs_from_yaml(const gsc_yaml *root, json_t *specs, GError **error);

/* The same for a file, whose curves' labels go into "latex" by name. Returns that object. */
json_t *gsc_figure_specs_load(const char *path, GError **error);
