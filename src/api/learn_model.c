/* A model without SVMs, from images. It runs a run's own stages, in memory and without the cache.
 */
#include "api/call.h"
#include "kernels/cpu.h"
#include "model/model.h"
#include "run/run.h"

static bool learn(gsc_model *model, gsc_plan *plan, gsc_image_list images, GError **error) {
    const gsc_compression_options compression = gsc_vector_options_of(&plan->config).compression;
    plan->until = gsc_compresses(compression) ? GSC_STAGE_COMPRESS : GSC_STAGE_DICTIONARY;
    gsc_plan_list_steps(plan);
    g_auto(gsc_run) run = {.plan = plan};
    for (size_t i = 0; i < plan->count; i++) {
        gsc_stage_job job = gsc_job_of(&run, i);
        job.step = &(gsc_step){job.step->name, job.step->stage, .split = GSC_NO_SPLIT};
        job.images = images;
        job.labelled = plan->checked->dataset;
        if (!gsc_stage_run(&job, error))
            return false;
        gsc_run_warn(&run, i);
        if (!gsc_step_takes(plan, i + 1, 0)) /* the sample */
            gsc_array_set_drop_matrices(&run.steps[0].output);
    }

    const gsc_outputs made = gsc_outputs_of(&run, ~0U);
    g_auto(gsc_encoder) encoder = {0};
    g_auto(gsc_array_set) classifier = {0};
    model->kernel = plan->context->kernel;
    if (!gsc_encoder_prepare(&encoder, gsc_encode_options_of(&plan->config), made.vocabulary,
                             model->kernel, error))
        return false;
    const size_t size =
        gsc_compressed_size(&(gsc_compression){compression, .input_size = encoder.size});
    if (!gsc_array_set_put_copy(&classifier, "weights", (gsc_view){.cols = size + 1}, error))
        return false;
    gsc_array_set_note(&classifier, "classes", json_array());
    gsc_model_assemble(&model->arrays, &plan->config, made.vocabulary, made.compression,
                       &classifier);
    gsc_array_set_note(&model->arrays, "kernel", json_string(gsc_kernel_names[model->kernel]));
    return gsc_model_prepare(model, error);
}

static bool find_scale(const gsc_call *call, gsc_config *config, GError **error) {
    g_autofree gsc_levels *levels = gsc_measure_images(&call->context, call->images, error);
    return levels && gsc_pixel_scale_find(&config->image.scale, config->image.white, levels,
                                          call->images.paths, call->images.count, error);
}

/* Completes the config from the images, and refuses what cannot work. */
static bool check(const gsc_call *call, gsc_plan *plan, GError **error) {
    gsc_config *config = &plan->config;
    const gsc_dataset *labelled = plan->checked->dataset;
    if (!call->images.count)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "there are no images to learn from");
    if (gsc_conditions_of(config).learns_by_class && !(labelled->labels && labelled->class_count))
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "dictionary.group class needs the images' labels");
    return gsc_files_are_usable(&call->context, config, call->images, false,
                                &config->descriptor.size, error) &&
           (!gsc_config_reads_images(config) || find_scale(call, config, error)) &&
           gsc_config_check(config, error) &&
           gsc_check_words(config, call->images.count, &plan->words, error);
}

gsc_status gsc_model_learn(gsc_model **model, const gsc_input *images, size_t count,
                           const int8_t *labels, size_t class_count, const gsc_settings *settings,
                           const gsc_work_options *options, gsc_error *error) {
    g_autoptr(GError) failure = NULL;
    g_auto(gsc_call) call = {0};
    gsc_dataset labelled = {.class_count = class_count, .labels = (int8_t *)labels};
    gsc_checked_dataset data = {.dataset = &labelled};
    gsc_plan plan = {&call.context, &data, .config = settings->config};
    *model = NULL;
    if (!gsc_call_start(&call, images, count, options, &failure))
        return gsc_status_of(&call, failure, error);
    plan.config.coding.cancel = call.options.cancel;
    *model = g_new0(gsc_model, 1);
    if (!check(&call, &plan, &failure) || !learn(*model, &plan, call.images, &failure))
        g_clear_pointer(model, gsc_model_free);
    return gsc_status_of(&call, failure, error);
}
