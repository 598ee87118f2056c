/* gsc evaluate: a stored model's result on labelled data. */
#include <math.h>
#include <stdio.h>

#include "cli/command.h"
#include "core/matrix.h"
#include "model/known_images.h"
#include "report/results.h"
#include "report/run_report.h"
#include "run/scored_split.h"
#include "storage/output_folder.h"

static void warn(const gsc_context *context, json_t *fields, json_t *text) {
    gsc_warn(context, "%s", json_string_value(text));
    json_array_append_new(json_object_get(fields, "warnings"), text);
}

/* Lists, as `field`, the classes that `others` lacks, and returns how many they share. */
static size_t name_unshared(const gsc_context *context, json_t *fields, const char *field,
                            const char *words, char **classes, char **others) {
    json_t *list = json_array();
    g_autoptr(GString) names = g_string_new(NULL);
    for (char **class = classes; *class; class ++)
        if (!g_strv_contains((const char *const *)others, *class)) {
            json_array_append_new(list, json_string(*class));
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", *class);
        }
    json_object_set_new(fields, field, list);
    if (json_array_size(list))
        warn(context, fields, json_sprintf("%s: %s", words, names->str));
    return g_strv_length(classes) - json_array_size(list);
}

/* Fills `fields` with what the model and the data do and do not share. */
static bool compare_sides(const gsc_context *context, const gsc_model *model,
                          gsc_checked_dataset *data, gsc_split split, json_t *fields,
                          GError **error) {
    g_autoptr(json_t) known = json_object();
    if (!gsc_known_images_count(model, data, split, known, error))
        return false;
    char **classes = data->dataset->classes;
    name_unshared(context, fields, "classes_only_in_model",
                  "only the model has these classes, so their scores are ignored", model->classes,
                  classes);
    if (!name_unshared(context, fields, "classes_only_in_data",
                       "only the data set has these classes, so they have no AP", classes,
                       model->classes))
        return gsc_refuse(error, GSC_FAILURE_DATA, "the model and %s have no class in common",
                          data->path);
    const gsc_item_range range = gsc_dataset_split(data->dataset, split);
    size_t positives = 0;
    for (size_t k = 0; classes[k]; k++)
        positives += gsc_dataset_count(data->dataset, split, k, 1);
    if (!positives)
        return gsc_refuse(error, GSC_FAILURE_DATA, "%s: the %s split has no labelled image",
                          data->path, gsc_split_name(split));
    const double train = gsc_json_get_number(known, "train"),
                 val = gsc_json_get_number(known, "val");
    if (isnan(train))
        warn(context, fields,
             json_string("the model does not list its training images, so they cannot be counted"));
    else
        json_object_set(fields, "known_images", known);
    if (train + val > 0)
        warn(context, fields,
             json_sprintf(
                 "of these %zu images, the model had %.0f in its train split and %.0f in its val "
                 "split, so the result may be too good",
                 range.count, train, val));
    return true;
}

/* A column for each class of the data set, which is NaN if the model lacks it. */
static bool score(const gsc_context *context, const gsc_model *model,
                  const gsc_checked_dataset *data, gsc_split split, gsc_matrix *scores,
                  GError **error) {
    const gsc_image_list images = gsc_checked_images(data, split);
    g_auto(gsc_prediction) p = {0};
    if (!gsc_try(error, gsc_matrix_new, scores, images.count, data->dataset->class_count))
        return false;
    g_autofree size_t *own = g_new0(size_t, scores->cols);
    for (size_t k = 0; k < scores->cols; k++)
        while (model->classes[own[k]] &&
               !g_str_equal(model->classes[own[k]], data->dataset->classes[k]))
            own[k]++;
    for (gsc_prediction_start(&p, context, model, "evaluate", images, false);
         gsc_prediction_next(&p);)
        for (size_t i = 0; i < p.batch.count; i++)
            for (size_t k = 0; k < scores->cols; k++)
                gsc_matrix_row(*scores, p.first + i)[k] =
                    model->classes[own[k]] ? gsc_matrix_row(p.scores, i)[own[k]] : NAN;
    return gsc_prediction_finish(&p, error) && gsc_encoding_check(&p.encoding, split, error);
}

static bool evaluate(gsc_invocation *call, GError **error) {
    g_autofree char *split_name = NULL;
    const GOptionEntry flags[] = {
        {"split", 0, 0, G_OPTION_ARG_FILENAME, &split_name, "train, val or test (default)", "NAME"},
        {0},
    };
    gsc_split split = GSC_SPLIT_TEST;
    if (!gsc_parse_flags(call, flags, 2, SIZE_MAX, error))
        return false;
    if (split_name && !gsc_split_parse(split_name, &split))
        return gsc_refuse(error, GSC_FAILURE_USAGE, "--split must be train, val or test, not '%s'",
                          split_name);
    if (!call->output)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "name the folder to write with -o DIR");

    const gsc_context *context = &call->context;
    const gsc_output_folder folder = {call->output, "evaluate"};
    g_auto(gsc_model) model = {.kernel = context->kernel};
    g_auto(gsc_checked_dataset) data = {0};
    g_auto(gsc_matrix) scores = {0};
    g_autoptr(json_t) fields = json_pack("{sbs[]}", "evaluated", true, "warnings");
    if (!gsc_model_read(&model, call->arguments[1], error))
        return false;
    if (!gsc_read_for_model(&data, call, &model, split, split, error) ||
        !compare_sides(context, &model, &data, split, fields, error) ||
        !gsc_checked_admits_output(&data, call->output, error) ||
        !gsc_output_prepare(folder,
                            (const char *[]){GSC_RESULT_FILE, GSC_DETAILS_FILE, GSC_AP_FILE, NULL},
                            error) ||
        !score(context, &model, &data, split, &scores, error))
        return false;
    gsc_scored_split scored = gsc_scored_split_of(context, &data, split, gsc_matrix_view(scores));
    scored.calibration = model.calibration;
    scored.scale = model.config.image.scale;
    g_autoptr(json_t) result = gsc_scored_result(&scored, (gsc_metric)model.config.metric, error);
    if (!result)
        return false;
    json_object_update(result, fields);
    if (json_array_size(data.skipped))
        json_object_set_new(result, "skipped_images", gsc_json_size(json_array_size(data.skipped)));
    if (!gsc_scored_write(&scored, result, folder.command, NULL, folder.path, error))
        return false;
    gsc_run_report_add(call->output, context);
    gsc_terminal_erase();
    g_autofree char *text = gsc_results_as_text(result);
    fputs(text, stdout);
    return true;
}

const gsc_command gsc_evaluate_command = {
    .name = "evaluate",
    .arguments = "MODEL DATASET [dataset.KEY=VALUE...] -o DIR",
    .summary = "Score a trained model on labelled images",
    .details =
        "Writes the results and the report that a run would, so 'gsc report' can compare\n"
        "them with any other. MODEL is a model's folder, or its run's. It names the classes\n"
        "that only one side has, and counts the images that the model was trained on.",
    .run = evaluate,
};
