/* gsc encode: images' vectors, for other tools. */
#include "cli/command.h"
#include "dataset/file_index.h"
#include "model/export.h"
#include "model/known_images.h"
#include "model/unlabelled.h"
#include "system/file.h"

static bool read_splits(gsc_checked_dataset *checked, const gsc_context *context, const char *path,
                        const gsc_config *config, gsc_split first, gsc_split last, GError **error) {
    if (!gsc_checked_find(checked, path, config, error))
        return false;
    checked->keeps_unlabelled = true;
    checked->descriptor_size = config->descriptor.size;
    for (gsc_split split = GSC_SPLIT_TRAIN; split <= GSC_SPLIT_TEST; split++)
        checked->optional[split] = split < first || split > last;
    if (!gsc_checked_extend(checked, context, last, error))
        return false;
    /* An image that belongs in a wanted split may have been drawn into a later one, so check those
     * too. */
    for (gsc_split split = last + 1; split <= GSC_SPLIT_TEST; split++)
        if (checked->dataset->drawn[split] && !gsc_checked_extend(checked, context, split, error))
            return false;
    return true;
}

/* The run's limits on each class belong to its own data set, where they choose its images. */
static bool holds_the_run(const gsc_invocation *call, const gsc_model *model, gsc_config config) {
    gsc_context silent = call->context;
    silent.on_message = NULL;
    g_auto(gsc_checked_dataset) checked = {0};
    return read_splits(&checked, &silent, call->arguments[2], &config, GSC_NO_SPLIT, GSC_SPLIT_TEST,
                       NULL) &&
           gsc_known_images_are_all_in(model, &checked);
}

bool gsc_read_for_model(gsc_checked_dataset *checked, const gsc_invocation *call,
                        const gsc_model *model, gsc_split first, gsc_split last, GError **error) {
    for (char **override = call->arguments + 3; *override; override++)
        if (!g_regex_match_simple("^\\+*(dataset\\.|descriptor\\.path\\s*=)", *override,
                                  G_REGEX_RAW, 0))
            return gsc_refuse(
                error, GSC_FAILURE_USAGE,
                "'%s': only the keys that read, split or skip images can differ from the model's",
                *override);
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
        return false;
    if ((run->dataset.train_per_class || run->dataset.test_per_class) &&
        holds_the_run(call, model, own))
        config = own;
    return read_splits(checked, &call->context, call->arguments[2], &config, first, last, error);
}

/* A data set is a label file, or a folder with subfolders or label files, and then any keys. */
static bool names_a_data_set(char *const *arguments) {
    if (g_str_equal(*arguments, "-") || (arguments[1] && !strchr(arguments[1], '=')))
        return false;
    g_auto(GStrv) names = gsc_file_list(*arguments, NULL);
    for (char **name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(*arguments, *name, NULL);
        const bool is_folder = !gsc_file_is_item(*name) && gsc_folder_holds(path, ".");
        if (is_folder ? !gsc_folder_holds(path, ".gsc")
                      : gsc_file_is_sheet(*name) || gsc_kind_of(*name) == GSC_FILE_XML)
            return true;
    }
    return names ? arguments[1] != NULL : !gsc_file_is_item(*arguments);
}

static bool encode(gsc_invocation *call, GError **error) {
    g_autofree char *split_name = NULL;
    g_auto(gsc_model) model = {0};
    gsc_export job = {&call->context, &model, .first = GSC_SPLIT_TRAIN, .last = GSC_SPLIT_TEST};
    gboolean unlabelled = false;
    const GOptionEntry flags[] = {
        {"unlabelled", 0, 0, G_OPTION_ARG_NONE, &unlabelled, "Take a folder as plain images", NULL},
        GSC_SKIP_FLAG(job.skips),
        {"split", 0, 0, G_OPTION_ARG_FILENAME, &split_name, "Only train, val or test", "NAME"},
        {"per-class", 0, 0, G_OPTION_ARG_NONE, &job.per_class,
         "Add a two-class LIBSVM file for each class", NULL},
        {"bytes", 0, 0, G_OPTION_ARG_NONE, &job.bytes,
         "Add the packed bytes that mean_bytes counts", NULL},
        {0},
    };
    if (!gsc_parse_flags(call, flags, 2, SIZE_MAX, error))
        return false;
    unlabelled = unlabelled || !names_a_data_set(call->arguments + 2);
    if (!call->output)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "name the folder to write with -o DIR");
    if (unlabelled && (split_name || job.per_class))
        return gsc_refuse(error, GSC_FAILURE_USAGE, "--split and --per-class need a data set");
    if (split_name && !gsc_split_parse(split_name, &job.first))
        return gsc_refuse(error, GSC_FAILURE_USAGE, "--split must be train, val or test, not '%s'",
                          split_name);
    job.first = unlabelled ? GSC_NO_SPLIT : job.first;
    job.last = unlabelled || split_name ? job.first : job.last;
    model.kernel = call->context.kernel;
    if (!gsc_model_read(&model, call->arguments[1], error))
        return false;
    model.config.dataset.skip_unreadable |= job.skips;

    g_auto(gsc_checked_dataset) checked = {0};
    g_auto(GStrv) paths = NULL;
    if (unlabelled)
        job.paths = paths =
            gsc_unlabelled_paths(job.context, &model, call->arguments + 2, job.skips, error);
    else if (gsc_read_for_model(&checked, call, &model, job.first, job.last, error))
        job.checked = &checked;
    else
        gsc_say(job.context, "this was read as a data set; if it has no labels, add --unlabelled");
    if (!(paths || (job.checked && gsc_known_images_apply(&model, &checked, error))) ||
        !gsc_export_write(&job, call->output, error))
        return false;
    gsc_say(&call->context, "the vectors are in %s", call->output);
    gsc_terminal_erase();
    for (gsc_split split = job.first; split <= job.last; split++)
        printf("%-*s%zu vectors of %zu values\n", paths ? 0 : 6, paths ? "" : gsc_split_name(split),
               job.written[split], model.summary.vector_size);
    return true;
}

const gsc_command gsc_encode_command = {
    .name = "encode",
    .arguments = "MODEL (IMAGE|FOLDER|-... | DATASET [dataset.KEY=VALUE...]) -o DIR",
    .summary = "Export images' vectors for NumPy, LIBLINEAR and other tools",
    .details =
        "Writes the vectors that the model's SVMs see as .npy, with their ids and scores.\n"
        "It takes images as 'gsc predict' does, but a folder with subfolders or label files\n"
        "is a data set. Each split of that also gets its labels and LIBSVM's text. Where\n"
        "splits are drawn, the images of the model's run keep theirs.",
    .run = encode,
};
