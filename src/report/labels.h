/* The words for settings and their replicates. The caller frees every `char *`. */
#pragma once

#include "results/result_set.h"

/* Finds the keys that vary in a set and its curves, and gives each setting its curve, label and
 * title. */
void gsc_label_settings(gsc_result_set *set);

/* Such as "lambda=0.1 gamma=0", for the `keys` other than `omitted`, which may be NULL. */
char *gsc_keys_text(const gsc_result *point, const GPtrArray *keys, const char *omitted);

/* The keys and sizes that tell apart those of these settings that share a curve, as the keys of an
 * object. A size stands for the keys that set it, and for any that change only along with it. */
json_t *gsc_telling(const gsc_result_set *set, const GPtrArray *settings);

/* What follows a curve's name in a title, such as ", 256 words (data 2)": the values of `telling`,
 * which may be NULL, and the data number and release if they part the setting from others. */
char *gsc_title_after(const gsc_result_set *set, const gsc_setting *setting, json_t *telling);

/* A short name for a quantity, or for a key among `keys`. */
const char *gsc_key_heading(const char *key, const GPtrArray *keys);

/* The mean over classes that goes with a score: that of their recall for an accuracy on test, and
 * otherwise that of their AP. */
const char *gsc_class_mean(const gsc_result_set *set, const char *score);

/* Such as "Test AP", for such a mean. */
const char *gsc_class_label(const char *mean);

/* The tuned keys that won at an end of their range, and "C" if it did in any replicate. */
char *gsc_setting_edge(const gsc_setting *setting);

/* "seeds", or "replicates" unless only the seed varies. */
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
