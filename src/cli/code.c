/* gsc code: solves Eq. 1 for the descriptors in a file. */
#include <stdio.h>

#include "cli/command.h"
#include "io/npy.h"
#include "pipeline/keys.h"
#include "pipeline/methods.h"
#include "pipeline/model.h"

typedef struct {
    char *dictionary, *model, *method, *lambda, *solver, *gap;
} code_flags;

static void clear_flags(code_flags *flags) {
    g_free(flags->dictionary);
    g_free(flags->model);
    g_free(flags->method);
    g_free(flags->lambda);
    g_free(flags->solver);
    g_free(flags->gap);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(code_flags, clear_flags)

/* --NAME stands for the key coding.NAME. */
static bool apply_flag(gsc_config *config, const char *name, const char *value, GError **error) {
    g_autofree char *key = g_strconcat("coding.", name, NULL);
    if (!value || gsc_key_set(gsc_key_find(key, NULL), config, value, error))
        return true;
    g_prefix_error(error, "--%s: ", name);
    return false;
}

/* A bare dictionary serves as a model with only words, and with the library's defaults. */
static bool read_dictionary(gsc_model *model, const char *path, GError **error) {
    model->config = gsc_config_defaults();
    model->config.coding.gap = gsc_coding_defaults().gap;
    gsc_matrix words = {0};
    if (!gsc_npy_read(path, &words, error))
        return false;
    gsc_bundle_put(&model->bundle, "words", &words);
    return true;
}

static bool prepare_model(gsc_model *model, const code_flags *flags, GError **error) {
    if (!flags->dictionary == !flags->model)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "give either --dictionary or --model");
    if (flags->dictionary && !flags->lambda)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "--dictionary needs --lambda");
    if (!(flags->model ? gsc_model_read(model, flags->model, error)
                       : read_dictionary(model, flags->dictionary, error)))
        return false;

    gsc_config *config = &model->config;
    const bool has_words = gsc_method_of(config)->solves;
    if (flags->lambda)
        config->coding.scale_lambda = false;
    if (!apply_flag(config, "method", flags->method, error) ||
        !apply_flag(config, "lambda", flags->lambda, error) ||
        !apply_flag(config, "solver", flags->solver, error) ||
        !apply_flag(config, "gap", flags->gap, error))
        return false;
    return gsc_method_of(config)->solves == has_words ||
           gsc_refuse(error, GSC_FAILURE_USAGE, "--method %s cannot code with a %s", flags->method,
                      has_words ? "dictionary" : "tree");
}

static bool normalise(const gsc_model *model, const char *path, gsc_matrix *x, GError **error) {
    const gsc_normaliser normaliser = gsc_vocabulary_normaliser(&model->bundle);
    if (x->cols != normaliser.mean.cols)
        return gsc_refuse(error, GSC_FAILURE_DATA,
                          "%s: its descriptors have %zu values, but the model's have %zu", path,
                          x->cols, normaliser.mean.cols);
    gsc_normaliser_apply(&normaliser, x);
    return true;
}

static bool write_code(gsc_code *code, const char *path, GError **error) {
    g_auto(gsc_matrix) a = {0};
    gsc_error cause;
    return gsc_succeeded(gsc_code_expand(code, &a, &cause), &cause, error) &&
           gsc_npy_write(path, gsc_matrix_view(a), error);
}

static bool solve(const gsc_invocation *call, const gsc_model *model, gsc_view x, GError **error) {
    g_autoptr(gsc_coder) coder =
        gsc_vocabulary_coder(&model->bundle, &model->config, call->session.kernel, error);
    g_autoptr(gsc_code) code = NULL;
    gsc_error cause;
    if (!coder || !gsc_succeeded(gsc_code_new(&code, coder, &cause), &cause, error))
        return false;
    if (!gsc_succeeded(gsc_code_solve(code, x, &cause), &cause, error)) {
        g_prefix_error(error, "%s: ", call->arguments[1]);
        return false;
    }
    if (call->output && !write_code(code, call->output, error))
        return false;
    const gsc_code_summary *summary = gsc_code_summarise(code);
    printf("objective %.9g\ngap       %.3g\nwords     %zu of %zu\nlambda    %.9g\n",
           summary->objective, summary->gap, summary->used_words, summary->words, summary->lambda);
    return true;
}

static bool run(gsc_invocation *call, GError **error) {
    g_auto(code_flags) flags = {0};
    const GOptionEntry entries[] = {
        {"dictionary", 0, 0, G_OPTION_ARG_FILENAME, &flags.dictionary, "The K x n words", "D.npy"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &flags.model,
         "Take the words, mean, scale and settings from a model", "DIR"},
        {"method", 0, 0, G_OPTION_ARG_FILENAME, &flags.method, "l1l2 (default) or l1", "NAME"},
        {"lambda", 0, 0, G_OPTION_ARG_FILENAME, &flags.lambda, "Eq. 1's lambda, never rescaled",
         "L"},
        {"solver", 0, 0, G_OPTION_ARG_FILENAME, &flags.solver, "fast (default) or coordinate",
         "NAME"},
        {"gap", 0, 0, G_OPTION_ARG_FILENAME, &flags.gap,
         "The relative duality gap to reach (default: 1e-3)", "G"},
        {0},
    };
    if (!gsc_parse_flags(call, entries, 1, 1, error))
        return false;
    const char *path = call->arguments[1];
    const char *const inputs[] = {path, flags.dictionary, NULL};
    g_auto(gsc_model) model = {0};
    g_auto(gsc_matrix) x = {0};
    return (!call->output || gsc_check_array_output(call->output, inputs, error)) &&
           prepare_model(&model, &flags, error) && gsc_npy_read(path, &x, error) &&
           (!flags.model || normalise(&model, path, &x, error)) &&
           solve(call, &model, gsc_matrix_view(x), error);
}

const gsc_command gsc_code_command = {
    .name = "code",
    .arguments = "X.npy (--dictionary D.npy --lambda L | --model DIR) [-o A.npy]",
    .summary = "Code one group of descriptors",
    .details = "Minimises |X - A D|^2 / 2 + lambda sum_j |a_j|_p over A >= 0, where X is N x n,\n"
               "D is K x n and A is N x K. Prints the objective, the gap and the words used.",
    .run = run,
};
