/* Loading, saving and applying a model. */
#include "model/model.h"

#include <math.h>
#include <sys/stat.h>

#include "api/call.h"
#include "classify/metric.h"
#include "inputs/evaluation.h"
#include "kernels/cpu.h"
#include "system/file.h"

gsc_status gsc_model_load(gsc_model **model, const char *folder, gsc_kernel kernel,
                          gsc_error *error) {
    *model = NULL;
    if (gsc_kernel_resolve(&kernel, error) != GSC_OK)
        return GSC_INVALID;
    g_autoptr(GError) failure = NULL;
    *model = g_new0(gsc_model, 1);
    (*model)->kernel = kernel;
    if (!gsc_model_read(*model, folder, &failure))
        g_clear_pointer(model, gsc_model_free);
    return gsc_status_of(NULL, failure, error);
}

gsc_status gsc_model_save(const gsc_model *model, const char *folder, gsc_error *error) {
    g_autoptr(GError) failure = NULL;
    /* Writing renews the checksums in the metadata, which other threads may be reading. */
    g_autoptr(json_t) metadata = json_deep_copy(model->arrays.metadata);
    gsc_array_set copy = {metadata, model->arrays.arrays};
    if (mkdir(folder, ACCESSPERMS) != 0)
        gsc_file_refuse(&failure, "make the folder", folder);
    else
        gsc_array_set_write(&copy, folder, GSC_MODEL_MANIFEST, &failure);
    return gsc_status_of(NULL, failure, error);
}

void gsc_model_free(gsc_model *model) {
    if (model)
        gsc_model_clear(model);
    g_free(model);
}

const gsc_model_summary *gsc_model_summarise(const gsc_model *model) {
    return &model->summary;
}

static void copy_batch(const gsc_prediction *p, const gsc_model_outputs *outputs) {
    const size_t size = p->model->summary.vector_size, classes = p->scores.cols;
    for (size_t i = 0, image = p->first; i < p->batch.count; i++, image++) {
        if (outputs->vectors)
            gsc_vector_to_dense(p->batch.rows[i], outputs->vectors + image * size, size);
        for (size_t k = 0; outputs->scores && k < classes; k++)
            outputs->scores[image * classes + k] = p->scores.data[i * classes + k];
        if (outputs->descriptors)
            outputs->descriptors[image] = p->encoding.images[image].rows;
        if (outputs->nonzeros)
            outputs->nonzeros[image] = p->encoding.images[image].nonzeros;
    }
}

gsc_status gsc_model_apply(const gsc_model *model, const gsc_input *images, size_t count,
                           const gsc_model_outputs *outputs, const gsc_work_options *options,
                           gsc_error *error) {
    g_autoptr(GError) failure = NULL;
    g_auto(gsc_call) call = {0};
    g_auto(gsc_prediction) prediction = {0};
    size_t size = model->config.descriptor.size;
    if (gsc_call_start(&call, images, count, options, &failure) &&
        gsc_files_are_usable(&call.context, &model->config, call.images, false, &size, &failure)) {
        gsc_prediction_start(&prediction, &call.context, model, "predict", call.images, false);
        while (gsc_prediction_next(&prediction))
            copy_batch(&prediction, outputs);
        gsc_prediction_finish(&prediction, &failure);
    }
    return gsc_status_of(&call, failure, error);
}

void gsc_model_decide(const gsc_model *model, const float *scores, size_t count,
                      float *probabilities, size_t *best) {
    const size_t classes = model->summary.class_count;
    g_autofree float *confidences = g_new(float, count *classes);
    gsc_confidences(model->calibration, model->classes, (gsc_view){scores, count, classes},
                    confidences);
    for (size_t i = 0; probabilities && i < count * classes; i++)
        probabilities[i] = model->calibration ? confidences[i] : NAN;
    for (size_t i = 0; best && i < count; i++)
        best[i] = classes ? gsc_best_class(confidences + i * classes, classes) : 0;
}
