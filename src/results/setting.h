/* The only definitions of a setting and of the best. A setting is a config without its seeds, and
 * its results are its replicates. */
#pragma once

#include "results/estimate.h"

typedef struct gsc_setting {
    GPtrArray *results; /* without those that only repeat another */
    gsc_result *first;
    gsc_hash id;
    size_t data;          /* from 1; settings that share the number scored the same images */
    const json_t *tuning; /* that of any of its results */
    const struct gsc_set_curve *curve; /* the first that has it */
    char *label, *title; /* tell it from the others of a report, in full and in a figure */
    bool has_namesake;   /* Only their folders tell it from another. */
} gsc_setting;

static inline bool gsc_is_seed_key(const char *key) {
    return g_str_equal(key, "seed") || g_str_equal(key, "dataset.split_seed");
}

/* Adds an item to a list, unless it is NULL or there already. Returns its place, from 1. */
static inline size_t gsc_add_once(GPtrArray *list, void *item) {
    guint place = list->len;
    if (item && !g_ptr_array_find(list, item, &place))
        g_ptr_array_add(list, item);
    return place + 1;
}

/* Of the keys that a method reads, with their values. The seeds do not count, and nor do keys at
 * their `defaults`, so a key that is added to gsc changes no id. */
gsc_hash gsc_setting_id(json_t *keys, const json_t *defaults);

/* An empty list of settings. */
GPtrArray *gsc_setting_list(void);

/* Adds a setting that has these results, of which there is at least one. */
gsc_setting *gsc_setting_add(GPtrArray *settings, GPtrArray *results);

/* Puts a result into its setting, which is added if it is new. False if the result only repeats a
 * replicate, as another split seed does where the data set gives its splits. */
bool gsc_replicate_add(GPtrArray *settings, gsc_result *result, const json_t *defaults);

/* Whether two settings scored the same images, on the furthest split that both reached. */
gboolean gsc_same_data(const void *a, const void *b);

/* Whether their val scores can be ranked: they have one metric, and share a val split. */
gboolean gsc_are_rivals(const void *a, const void *b);

/* Parts settings into lists that are linked by one of those two relations. */
GPtrArray *gsc_part_settings(const GPtrArray *settings, GEqualFunc related);

/* Whether any two runs among them had different versions of a stage. */
bool gsc_versions_differ(const GPtrArray *settings);

/* Adds a sentence to a list that owns them. */
#define gsc_note(notes, ...) g_ptr_array_add(notes, g_strdup_printf(__VA_ARGS__))

/* The best on val by the rule in docs/reports.md, or NULL. Adds to `notes` a sentence on any
 * setting that could not take part, or on why there is no best. */
const gsc_setting *gsc_best(const GPtrArray *settings, GPtrArray *notes);
