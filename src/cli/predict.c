/* gsc predict: a model's classes for some images, best first. */
#include <math.h>
#include <stdio.h>

#include "api/call.h"
#include "cli/command.h"
#include "formats/text.h"
#include "inputs/evaluation.h"
#include "model/model.h"

enum { FORMAT = 1, FLOAT_DIGITS = 9 };

typedef struct {
    size_t class;
    float confidence;
} candidate;

static int best_first(const void *a, const void *b) {
    const float x = ((const candidate *)a)->confidence, y = ((const candidate *)b)->confidence;
    return (x < y) - (x > y);
}

/* The best `top` of the classes that have a score. Ties keep the model's order. */
static json_t *rank(const gsc_model *model, const float *scores, size_t top) {
    const gsc_model_summary *summary = &model->summary;
    g_autofree float *confidences = g_new(float, summary->class_count);
    gsc_confidences(model->calibration, model->classes, (gsc_view){scores, 1, summary->class_count},
                    confidences);
    g_autoptr(GArray) candidates = g_array_new(false, false, sizeof(candidate));
    for (size_t k = 0; k < summary->class_count; k++)
        if (!isnan(scores[k]))
            g_array_append_vals(candidates, &(candidate){k, confidences[k]}, 1);
    g_array_sort(candidates, best_first);
    json_t *ranking = json_array();
    for (size_t i = 0; i < MIN(candidates->len, top); i++) {
        const candidate c = g_array_index(candidates, candidate, i);
        json_t *entry = json_pack("{ssso}", "class", model->classes[c.class], "score",
                                  gsc_json_number(scores[c.class]));
        if (summary->calibrated) {
            json_object_set_new(entry, "probability", gsc_json_number(c.confidence));
            json_object_set_new(entry, "found",
                                json_boolean(summary->exclusive ? !i : c.confidence >= 0.5));
        }
        json_array_append_new(ranking, entry);
    }
    return ranking;
}

static json_t *answer_of(const gsc_model *model, const gsc_model_outputs *outputs, const char *path,
                         size_t row, size_t top) {
    g_autofree char *valid = g_utf8_make_valid(path, -1);
    return json_pack("{sssoso}", "image", valid, "descriptors",
                     gsc_json_size(outputs->descriptors[row]), "classes",
                     rank(model, outputs->scores + row * model->summary.class_count, top));
}

static void print_field(const json_t *object, const char *field) {
    g_autofree char *line = gsc_text_flat(json_string_value(json_object_get(object, field)));
    puts(line);
}

static void print_text(const json_t *answer) {
    const json_t *ranking = json_object_get(answer, "classes");
    print_field(answer, "image");
    for (size_t k = 0; k < json_array_size(ranking); k++) {
        const json_t *entry = json_array_get(ranking, k);
        const double probability = gsc_json_get_number(entry, "probability");
        printf("%10.4f  ", gsc_json_get_number(entry, "score"));
        if (!isnan(probability))
            printf("%5.1f%%  ", 100 * probability);
        print_field(entry, "class");
    }
}

/* Only one image's answer is held at a time. */
static void print(const gsc_model *model, const gsc_model_outputs *outputs,
                  const char *const *paths, size_t top, bool as_json) {
    if (as_json)
        printf("{\"format\": %d, \"version\": \"%s\", \"images\": [\n", FORMAT, gsc_version());
    for (size_t i = 0; paths[i]; i++) {
        g_autoptr(json_t) answer = answer_of(model, outputs, paths[i], i, top);
        if (as_json) {
            json_dumpf(answer, stdout, JSON_REAL_PRECISION(FLOAT_DIGITS));
            puts(paths[i + 1] ? "," : "\n]}");
        } else {
            print_text(answer);
        }
    }
}

/* After a failure, a full check lists every file that is at fault. */
static bool score(const gsc_invocation *call, const gsc_model *model, const char *const *paths,
                  size_t count, const gsc_model_outputs *outputs, GError **error) {
    const gsc_work_options options = gsc_work_options_of(&call->context);
    g_autofree gsc_input *images = g_new0(gsc_input, count);
    for (size_t i = 0; i < count; i++)
        images[i].path = paths[i];
    g_autoptr(GError) cause = NULL;
    if (gsc_try_call(&cause, gsc_model_apply, model, images, count, outputs, &options))
        return true;
    if (gsc_files_are_usable(&call->context, &model->config, paths, count, error))
        g_propagate_error(error, g_steal_pointer(&cause));
    return false;
}

static bool predict(gsc_invocation *call, GError **error) {
    gboolean as_json = false;
    int top = G_MAXINT;
    const GOptionEntry flags[] = {
        {"top", 0, 0, G_OPTION_ARG_INT, &top, "Show only the best N classes", "N"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON, with exact scores", NULL},
        {0},
    };
    if (!gsc_parse_flags(call, flags, 2, SIZE_MAX, error))
        return false;
    if (top < 1)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "--top must be 1 or more, not %d", top);

    const char *const *paths = (const char *const *)call->arguments + 2;
    const size_t count = g_strv_length(call->arguments + 2);
    g_autoptr(gsc_model) model = NULL;
    g_auto(gsc_matrix) scores = {0};
    if (!gsc_try_call(error, gsc_model_load, &model, call->arguments[1], call->context.kernel) ||
        !gsc_try(error, gsc_matrix_new, &scores, count, gsc_model_summarise(model)->class_count))
        return false;
    g_autofree size_t *descriptors = g_new(size_t, count);
    const gsc_model_outputs outputs = {.scores = scores.data, .descriptors = descriptors};
    if (!score(call, model, paths, count, &outputs, error))
        return false;
    gsc_terminal_erase();
    print(model, &outputs, paths, top, as_json);
    return true;
}

const gsc_command gsc_predict_command = {
    .name = "predict",
    .arguments = "MODEL IMAGE... [--top N] [--json]",
    .summary = "Rank the classes of images with a trained model",
    .details = "Prints each image's classes, best first, with their SVM scores and probabilities.\n"
               "MODEL is a model's folder, or its run's; it needs no config, data set or cache.",
    .why_no_o = "it prints to stdout",
    .run = predict,
};
