#include "model/model.h"

#include <errno.h>
#include <math.h>
#include <unistd.h>

#include "classify/svm.h"
#include "core/matrix.h"

enum { WARNING_LIMIT = 10 };

GStrv gsc_model_arrays(const gsc_config *config) {
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_strv_builder_add_many(names, "weights", "mean", "scale",
                            config->whitening.method ? "whitening" : NULL, NULL);
    g_strv_builder_add_many(names, config->vector.pca ? "projection" : NULL, NULL);
    g_strv_builder_add_many(names, config->vector.bits ? "levels" : NULL, NULL);
    g_strv_builder_addv(names, (const char **)gsc_encoder_kinds[gsc_traits_of(config)->id]->arrays);
    return g_strv_builder_end(names);
}

static void share_note(gsc_array_set *to, const gsc_array_set *from, const char *name) {
    if (json_object_get(from->metadata, name))
        gsc_array_set_note(to, name, json_incref(json_object_get(from->metadata, name)));
}

void gsc_model_assemble(gsc_array_set *arrays, const gsc_config *config,
                        const gsc_array_set *vocabulary, const gsc_array_set *compression,
                        const gsc_array_set *classifier) {
    gsc_array_set_share(arrays, vocabulary);
    gsc_array_set_share(arrays, compression);
    gsc_array_set_share(arrays, classifier);
    gsc_array_set_note(arrays, "version", json_string(gsc_version()));
    share_note(arrays, vocabulary, "kernel");
    share_note(arrays, classifier, "classes");
    share_note(arrays, classifier, "calibration");
    share_note(arrays, vocabulary, "found_gamma");
    /* A model is made to be shared, and these can name its owner's folders. */
    json_t *settings = gsc_config_to_json(config);
    json_object_del(settings, "dataset.path");
    json_object_del(settings, "dataset.images");
    json_object_del(settings, "descriptor.path");
    json_object_del(settings, "report.image");
    g_autofree char *words = g_path_get_basename(config->dictionary.path);
    if (*config->dictionary.path)
        json_object_set_new(settings, "dictionary.path", json_string(words));
    gsc_array_set_note(arrays, "config", settings);
    gsc_array_set_note(arrays, "pixels", gsc_config_scale(config));
}

static bool has_shape(const gsc_model *model, const char *name, size_t rows, size_t cols,
                      GError **error) {
    const gsc_view matrix = gsc_array_set_view(&model->arrays, name);
    return (matrix.rows == rows && matrix.cols == cols) ||
           gsc_refuse(error, GSC_FAILURE_DATA, "%s.npy should be %zu x %zu, but is %zu x %zu", name,
                      rows, cols, matrix.rows, matrix.cols);
}

static bool read_classes(gsc_model *model, GError **error) {
    const json_t *classes = json_object_get(model->arrays.metadata, "classes");
    model->calibration = json_object_get(model->arrays.metadata, "calibration");
    model->classes = g_new0(char *, json_array_size(classes) + 1);
    for (size_t k = 0; k < json_array_size(classes); k++) {
        const char *name = json_string_value(json_object_get(json_array_get(classes, k), "name"));
        if (!name)
            return gsc_refuse(error, GSC_FAILURE_DATA, "class %zu has no name", k + 1);
        model->classes[k] = g_strdup(name);
    }
    return true;
}

bool gsc_model_prepare(gsc_model *model, GError **error) {
    json_t *metadata = model->arrays.metadata;
    model->config = gsc_config_defaults();
    if (!gsc_config_from_json(&model->config, json_object_get(metadata, "config"), error) ||
        !gsc_config_set_scale(&model->config, json_object_get(metadata, "pixels"), error) ||
        !gsc_config_check(&model->config, error) || !read_classes(model, error) ||
        !gsc_encoder_prepare(&model->encoder, gsc_encode_options_of(&model->config), &model->arrays,
                             model->kernel, error))
        return false;
    const gsc_describe_options *describe = &model->encoder.options.describe;
    const gsc_whitening_options whitening = gsc_whitening_options_of(&model->config);
    const size_t classes = g_strv_length(model->classes), size = describe->size;
    const size_t whitened = whitening.method ? gsc_whitened_size(&whitening, size) : 0;
    const gsc_vector_options vector = gsc_vector_options_of(&model->config);
    model->norm = vector.normalise;
    model->compression =
        gsc_compression_in(&model->arrays, vector.compression, model->encoder.size);
    model->summary =
        (gsc_model_summary){gsc_compressed_size(&model->compression),
                            classes,
                            (const char *const *)model->classes,
                            describe->images,
                            model->calibration != NULL,
                            json_is_true(json_object_get(model->calibration, "exclusive"))};
    return gsc_try(error, gsc_compression_check, &model->compression) &&
           has_shape(model, "mean", 1, size, error) &&
           has_shape(model, "whitening", whitened, whitened ? size : 0, error) &&
           has_shape(model, "scale", 1, 1, error) &&
           has_shape(model, "weights", classes, model->summary.vector_size + 1, error);
}

