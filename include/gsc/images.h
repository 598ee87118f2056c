/* libgsc: from images to descriptors, vectors and class scores.
 *
 * These calls give exactly what the gsc program gives. They take its configuration keys, which
 * docs/configuration.md lists, and they read and write its model folders. */
#ifndef GSC_IMAGES_H
#define GSC_IMAGES_H

#include <gsc/core.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum { GSC_UINT8 = 0, GSC_UINT16, GSC_FLOAT32 } gsc_value_type;

/* An image in a file or in memory.
 *
 * An array is row-major, without padding. Pixels have the shape height x width for grey, or
 * height x width x 1 to 4 for grey, grey and alpha, RGB and RGBA. They give the same answer as a
 * PNG file of those pixels. All but GSC_UINT8 are read on the scale that a model found from its
 * training images, or that image.white sets, and NaN is missing data. docs/descriptors.md has the
 * rules.
 *
 * With descriptor.type npy, a file is a .npy file, and an array holds N x n descriptors or a
 * feature map of three axes. */
typedef struct {
    const char *path;   /* the file, or NULL for an array */
    const void *values; /* the array */
    gsc_value_type type;
    size_t axes; /* 2 or 3 */
    size_t shape[3];
} gsc_input;

/* How work on images is done. Apart from the kernel's last bits, none of it changes a result. */
typedef struct {
    size_t threads;    /* 1 to GSC_THREAD_LIMIT; default 1 */
    gsc_kernel kernel; /* default GSC_KERNEL_AUTO */
    gsc_cancel cancel; /* default none */
    /* These are optional. They are called from any thread, one at a time, and must not call the
     * functions of this header. `done` is 0 when the work under a label begins. Returning false
     * stops the work. */
    bool (*on_progress)(const char *label, size_t done, size_t total, void *context);
    void (*on_warning)(const char *text, void *context);
    void *context;
} gsc_work_options;

gsc_work_options gsc_work_defaults(void);

/* The settings of a run. They are read-only, so threads may share them. */
typedef struct gsc_settings gsc_settings;

/* Starts from the defaults, applies `config`, which is a YAML file or a stock config's name, and
 * then applies each "key=value" of `overrides`, a list that ends in NULL. Either may be NULL.
 * Errors: GSC_INVALID for a key or a value, GSC_BAD_DATA for the file; `*settings` is then NULL. */
gsc_status gsc_settings_new(gsc_settings **settings, const char *config,
                            const char *const *overrides, gsc_error *error);

/* Frees the settings. NULL is allowed. */
void gsc_settings_free(gsc_settings *settings);

/* Later versions may append fields. */
typedef struct {
    bool reads_pixels; /* false for descriptor.type npy */
    bool reads_labels; /* in gsc_model_learn: true for dictionary.group class */
} gsc_settings_summary;

/* The settings own the summary. */
const gsc_settings_summary *gsc_settings_summarise(const gsc_settings *settings);

/* Computes an image's N descriptors, scale by scale and row by row, as the `image` and `descriptor`
 * keys define them. A small image may have none. Unless `positions` is NULL, it receives N rows of
 * x and y, which run from 0 to 1 across the image, or no rows for N x n input. The caller frees
 * both. Errors, which leave them empty: GSC_INVALID, GSC_BAD_DATA, GSC_FAILED, GSC_STOPPED. */
gsc_status gsc_describe(gsc_matrix *descriptors, gsc_matrix *positions, const gsc_input *image,
                        const gsc_settings *settings, const gsc_work_options *options,
                        gsc_error *error);

/* The images of a data set, for a caller that computes their descriptors. It is read-only, so
 * threads may share it. */
typedef struct gsc_collection gsc_collection;

/* Lists and checks the images of all splits, as the settings' `dataset` keys read them.
 * Errors: GSC_INVALID, GSC_BAD_DATA, GSC_FAILED, GSC_STOPPED; `*collection` is then NULL. */
