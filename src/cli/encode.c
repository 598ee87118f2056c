/* gsc encode: a data set's vectors, for other tools. */
#include <stdio.h>

#include "cli/command.h"
#include "model/export.h"
#include "model/known_images.h"

static bool choose_splits(gsc_export *job, const char *name, GError **error) {
    job->first = GSC_SPLIT_TRAIN;
    job->last = GSC_SPLIT_TEST;
    if (!name)
        return true;
    if (!gsc_split_parse(name, &job->first))
        return gsc_refuse(error, GSC_FAILURE_USAGE, "--split must be train, val or test, not '%s'",
                          name);
    job->last = job->first;
    return true;
}

static gsc_checked_dataset *read_splits(gsc_checked_dataset *checked, const gsc_context *context,
                                        const char *path, const gsc_config *config, gsc_split first,
                                        gsc_split last, GError **error) {
    if (!gsc_checked_find(checked, path, error))
        return NULL;
    checked = gsc_checked_under(checked, config);
    checked->keeps_unlabelled = true;
    checked->descriptor_size = config->descriptor.size;
    for (gsc_split split = GSC_SPLIT_TRAIN; split <= GSC_SPLIT_TEST; split++)
        checked->optional[split] = split < first || split > last;
    if (!gsc_checked_extend(checked, context, last, error))
        return NULL;
    /* An image that belongs in a wanted split may have been drawn into a later one, so check those
     * too. */
    for (gsc_split split = last + 1; split <= GSC_SPLIT_TEST; split++)
        if (checked->dataset->drawn[split] && !gsc_checked_extend(checked, context, split, error))
            return NULL;
    return checked;
}

/* The run's limits on each class belong to its own data set, where they choose its images. */
static bool holds_the_run(const gsc_invocation *call, const gsc_model *model, gsc_config config) {
    gsc_context silent = call->context;
    silent.on_message = NULL;
    g_auto(gsc_checked_dataset) checked = {0};
    const gsc_checked_dataset *whole = read_splits(&checked, &silent, call->arguments[2], &config,
                                                   GSC_NO_SPLIT, GSC_SPLIT_TEST, NULL);
    return whole && gsc_known_images_are_all_in(model, whole);
}

gsc_checked_dataset *gsc_read_for_model(gsc_checked_dataset *checked, const gsc_invocation *call,
                                        const gsc_model *model, gsc_split first, gsc_split last,
                                        GError **error) {
    for (char **override = call->arguments + 3; *override; override++)
        if (!g_regex_match_simple("^\\+*(dataset\\.|descriptor\\.path\\s*=)", *override,
                                  G_REGEX_RAW, 0)) {
            gsc_refuse(
                error, GSC_FAILURE_USAGE,
                "'%s': only the keys that read, split or skip images can differ from the model's",
                *override);
            return NULL;
        }
    const gsc_config *run = &model->config;
    gsc_config config = *run;
    config.dataset = gsc_config_defaults().dataset; /* most describe the run's own files */
    config.dataset.val_share = run->dataset.val_share;
    config.dataset.test_share = run->dataset.test_share;
    config.dataset.split_seed = run->dataset.split_seed;
    config.dataset.skip_unreadable = run->dataset.skip_unreadable;
    gsc_config own = config;
    own.dataset.train_per_class = run->dataset.train_per_class;
    own.dataset.test_per_class = run->dataset.test_per_class;
    if (!gsc_override_data_keys(&config, call->arguments + 3, error) ||
        !gsc_override_data_keys(&own, call->arguments + 3, error))
        return NULL;
    if ((run->dataset.train_per_class || run->dataset.test_per_class) &&
        holds_the_run(call, model, own))
        config = own;
    return read_splits(checked, &call->context, call->arguments[2], &config, first, last, error);
}

static bool encode(gsc_invocation *call, GError **error) {
    g_autofree char *split_name = NULL;
    gboolean per_class = false, bytes = false;
    const GOptionEntry flags[] = {
        {"split", 0, 0, G_OPTION_ARG_FILENAME, &split_name, "Only train, val or test", "NAME"},
        {"per-class", 0, 0, G_OPTION_ARG_NONE, &per_class,
         "Add a two-class LIBSVM file for each class", NULL},
        {"bytes", 0, 0, G_OPTION_ARG_NONE, &bytes, "Add the packed bytes that mean_bytes counts",
         NULL},
        {0},
    };
    if (!gsc_parse_flags(call, flags, 2, SIZE_MAX, error))
        return false;
    if (!call->output)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "name the folder to write with -o DIR");

    g_auto(gsc_model) model = {.kernel = call->context.kernel};
    g_auto(gsc_checked_dataset) checked = {0};
    gsc_export job = {&call->context, &model, .per_class = per_class, .bytes = bytes};
    if (!choose_splits(&job, split_name, error) ||
        !gsc_model_read(&model, call->arguments[1], error))
        return false;
    gsc_checked_dataset *data =
        gsc_read_for_model(&checked, call, &model, job.first, job.last, error);
    job.checked = data;
    if (!data || !gsc_known_images_apply(&model, data, error) ||
        !gsc_export_write(&job, call->output, error))
        return false;
    gsc_say(&call->context, "the vectors are in %s", call->output);
    for (gsc_split split = job.first; split <= job.last; split++)
        printf("%-6s%zu vectors of %zu values\n", gsc_split_name(split),
               gsc_dataset_split(job.checked->dataset, split).count,
               gsc_compressed_size(&model.compression));
    return true;
}

const gsc_command gsc_encode_command = {
    .name = "encode",
    .arguments = "MODEL DATASET [dataset.KEY=VALUE...] -o DIR",
    .summary = "Export a data set's vectors for LIBLINEAR, NumPy and other tools",
    .details = "Writes each split's vectors, as the model's SVMs see them, in LIBSVM's text and\n"
               "as .npy, with their ids, labels and scores, and the class names. MODEL is a\n"
               "model's folder, or its run's. The data set may have other classes than the model.\n"
               "Where splits are drawn, the images of the model's run keep theirs.",
    .run = encode,
};
