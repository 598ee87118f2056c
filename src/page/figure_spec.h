/* What an experiment file, or the flags of gsc report, ask of a figure. docs/reports.md lists the
 * fields. */
#pragma once

#include "formats/json.h"
#include "formats/yaml.h"

typedef enum {
    GSC_FIGURE_CURVES,
    GSC_FIGURE_HEATMAP,
    GSC_FIGURE_WORD_USE,
    GSC_FIGURE_CLASSES,
    GSC_FIGURE_DIFFERENCES,
    GSC_FIGURE_MOSAIC,
} gsc_figure_type;

typedef enum {
    GSC_LEGEND_BELOW,
    GSC_LEGEND_RIGHT,
    GSC_LEGEND_TOP_LEFT,
    GSC_LEGEND_TOP_RIGHT,
    GSC_LEGEND_BOTTOM_LEFT,
    GSC_LEGEND_BOTTOM_RIGHT,
    GSC_LEGEND_NONE,
} gsc_legend_place;

typedef struct {
    const char *quantity, *label; /* NULL for the default */
    double range[2];              /* NaN for an end that follows the data */
    bool log, linear;             /* Neither is set if the scale is left to the figure. */
} gsc_figure_axis;

/* It borrows from the JSON that it was read from. */
typedef struct {
    gsc_figure_type type;
    const char *name, *title, *value, *font;
    gsc_figure_axis x, y;
    gsc_legend_place legend;
    const json_t *curves; /* a list of names, or NULL for all */
    double size[2];       /* in inches, or 0 for the figure's own */
    double font_size;     /* in points */
} gsc_figure_spec;

gsc_figure_spec gsc_figure_spec_defaults(void);

/* Sets the fields that `fields` has. Errors are of usage. */
bool gsc_figure_spec_read(gsc_figure_spec *spec, json_t *fields, GError **error);

/* Checks the "figures" of the object in sweep.json, which may have none, against its "curves" and
 * against `config`, any config as result.json holds it, or NULL to allow any key. A number may be
 * given as text, so YAML's scalars need no conversion. An error is one of usage, and names the
 * figure and the field. */
bool gsc_figure_specs_check(const json_t *sweep, const json_t *config, GError **error);

/* Adds the items of a YAML list to `specs`, with their fields as text, and checks no values. */
bool gsc_figure_specs_from_yaml(const gsc_yaml *list, json_t *specs, GError **error);

/* The same for a file that is such a list, or has one as its "figures". Returns the specs. */
json_t *gsc_figure_specs_load(const char *path, GError **error);