bool gsc_model_read(gsc_model *model, const char *folder, GError **error) {
    g_autofree char *inner = g_build_filename(folder, "model", NULL);
    if (g_file_test(inner, G_FILE_TEST_IS_DIR))
        folder = inner;
    g_autofree char *manifest = g_build_filename(folder, GSC_MODEL_MANIFEST, NULL);
    if (access(manifest, F_OK) != 0 && (errno == ENOENT || errno == ENOTDIR))
        return gsc_refuse(error, GSC_FAILURE_DATA,
                          "there is no model at %s; name a folder that holds %s, or its run's",
                          folder, GSC_MODEL_MANIFEST);
    if (!gsc_array_set_read(&model->arrays, folder, GSC_MODEL_MANIFEST, error))
        return false;
    model->folder = g_strdup(folder);
    g_autoptr(GError) cause = NULL;
    return gsc_model_prepare(model, &cause) ||
           gsc_refuse(error, GSC_FAILURE_DATA, "%s: this gsc cannot use the model: %s", manifest,
                      cause->message);
}

void gsc_classifier_score(const gsc_array_set *classifier, gsc_vectors vectors, float *scores) {
    const gsc_view weights = gsc_array_set_view(classifier, "weights");
    gsc_svm_score(weights, vectors, scores);
    const json_t *classes = json_object_get(classifier->metadata, "classes");
    for (size_t k = 0; k < weights.rows; k++)
        if (!json_is_true(json_object_get(json_array_get(classes, k), "trained")))
            for (size_t i = 0; i < vectors.count; i++)
                scores[i * weights.rows + k] = NAN;
}

/* Why an image's scores mean nothing, or NULL. */
static const char *doubt_about(const gsc_encoded_image *image) {
    if (!image->rows)
        return "is too small for a descriptor, so its vector is zero and it cannot be classified";
    if (!image->nonzeros)
        return "uses no word, so its vector is zero and it cannot be classified";
    return image->blank ? "is blank, with one colour all over" : NULL;
}

void gsc_prediction_start(gsc_prediction *p, const gsc_context *context, const gsc_model *model,
                          const char *label, gsc_image_list images, bool skips) {
    *p = (gsc_prediction){.model = model, .encoding = {.encoder = &model->encoder}};
    p->pass = gsc_pass_start(context, label, images, &p->encoding, 1);
    p->pass.unread = skips ? g_new0(bool, images.count) : NULL;
}

static bool was_read(const gsc_prediction *p, size_t image) {
    return image < p->encoding.done && !(p->pass.unread && p->pass.unread[image]);
}

bool gsc_prediction_next(gsc_prediction *p) {
    GError **failure = &p->encoding.failure;
    gsc_vectors_empty(p->batch);
    gsc_matrix_free(&p->scores);
    p->earlier += p->batch.count;
    for (p->first += p->batch.count, p->batch.count = 0; !was_read(p, p->first);)
        if (p->first < p->encoding.done)
            p->first++;
        else if (!gsc_pass_next(&p->pass))
            return false;
    p->batch = gsc_vectors_part(p->encoding.vectors, p->first, 0);
    for (gsc_vector *row = p->batch.rows; was_read(p, p->first + p->batch.count);
         row++, p->batch.count++)
        gsc_normalise_vector(row->values, row->count, p->model->norm);
    const int threads = p->pass.progress.context->threads;
    if (!gsc_try(failure, gsc_compress, &p->model->compression, &p->batch, threads) ||
        !gsc_try(failure, gsc_matrix_new, &p->scores, p->batch.count,
                 p->model->summary.class_count))
        return false;
    gsc_classifier_score(&p->model->arrays, p->batch, p->scores.data);
    return true;
}

bool gsc_prediction_finish(gsc_prediction *p, GError **error) {
    const gsc_context *context = p->pass.progress.context;
    size_t size = p->model->config.descriptor.size;
    if (p->encoding.failure) { /* after one damaged file, all are named */
        if (!g_error_matches(p->encoding.failure, GSC_FAILURE, GSC_FAILURE_DATA) ||
            p->pass.unread ||
            gsc_files_are_usable(context, &p->model->config, p->pass.rest, true, &size, error))
            g_propagate_error(error, g_steal_pointer(&p->encoding.failure));
        return false;
    }
    size_t count = 0;
    for (size_t i = 0; i < p->encoding.done; i++) {
        const char *doubt = was_read(p, i) ? doubt_about(&p->encoding.images[i]) : NULL;
        if (doubt && count++ < WARNING_LIMIT)
            gsc_warn(context, "%s %s", p->pass.rest.paths[i], doubt);
    }
    if (count > WARNING_LIMIT)
        gsc_warn(context, "%zu more images have a zero vector or are blank", count - WARNING_LIMIT);
    return p->earlier || !p->pass.unread ||
           gsc_refuse(error, GSC_FAILURE_DATA, "none of the files can be read");
}

void gsc_prediction_clear(gsc_prediction *prediction) {
    gsc_encoding_clear(&prediction->encoding);
    gsc_matrix_free(&prediction->scores);
    g_free(prediction->pass.unread);
}

void gsc_model_clear(gsc_model *model) {
    gsc_encoder_clear(&model->encoder);
    g_clear_pointer(&model->folder, g_free);
    g_clear_pointer(&model->classes, g_strfreev);
    gsc_array_set_clear(&model->arrays);
}
