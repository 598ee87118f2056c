/* gsc predict: a model's classes for some images, printed a batch at a time. */
#include <math.h>

#include "cli/command.h"
#include "dataset/label_cells.h"
#include "formats/text.h"
#include "inputs/evaluation.h"
#include "model/unlabelled.h"
#include "system/file.h"

enum { FORMAT = 1, FLOAT_DIGITS = 9 };

/* What the model makes of one image. */
typedef struct {
    const gsc_model_summary *model;
    size_t earlier; /* the number of answers before it */
    size_t descriptors;
    const char *image; /* its path as UTF-8 */
    const float *scores, *confidences;
    size_t *ranking, ranked; /* the classes that have a score, best first */
} answer;

/* Ties keep the model's order. */
static int best_first(const void *a, const void *b, void *confidences) {
    const float *of = confidences, x = of[*(const size_t *)a], y = of[*(const size_t *)b];
    return (x < y) - (x > y);
}

static bool has_several_labels(const gsc_model_summary *model) {
    return model->calibrated && !model->exclusive;
}

static bool is_found(const answer *a, size_t place) {
    return has_several_labels(a->model) ? a->confidences[a->ranking[place]] >= 0.5 : place == 0;
}

static void print_text(const answer *a) {
    g_autofree char *image = gsc_text_flat(a->image);
    puts(image);
    for (size_t i = 0; i < a->ranked; i++) {
        g_autofree char *class = gsc_text_flat(a->model->classes[a->ranking[i]]);
        printf("%10.4f  ", a->scores[a->ranking[i]]);
        if (a->model->calibrated)
            printf("%5.1f%%  ", 100 * a->confidences[a->ranking[i]]);
        puts(class);
    }
}

static void print_json(const answer *a) {
    json_t *classes = json_array();
    for (size_t i = 0; i < a->ranked; i++) {
        const size_t k = a->ranking[i];
        json_array_append_new(classes,
                              json_pack(a->model->calibrated ? "{sssfsfsb}" : "{sssf}", "class",
                                        a->model->classes[k], "score", a->scores[k], "probability",
                                        a->confidences[k], "found", is_found(a, i)));
    }
    g_autoptr(json_t) object = json_pack("{sssoso}", "image", a->image, "descriptors",
                                         gsc_json_size(a->descriptors), "classes", classes);
    printf(a->earlier ? ",\n" : "{\"format\": %d, \"version\": \"%s\", \"images\": [\n", FORMAT,
           gsc_version());
    json_dumpf(object, stdout, JSON_REAL_PRECISION(FLOAT_DIGITS));
}

static void print_csv(const answer *a) {
    g_autoptr(GString) text = g_string_new(a->earlier ? "" : "image,class");
    for (size_t k = 0; !a->earlier && k < a->model->class_count; k++) {
        g_autofree char *title =
            g_strconcat(a->model->classes[k], a->model->calibrated ? "" : " score", NULL);
        gsc_append_csv_text(g_string_append_c(text, ','), title);
    }
    g_autoptr(GString) found = g_string_new(NULL);
    for (size_t i = 0; i < a->ranked && is_found(a, i); i++)
        if (has_several_labels(a->model))
            gsc_labels_append(found, a->model->classes[a->ranking[i]]);
        else
            g_string_append(found, a->model->classes[a->ranking[i]]);
    gsc_append_csv_text(g_string_append(text, a->earlier ? "" : "\n"), a->image);
    gsc_append_csv_text(g_string_append_c(text, ','), found->str);
    fputs(text->str, stdout);
    for (size_t k = 0; k < a->model->class_count; k++)
        printf(isnan(a->scores[k]) ? "," : ",%.*g", FLOAT_DIGITS, a->confidences[k]);
    putchar('\n');
}

/* Any heading comes with the first answer, so that an early failure leaves no output. */
static void print_batch(const gsc_prediction *p, size_t top, void (*print)(const answer *)) {
    const size_t classes = p->scores.cols;
    g_autoptr(GArray) ranking = g_array_new(false, false, sizeof(size_t));
    g_autofree float *confidences = g_new(float, p->batch.count *classes);
    gsc_confidences(p->model->calibration, p->model->classes, gsc_matrix_view(p->scores),
                    confidences);
    gsc_terminal_erase();
    for (size_t i = 0, image = p->first; i < p->batch.count; i++, image++) {
        g_autofree char *name = g_utf8_make_valid(p->pass.rest.paths[image], -1);
        const float *scores = p->scores.data + i * classes;
        g_array_set_size(ranking, 0);
        for (size_t k = 0; k < classes; k++)
            if (!isnan(scores[k]))
                g_array_append_val(ranking, k);
        g_array_sort_with_data(ranking, best_first, confidences + i * classes);
        print(&(answer){&p->model->summary, p->earlier + i, p->encoding.images[image].rows, name,
                        scores, confidences + i * classes, (size_t *)ranking->data,
                        MIN(ranking->len, top)});
    }
}

static bool predict(gsc_invocation *call, GError **error) {
    gboolean as_json = false, as_csv = false, skips = false;
    int top = G_MAXINT;
    const GOptionEntry flags[] = {
        {"top", 0, 0, G_OPTION_ARG_INT, &top, "Show only the best N classes", "N"},
        {"json", 0, 0, G_OPTION_ARG_NONE, &as_json, "Print JSON, with exact scores", NULL},
        {"csv", 0, 0, G_OPTION_ARG_NONE, &as_csv, "Print a row for each image", NULL},
        GSC_SKIP_FLAG(skips),
        {0},
    };
    if (!gsc_parse_flags(call, flags, 2, SIZE_MAX, error))
        return false;
    if (top < 1)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "--top must be 1 or more, not %d", top);
    if (as_csv && (as_json || top != G_MAXINT))
        return gsc_refuse(error, GSC_FAILURE_USAGE, "--csv takes neither --json nor --top");

    g_auto(gsc_model) model = {.kernel = call->context.kernel};
    g_auto(GStrv) paths = NULL;
    g_auto(gsc_prediction) prediction = {0};
    if (!gsc_model_read(&model, call->arguments[1], error) ||
        !(paths = gsc_unlabelled_paths(&call->context, &model, call->arguments + 2, skips, error)))
        return false;
    if (as_csv && !model.summary.calibrated)
        gsc_say(&call->context, "a model from before gsc 0.3 has scores, but no probabilities");
    const gsc_image_list images = {(const char *const *)paths, .count = g_strv_length(paths)};
    gsc_prediction_start(&prediction, &call->context, &model, "predict", images, skips);
    while (fflush(stdout) == 0 && gsc_prediction_next(&prediction))
        print_batch(&prediction, top, as_csv ? print_csv : as_json ? print_json : print_text);
    if (ferror(stdout))
        return gsc_file_refuse(error, "write", "the standard output");
    if (!gsc_prediction_finish(&prediction, error))
        return false;
    fputs(as_json ? "\n]}\n" : "", stdout);
    return true;
}

const gsc_command gsc_predict_command = {
    .name = "predict",
    .arguments = "MODEL IMAGE|FOLDER|-... [--top N] [--json|--csv]",
    .summary = "Rank the classes of images with a trained model",
    .details = "Prints each image's classes, best first, with their SVM scores and probabilities.\n"
               "A folder stands for all the images below it, and - for a list of paths on stdin.\n"
               "MODEL is a model's folder, or its run's; it needs no config, data set or cache.",
    .why_no_o = "it prints to stdout",
    .run = predict,
};
