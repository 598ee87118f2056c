/* One result.json, parsed once, and the only definition of the same data. */
#pragma once

#include "formats/result_files.h"
#include "results/quantity.h"

/* The images of one split, with their labels. Each text is a hash, or "" if it is not known. */
typedef struct {
    const char *content, *names;
    gsc_hash classes; /* those that its mean AP covers */
} gsc_scored_images;

typedef struct {
    json_t *json;   /* NULL for a point of a sweep that has no result */
    json_t *config; /* from the result or else the point's plan, or NULL */
    const char *metric;
    double seed, split_seed;
    gsc_measured_on last;                    /* the furthest split that has a score, or train */
    gsc_scored_images images[GSC_ON_COUNT];  /* With folds, val's are those of train. */
    bool of_pictures;                        /* Its hashes of content are not those of arrays. */
    GPtrArray *alone;                        /* a list of just this result */
    GHashTable *resamples, *class_resamples; /* GArrays of doubles, by quantity and by class */
    const char *resampled;                   /* the mean whose classes those are, or NULL */
    json_t *recall;                          /* by class, from the confusion matrix */
    json_t *details;                         /* NULL until they are read */

    /* As a point of a set */
    char *folder, *name, *failure;
    const char *given;    /* the name that the user gave its folder, or NULL */
    const json_t *tuning; /* the record of the tuning that it won, or NULL */
    struct gsc_setting *setting;
} gsc_result;

/* It takes a reference to `json`, which may be NULL. */
gsc_result *gsc_result_parse(const json_t *json);

/* A result that is missing or cannot be read has no `json`, and the latter has a `failure`. */
gsc_result *gsc_result_read(const char *folder);

void gsc_result_free(void *pointer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsc_result, gsc_result_free)

/* Reads details.json, if the folder has one. */
bool gsc_result_read_details(gsc_result *result, GError **error);

/* Computes `class_resamples`, which no result stores, from the results files and the labels in the
 * details. False if a file is missing, or does not give the values that the result states. */
bool gsc_result_resample_classes(gsc_result *result, const char *mean);

/* The object with each class's value of a quantity that is their mean, or NULL. */
json_t *gsc_result_classes(const gsc_result *result, const char *quantity);

/* The value of a quantity, for one class unless `class` is NULL. It is NaN if there is none. */
double gsc_result_value(const gsc_result *result, const char *quantity, const char *class);

/* The value of a key, or NULL if its method does not read it. A result that does not list its keys
 * read them all. */
const json_t *gsc_result_key(const gsc_result *result, const char *key);

/* Whether its val figures come from folds of train. */
bool gsc_is_cross_validated(const gsc_result *result);

/* Whether two results scored the same images with the same labels, over the same classes. Images
 * are known by their bytes or, where either result read arrays or no files, by their ids. */
bool gsc_same_images(const gsc_result *a, const gsc_result *b, gsc_measured_on split);

/* Whether every stage that both ran had the same version. */
bool gsc_same_versions(const gsc_result *a, const gsc_result *b);

/* How many classes a mean covers. A class without positives or a classifier has no AP, and is left
 * out. Both are 0 unless the quantity is a mean over classes. */
typedef struct {
    size_t averaged, classes;
} gsc_coverage;

gsc_coverage gsc_coverage_of(const gsc_result *result, const char *quantity);
