/* The settings of one run. A config owns no memory, so assignment copies it. keys.c describes each
 * field. */
#pragma once

#include <gsc/coding.h>

#include "formats/image_raster.h"
#include "formats/json.h"

typedef enum {
    GSC_STAGE_SAMPLE,
    GSC_STAGE_TREE,
    GSC_STAGE_DICTIONARY,
    GSC_STAGE_ENCODE,
    GSC_STAGE_COMPRESS,
    GSC_STAGE_CLASSIFY,
    GSC_STAGE_SCORE,
} gsc_stage;

/* Indexed by gsc_stage, and then NULL. */
extern const char *const gsc_stage_names[];

enum {
    GSC_TEXT_LIMIT = 4096,
    GSC_NAME_LIMIT = 256,
    GSC_LIST_LIMIT = 32,
    GSC_DESCRIPTOR_SIZE_LIMIT = 65536
};

typedef struct {
    double values[GSC_LIST_LIMIT];
    size_t count;
} gsc_list;

enum { GSC_GROUP_IMAGE, GSC_GROUP_CLASS };
enum { GSC_CHANNELS_AUTO, GSC_CHANNELS_LAST, GSC_CHANNELS_FIRST };

/* An `int` is the index of one of its key's choices. */
typedef struct {
    struct {
        char path[GSC_TEXT_LIMIT];
        int layout;
        char images[GSC_TEXT_LIMIT];
        char path_column[GSC_NAME_LIMIT], label_column[GSC_NAME_LIMIT];
        char split_column[GSC_NAME_LIMIT], label_separator[GSC_NAME_LIMIT];
        char group_column[GSC_NAME_LIMIT];
        char classes[GSC_TEXT_LIMIT], exclude[GSC_TEXT_LIMIT]; /* each name ends in a newline */
        size_t train_per_class, test_per_class;
        double val_share, test_share;
        size_t split_seed;
        bool skip_unreadable;
    } dataset;
    struct {
        size_t resize, max_side;
        double white;
        gsc_pixel_scale scale; /* no key: the training images give it, and a model stores it */
    } image;
    struct {
        int type, channels;
        char path[GSC_TEXT_LIMIT];
        size_t step, margin, bin, patch, size;
        gsc_list scales, wavelengths, blurs, radii;
        bool root, colour, contrast;
        double colour_weight, position;
    } descriptor;
    struct {
        int method;
        size_t size;
        double floor;
    } whitening;
    struct {
        double share;
        size_t min, max;
    } sample;
    struct {
        size_t branching, depth, iterations;
        double share;
    } tree;
    gsc_coding_options coding; /* `method` has more values; see methods.h */
    struct {
        int source, group, norm, start;
        double lambda, gamma, share, gap;
        size_t size, rounds, iterations, target;
        char path[GSC_TEXT_LIMIT];
    } dictionary;
    struct {
        int method;
        gsc_list rows, columns;
    } pooling;
    struct {
        int normalise;
        size_t pca, keep, bits;
    } vector;
    struct {
        gsc_list c;
        int loss;
        size_t folds;
        bool retrain;
    } svm;
    struct {
        char image[GSC_TEXT_LIMIT];
    } report;
    int metric;
    size_t seed;
} gsc_config;

gsc_config gsc_config_defaults(void);

/* False for descriptor.type npy. */
bool gsc_config_reads_images(const gsc_config *config);

/* The folder of arrays that stand beside the data set's images, or NULL. */
const char *gsc_config_array_folder(const gsc_config *config);

/* What follows from a config. They decide which keys are read, and which steps there are. */
typedef struct {
    bool always, draws_val;
    bool images, arrays, keeps_size, gabor, sift, patches, appends_colour, whitens, pca;
    bool has_pictures; /* the data set holds images, and not arrays in their place */
    bool has_words, deep, sized, runs_kmeans;
    bool reads_words; /* from the file dictionary.path */
    bool penalised, grouped, counted, equation_1, rbf, pools, runs_em;
    bool learns, learns_from_groups, learns_by_class, given_gamma;
    bool
        reads_sample; /* in the dictionary stage; otherwise the first words are kept as they come */
} gsc_conditions;

gsc_conditions gsc_conditions_of(const gsc_config *config);

/* vector.normalise as a gsc_vector_norm, with "auto" decided. */
int gsc_config_vector_norm(const gsc_config *config);

/* Applies a YAML file, after those that it extends. Errors name the file and the line. */
bool gsc_config_read(gsc_config *config, const char *path, GError **error);

/* Applies "key=value" or "key=[a,b]". */
bool gsc_config_override(gsc_config *config, const char *assignment, GError **error);

/* Starts from the defaults, reads a file or a stock config, applies a list of overrides that ends
 * in NULL, and checks the result. `name` and `overrides` may be NULL. */
bool gsc_config_load(gsc_config *config, const char *name, const char *const *overrides,
                     GError **error);

/* Refuses settings that are each in range but impossible together. For npy, call it again once
 * descriptor.size is known. */
bool gsc_config_check(const gsc_config *config, GError **error);

/* The config with only the keys that `stage` and the stages before it read, which are those that
 * its cache key covers. Every other key is back at its default. */
gsc_config gsc_config_seen_by(const gsc_config *config, gsc_stage stage);

/* Every key, as a file that gsc_config_read takes. The caller frees it. */
char *gsc_config_to_yaml(const gsc_config *config);

/* Every key, by its dotted name. */
json_t *gsc_config_to_json(const gsc_config *config);
json_t *gsc_config_defaults_as_json(void);

/* Only the keys that `stage` reads under these settings, without the optional keys that are at
 * their defaults. */
json_t *gsc_config_read_by(const gsc_config *config, gsc_stage stage);

/* The keys that any stage reads, and those that choose its data. Configs that agree on these do the
 * same work. */
json_t *gsc_config_in_effect(const gsc_config *config);

/* Whether they agree on the keys in effect whose names start with `prefix`. */
bool gsc_configs_agree(const gsc_config *a, const gsc_config *b, const char *prefix);

/* The scale of pixels that was found, for a model and for cache keys, and the way back. A model
 * that is older than the scale gives NULL. */
json_t *gsc_config_scale(const gsc_config *config);
bool gsc_config_set_scale(gsc_config *config, json_t *scale, GError **error);

/* Apply what gsc_config_to_json made: one key, or all that `settings` has. */
bool gsc_config_set(gsc_config *config, const char *name, const json_t *value, GError **error);
bool gsc_config_from_json(gsc_config *config, json_t *settings, GError **error);
