/* The words for settings and their replicates. The caller frees every `char *`. */
#pragma once

#include "results/result_set.h"

/* Finds the keys that vary in a set and its curves, and gives each setting its curve and label. */
void gsc_label_settings(gsc_result_set *set);

/* Such as "lambda=0.1 gamma=0", for the `keys` other than `omitted`, which may be NULL. */
char *gsc_keys_text(const gsc_result *point, const GPtrArray *keys, const char *omitted);

/* The text, and then whatever else parts the setting from others: its data number and release. */
char *gsc_with_origin(const gsc_result_set *set, const gsc_setting *setting, const char *text);

/* The tuned keys that won at an end of their range, and "C" if it did in any replicate. */
char *gsc_setting_edge(const gsc_setting *setting);

/* "seeds", or "replicates" if the split seed varies. */
const char *gsc_replicates_word(const gsc_result_set *set);

/* The bytes per image on test, or else on val, or NULL if no point compresses its vectors. */
const char *gsc_bytes_field(const gsc_result_set *set);

/* The names of the classes over which any of the results has this mean, borrowed from them. */
GPtrArray *gsc_classes_of(const GPtrArray *results, const char *quantity);

static inline bool gsc_has_name(const GPtrArray *names, const char *name) {
    return g_ptr_array_find_with_equal_func((GPtrArray *)names, name, g_str_equal, NULL);
}

/* Adds the keys of an object that the list lacks. */
void gsc_add_names(GPtrArray *names, json_t *object);