gsc_status gsc_collection_open(gsc_collection **collection, const gsc_settings *settings,
                               const gsc_work_options *options, gsc_error *error);

/* Frees a collection. NULL is allowed. */
void gsc_collection_free(gsc_collection *collection);

/* Returns the id of an image, or NULL past the last. `*hash` receives the hash of its file. The
 * collection owns both. */
const char *gsc_collection_id(const gsc_collection *collection, size_t index, const char **hash);

/* Decodes an image to upright RGB bytes, on the data set's scale of pixels. The caller releases
 * `pixels->values` with free. Errors: GSC_INVALID for the index, GSC_BAD_DATA, GSC_FAILED. */
gsc_status gsc_collection_read(const gsc_collection *collection, size_t index, gsc_input *pixels,
                               gsc_error *error);

/* All that it takes to go from an image to its vector and its class scores. It is read-only, so
 * threads may share it. */
typedef struct gsc_model gsc_model;

/* Reads a model's folder, or its run's. The model codes with `kernel`.
 * Errors: GSC_INVALID for the kernel, GSC_BAD_DATA; `*model` is then NULL. */
gsc_status gsc_model_load(gsc_model **model, const char *folder, gsc_kernel kernel,
                          gsc_error *error);

/* Learns the model that a run would learn from these training images, but without its SVMs, so it
 * makes vectors and has no classes. Only dictionary.group class reads `labels`, which may otherwise
 * be NULL. It has a row of `class_count` values for each image, with 1 for a class that the image
 * holds and 0 for the others.
 * Errors: GSC_INVALID, GSC_BAD_DATA, GSC_FAILED, GSC_STOPPED; `*model` is then NULL. */
gsc_status gsc_model_learn(gsc_model **model, const gsc_input *images, size_t count,
                           const int8_t *labels, size_t class_count, const gsc_settings *settings,
                           const gsc_work_options *options, gsc_error *error);

/* Writes the model into a new folder. Errors: GSC_BAD_DATA, also if the folder exists. */
gsc_status gsc_model_save(const gsc_model *model, const char *folder, gsc_error *error);

/* Frees a model. NULL is allowed. */
void gsc_model_free(gsc_model *model);

/* Later versions may append fields. */
typedef struct {
    size_t vector_size;
    size_t class_count;
    const char *const *classes; /* their names in UTF-8, in the order of the scores */
    bool reads_pixels;          /* false for descriptor.type npy */
    bool calibrated;            /* it has probabilities, as all with classes do from gsc 0.3 on */
    bool exclusive;             /* they sum to 1, because each of its images had one class */
} gsc_model_summary;

/* The model owns the summary. */
const gsc_model_summary *gsc_model_summarise(const gsc_model *model);

/* Arrays that the caller provides, with an entry or a row for each image. Any may be NULL. */
typedef struct {
    float *vectors;      /* rows of `vector_size` values, as the SVMs see them */
    float *scores;       /* rows of `class_count` values; a class without an SVM scores NaN */
    size_t *descriptors; /* the number of them */
    size_t *nonzeros;    /* of the pooled code; with none, the vector is zero and scores NaN */
} gsc_model_outputs;

/* Encodes and scores images. An image's results depend on it and the model alone.
 * Errors, which leave the outputs partly written: GSC_INVALID, GSC_BAD_DATA, GSC_FAILED,
 * GSC_STOPPED. A message names an array by its place in `images`, from 0. */
gsc_status gsc_model_apply(const gsc_model *model, const gsc_input *images, size_t count,
                           const gsc_model_outputs *outputs, const gsc_work_options *options,
                           gsc_error *error);

/* From `count` rows of scores, writes each class's probability and each image's best class. Either
 * output may be NULL. A probability is NaN where the score is, and throughout if the model is not
 * calibrated. The best class is the most probable, or without calibration the one with the highest
 * score. It is `class_count` for an image that has no score. */
void gsc_model_decide(const gsc_model *model, const float *scores, size_t count,
                      float *probabilities, size_t *best);

#ifdef __cplusplus
}
#endif
#endif
