/* gsc score: the average precision of anyone's VOC results files. */
#include <stdio.h>

#include "cli/command.h"
#include "config/keys.h"
#include "config/options.h"
#include "dataset/split_file.h"
#include "formats/result_files.h"
#include "inputs/evaluation.h"
#include "inputs/voc_results.h"
#include "report/results.h"
#include "report/run_report.h"
#include "results/setting.h"
#include "run/scored_split.h"
#include "system/context.h"

typedef struct {
    const char *path;
    gsc_dataset_options options;
} source;

/* The data set gives the labels. A run's split.csv, if `list` names one, says which images to
 * score. */
static gsc_dataset *read_split(const source *data, const char *list, gsc_split split,
                               GError **error) {
    g_autoptr(gsc_dataset) dataset =
        gsc_dataset_read_labels(data->path, &data->options, list ? GSC_NO_SPLIT : split, error);
    return dataset && (!list || gsc_split_file_apply(list, dataset, error))
               ? g_steal_pointer(&dataset)
               : NULL;
}

static bool can_be_trained(const gsc_dataset *dataset, const char *class) {
    for (size_t k = 0; k < dataset->class_count; k++)
        if (g_str_equal(dataset->classes[k], class))
            return gsc_dataset_count(dataset, GSC_SPLIT_TRAIN, k, 1) &&
                   gsc_dataset_count(dataset, GSC_SPLIT_TRAIN, k, -1);
    return false;
}

/* Whether gsc evaluate wrote the folder, and its model lacked the class. */
static bool model_lacked(const char *folder, const char *class) {
    g_autoptr(json_t) result = gsc_json_read_in(folder, GSC_RESULT_FILE, GSC_RESULT_FORMAT, NULL);
    const json_t *lacked = json_object_get(result, "classes_only_in_data");
    for (size_t i = 0; i < json_array_size(lacked); i++)
        if (!g_strcmp0(json_string_value(json_array_get(lacked, i)), class))
            return true;
    return false;
}

/* A run writes an empty file for a class that it cannot train, and the mean leaves that class out.
 * Any other empty file has lost its lines. */
static bool check_empty_files(const char *folder, const source *data, const char *list,
                              const gsc_dataset *dataset, gsc_split split, gsc_view scores,
                              GError **error) {
    g_autoptr(gsc_dataset) train = NULL;
    for (size_t k = 0; k < dataset->class_count; k++) {
        if (gsc_has_a_score(scores, k) || !gsc_dataset_count(dataset, split, k, 1) ||
            model_lacked(folder, dataset->classes[k]))
            continue;
        if (!train)
            train = read_split(data, list, GSC_SPLIT_TRAIN, NULL);
        g_autofree char *name = gsc_voc_results_name(split, dataset->classes[k]);
        if (!train || can_be_trained(train, dataset->classes[k]))
            return gsc_refuse(error, GSC_FAILURE_DATA,
                              "%s is empty: it lacks %zu of the %zu ids of the %s split", name,
                              scores.rows, scores.rows, gsc_split_name(split));
    }
    return true;
}

/* The same data set with its files, or NULL if they are not all there. Scoring needs only labels.
 */
static gsc_dataset *with_files(const source *data, const char *list, const gsc_dataset *labelled,
                               gsc_split split) {
    gsc_dataset_options options = data->options;
    for (gsc_split other = GSC_SPLIT_TRAIN; other <= GSC_SPLIT_TEST; other++)
        options.optional[other] = other != split && !labelled->drawn[other];
    g_autoptr(gsc_dataset) dataset = gsc_dataset_open(data->path, &options, NULL);
    if (!dataset || (list && !gsc_split_file_apply(list, dataset, NULL)))
        return NULL;
    const bool same =
        gsc_hash_equal(gsc_hash_ids(dataset, split), gsc_hash_ids(labelled, split)) &&
        gsc_hash_equal(gsc_hash_labels(dataset, split), gsc_hash_labels(labelled, split));
    return same ? g_steal_pointer(&dataset) : NULL;
}

/* Which draw was scored, and a hash of the data set's place and its other keys. A report takes the
 * draws from one source for replicates. */
static json_t *draw_of(const gsc_config *config, const char *path) {
    g_autofree char *place = g_canonicalize_filename(path, NULL);
    const gsc_hash where = gsc_hash_bytes(place, strlen(place));
    g_autoptr(json_t) from = json_pack("{ss}", "dataset.path", where.hex);
    for (const gsc_key *key = gsc_keys; key->name; key++)
        if (g_str_has_prefix(key->name, "dataset.") && !gsc_is_seed_key(key->name) &&
            !gsc_key_is_default(key, config))
            json_object_set_new(from, key->name, gsc_key_get(key, config));
    const gsc_hash hash = gsc_json_hash(from);
    return json_pack("{ssso}", "from", hash.hex, "dataset.split_seed",
                     gsc_json_size(config->dataset.split_seed));
}

