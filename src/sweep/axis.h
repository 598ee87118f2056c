/* An axis is the values that a sweep gives one key, as an array of what gsc_key_get gives. Axes are
 * an object of such arrays, by the keys' names. */
#pragma once

#include "config/keys.h"

/* The most points that one command takes. Slurm's arrays end there by default. */
enum { GSC_POINT_LIMIT = 1000 };

/* Adds one value, given as for gsc_key_set_items, or a range such as "log:0.01:0.16:5". */
bool gsc_axis_add(const gsc_key *key, json_t *axis, const char *const *items, GError **error);

/* Adds comma-separated values, lists and ranges, such as "1,2,log:4:16:3" or "[1,4],[16]". */
bool gsc_axis_add_text(const gsc_key *key, json_t *axis, const char *text, GError **error);

/* The axes of arguments of the form "key=a,b,c". `arguments` may be NULL. */
json_t *gsc_axes_parse(char *const *arguments, GError **error);

/* Replaces each gsc_config by a copy for each combination. The last axis varies fastest. */
bool gsc_axes_multiply(json_t *axes, GArray *configs, GError **error);

/* Refuses a number of points that is over the limit. */
bool gsc_point_count_check(size_t count, GError **error);
