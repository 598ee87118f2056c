/* A model without SVMs, from images. It runs a run's own stages, in memory and without the cache.
 */
#include "api/call.h"
#include "kernels/cpu.h"
#include "model/model.h"
#include "run/plan.h"
#include "run/stages.h"

static void free_output(void *set) {
    gsc_array_set_clear(set);
    g_free(set);
}

/* Gives the job a new output, which `made` owns. */
static const gsc_stage_job *into(gsc_stage_job *job, const char *name, GPtrArray *made) {
    job->name = name;
    g_ptr_array_add(made, job->output = g_new0(gsc_array_set, 1));
    return job;
}

/* Makes the latest output the vocabulary, and passes its warnings on. */
static void take_words(gsc_stage_job *job) {
    job->inputs.vocabulary = job->output;
    const json_t *warnings = json_object_get(job->output->metadata, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        gsc_warn(job->context, "%s", json_string_value(json_array_get(warnings, i)));
}

/* Leaves the vocabulary among the job's inputs. */
static bool learn_words(const gsc_config *config, gsc_cancel cancel, gsc_stage_job *job,
                        GPtrArray *made, GError **error) {
    gsc_tree_options tree = gsc_tree_options_of(config);
    gsc_dictionary_options dictionary = gsc_dictionary_options_of(config);
    tree.kmeans.cancel = dictionary.learning.coding.cancel = cancel;
    if (!gsc_stage_sample(gsc_sample_options_of(config), into(job, "sample", made), error))
        return false;
    job->inputs.sample = job->output;
    if (gsc_traits_of(config)->word_limit) {
        if (!gsc_stage_tree(tree, into(job, "tree", made), error))
            return false;
        take_words(job);
        if (!gsc_encoder_kinds[dictionary.encoder]->fit)
            return true;
    }
    if (!gsc_stage_dictionary(dictionary, into(job, "dictionary", made), error))
        return false;
    take_words(job);
    return true;
}

static bool learn_compression(const gsc_vector_options *options, const gsc_encoder *encoder,
                              gsc_stage_job *job, GPtrArray *made, GError **error) {
    g_auto(gsc_encoding) encoding = {.encoder = encoder};
    gsc_pass pass = gsc_pass_start(job->context, "encode train", job->images, &encoding, 1);
    while (gsc_pass_next(&pass))
        continue;
    if (encoding.failure) {
        g_propagate_error(error, g_steal_pointer(&encoding.failure));
        return false;
    }
    job->inputs.vectors[GSC_SPLIT_TRAIN] = into(job, "encode", made)->output;
    return gsc_vectors_put(job->output, encoding.vectors, error) &&
           gsc_stage_compress(*options, into(job, "compress", made), error);
}

static bool learn(gsc_model *model, const gsc_config *config, gsc_cancel cancel, gsc_stage_job job,
                  GError **error) {
    const gsc_vector_options vector = gsc_vector_options_of(config);
    g_autoptr(GPtrArray) made = g_ptr_array_new_with_free_func(free_output);
    g_auto(gsc_encoder) encoder = {0};
    model->kernel = job.context->kernel;
    if (!learn_words(config, cancel, &job, made, error))
        return false;
    gsc_array_set_drop_matrices(made->pdata[0]); /* the sample's */
    if (!gsc_encoder_prepare(&encoder, gsc_encode_options_of(config), job.inputs.vocabulary,
                             model->kernel, error) ||
        (gsc_compresses(vector.compression) &&
         !learn_compression(&vector, &encoder, &job, made, error)))
        return false;

    const gsc_compression compression = {vector.compression, .input_size = encoder.size};
    gsc_matrix weights;
    if (!gsc_try(error, gsc_matrix_new, &weights, 0, gsc_compressed_size(&compression) + 1))
        return false;
    const gsc_array_set *fitted = gsc_compresses(vector.compression) ? job.output : NULL;
    gsc_array_set_put(into(&job, "classify", made)->output, "weights", &weights);
    gsc_array_set_note(job.output, "classes", json_array());
    gsc_model_assemble(&model->arrays, config, job.inputs.vocabulary, fitted, job.output);
    gsc_array_set_note(&model->arrays, "kernel", json_string(gsc_kernel_names[model->kernel]));
    return gsc_model_prepare(model, error);
}

static bool find_scale(const gsc_call *call, gsc_config *config, GError **error) {
    g_autofree gsc_levels *levels = gsc_measure_images(&call->context, call->images, error);
    return levels && gsc_pixel_scale_find(&config->image.scale, config->image.white, levels,
                                          call->images.paths, call->images.count, error);
}

/* Completes the config from the images, and refuses what cannot work. */
static bool check(const gsc_call *call, gsc_config *config, gsc_stage_job *job, GError **error) {
    if (!call->images.count)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "there are no images to learn from");
    if (gsc_dictionary_options_of(config).by_class &&
        !(job->labelled->labels && job->labelled->class_count))
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "dictionary.group class needs the images' labels");
    return gsc_call_check(call, config, &config->descriptor.size, error) &&
           (!gsc_config_reads_images(config) || find_scale(call, config, error)) &&
           gsc_config_check(config, error) &&
           gsc_check_words(config, call->images.count, &job->words_hash, error);
}

gsc_status gsc_model_learn(gsc_model **model, const gsc_input *images, size_t count,
                           const int8_t *labels, size_t class_count, const gsc_settings *settings,
                           const gsc_work_options *options, gsc_error *error) {
    g_autoptr(GError) failure = NULL;
    g_auto(gsc_call) call = {0};
    gsc_config config = settings->config;
    const gsc_dataset labelled = {.class_count = class_count, .labels = (int8_t *)labels};
    *model = NULL;
    if (!gsc_call_start(&call, images, count, options, &failure))
        return gsc_status_of(&call, failure, error);
    gsc_stage_job job = {&call.context, .images = call.images, .labelled = &labelled,
                         .words = config.dictionary.path};
    *model = g_new0(gsc_model, 1);
    if (!check(&call, &config, &job, &failure) ||
        !learn(*model, &config, call.options.cancel, job, &failure))
        g_clear_pointer(model, gsc_model_free);
    return gsc_status_of(&call, failure, error);
}