static json_t *score_files(const gsc_invocation *call, const gsc_config *config, gsc_split split,
                           GError **error) {
    const gsc_context *context = &call->context;
    const source *data = &(source){call->arguments[1], gsc_dataset_options_of(config)};
    const char *folder = call->arguments[2];
    g_autofree char *list = g_build_filename(folder, GSC_SPLIT_FILE, NULL);
    if (!g_file_test(list, G_FILE_TEST_EXISTS))
        g_clear_pointer(&list, g_free);
    g_autoptr(gsc_dataset) dataset = read_split(data, list, split, error);
    if (!dataset)
        return NULL;
    if (list)
        gsc_say(context, "the %s split is the one in %s", gsc_split_name(split), list);
    else if (dataset->drawn[split])
        gsc_say(context,
                "no %s split was given, and %s has no " GSC_SPLIT_FILE
                ", so it is drawn as the dataset keys say",
                gsc_split_name(split), folder);
    g_auto(gsc_matrix) scores = {0};
    if (!gsc_voc_results_read(folder, dataset, split, &scores, error) ||
        !check_empty_files(folder, data, list, dataset, split, gsc_matrix_view(scores), error))
        return NULL;
    g_autoptr(json_t) beside = gsc_json_read_in(folder, GSC_RESULT_FILE, GSC_RESULT_FORMAT, NULL);
    gsc_scored_split scored = {context,
                               dataset,
                               data->path,
                               split,
                               .scores = gsc_matrix_view(scores),
                               .calibration = json_object_get(beside, "calibration")};
    g_autoptr(gsc_dataset) whole = call->output ? with_files(data, list, dataset, split) : NULL;
    /* The data set's own files say what the data is, whatever descriptor.path holds. */
    const gsc_config own = gsc_conditions_of(config).has_pictures ? gsc_config_defaults() : *config;
    g_auto(gsc_file_check) check = {0};
    if (whole)
        check = gsc_check_items(context, &own, whole->items + gsc_dataset_split(whole, split).first,
                                scores.rows, false);
    size_t read = 0;
    while (read < check.count && check.files[read].width && !check.files[read].fault)
        read++;
    if (whole && read == scores.rows) {
        scored.dataset = whole;
        scored.files = (gsc_image_list){check.paths, check.hashes, read, NULL};
        scored.has_pictures = gsc_conditions_of(config).has_pictures;
    }
    g_autoptr(json_t) result = gsc_scored_result(&scored, (gsc_metric)config->metric, error);
    json_object_set_new(result, "draw", draw_of(config, data->path));
    if (!result ||
        (call->output && !gsc_scored_write(&scored, result, "score", folder, call->output, error)))
        return NULL;
    if (call->output)
        gsc_run_report_add(call->output, context);
    return g_steal_pointer(&result);
}

static bool score(gsc_invocation *call, GError **error) {
    g_autofree char *split_name = NULL;
    const GOptionEntry flags[] = {
        {"split", 0, 0, G_OPTION_ARG_FILENAME, &split_name, "train, val or test (default)", "NAME"},
        {0},
    };
    gsc_split split = GSC_SPLIT_TEST;
    gsc_config config = gsc_config_defaults();
    if (!gsc_parse_flags(call, flags, 2, SIZE_MAX, error) ||
        !gsc_override_data_keys(&config, call->arguments + 3, error))
        return false;
    if (split_name && !gsc_split_parse(split_name, &split))
        return gsc_refuse(error, GSC_FAILURE_USAGE, "--split must be train, val or test, not '%s'",
                          split_name);

    g_autoptr(json_t) result = score_files(call, &config, split, error);
    if (!result)
        return false;
    g_autofree char *text = gsc_results_as_text(result);
    fputs(text, stdout);
    return true;
}

const gsc_command gsc_score_command = {
    .name = "score",
    .arguments = "DATASET RESULTS_DIR [KEY=VALUE...] [-o DIR]",
    .summary = "Score VOC results files against a data set's labels",
    .details =
        "Reads comp1_cls_<split>_<class>.txt for each class, and prints its 11-point and\n"
        "area average precision; for single labels, also the accuracy and the confusion\n"
        "matrix. With -o it writes the results and the report of a run. The dataset keys and\n"
        "descriptor.type apply as in a run.",
    .run = score,
};
