/* gsc code: codes the descriptors in a file. */
#include <stdio.h>

#include "cli/command.h"
#include "config/keys.h"
#include "formats/npy.h"
#include "model/model.h"

/* Each key coding.NAME has the flag --NAME, apart from those that are true or false. */
#define SECTION "coding."

enum { SETTING_LIMIT = 32 };

typedef struct {
    char *dictionary, *model;
    const gsc_key *keys[SETTING_LIMIT]; /* the method comes first */
    char *values[SETTING_LIMIT];
    size_t count;
} code_flags;

static void clear_flags(code_flags *flags) {
    g_free(flags->dictionary);
    g_free(flags->model);
    for (size_t i = 0; i < flags->count; i++)
        g_free(flags->values[i]);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(code_flags, clear_flags)

/* A flag that the chosen method does not use is refused, so flags must be applied in order. */
static bool apply_flag(gsc_config *config, const gsc_config *stored, const code_flags *flags,
                       size_t flag, GError **error) {
    const gsc_key *key = flags->keys[flag];
    const char *name = key->name + strlen(SECTION), *value = flags->values[flag];
    const char *method = gsc_method_of(config)->name;
    const bool is_width = g_str_equal(name, "width"), is_lambda = g_str_equal(name, "lambda");
    if (!gsc_key_is_read(key, config, ~0U))
        return !value || gsc_refuse(error, GSC_FAILURE_USAGE, "--%s has no effect %s %s", name,
                                    is_width ? "without --mercer" : "on the method",
                                    is_width ? "rbf" : method);
    if (!value)
        return (!is_lambda && !g_str_equal(name, "nonzeros")) ||
               (flags->model && gsc_key_is_read(key, stored, ~0U)) ||
               gsc_refuse(error, GSC_FAILURE_USAGE, "the method %s needs --%s", method, name);
    config->coding.scale_lambda &= !is_lambda;
    return gsc_key_set(key, config, value, error) || gsc_blame(error, "--%s: ", name);
}

/* The methods that code with a dictionary. */
static const char *coder_name(size_t index) {
    return index < gsc_method_count ? gsc_methods[index].name : NULL;
}

static char *coder_names(void) {
    return gsc_key_range(&(gsc_key){.type = GSC_KEY_CHOICE, .choice = coder_name});
}

/* Applies the flags. A method must use the same kind of encoder as the model's own method. */
static bool choose_method(gsc_config *config, const code_flags *flags, GError **error) {
    const gsc_config stored = *config;
    g_autofree char *names = coder_names();
    if (!apply_flag(config, &stored, flags, 0, NULL))
        return gsc_refuse(error, GSC_FAILURE_USAGE, "--method must be %s, not '%s'", names,
                          flags->values[0]);
    const gsc_encoder_traits *own = gsc_traits_of(&stored), *chosen = gsc_traits_of(config);
    if (!own->makes_code || !chosen->makes_code)
        return gsc_refuse(error, GSC_FAILURE_USAGE,
                          "the method %s makes no code; gsc encode writes its vectors",
                          gsc_method_of(own->makes_code ? config : &stored)->name);
    if (chosen->id != own->id)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "--method %s cannot code with a %s",
                          gsc_method_of(config)->name, own->name);
    for (size_t i = 1; i < flags->count; i++)
        if (!apply_flag(config, &stored, flags, i, error))
            return false;
    return true;
}

/* A bare dictionary serves as a model with only words, and with the library's defaults. */
static bool prepare_model(gsc_model *model, const code_flags *flags, GError **error) {
    if (!flags->dictionary == !flags->model)
        return gsc_refuse(error, GSC_FAILURE_USAGE, "give either --dictionary or --model");
    if (flags->model)
        return gsc_model_read(model, flags->model, error) &&
               choose_method(&model->config, flags, error);
    model->config = gsc_config_defaults();
    model->config.coding.gap = gsc_coding_defaults().gap;
    gsc_matrix words = {0};
    if (!choose_method(&model->config, flags, error) ||
        !gsc_npy_read(flags->dictionary, &words, error))
        return false;
    gsc_array_set_put(&model->arrays, "words", &words);
    return true;
}

static bool normalise(const gsc_model *model, const char *path, gsc_matrix *x, GError **error) {
    const gsc_normaliser normaliser = gsc_vocabulary_normaliser(&model->arrays);
    if (x->cols != normaliser.mean.cols)
        return gsc_refuse(error, GSC_FAILURE_DATA,
                          "%s: its descriptors have %zu values, but the model's have %zu", path,
                          x->cols, normaliser.mean.cols);
    gsc_normaliser_apply(&normaliser, x);
    return true;
}

static bool solve(const gsc_invocation *call, const gsc_model *model, gsc_view x, GError **error) {
    g_auto(gsc_encoder) encoder = {0};
    g_autoptr(gsc_code) code = NULL;
    if (!gsc_encoder_prepare(&encoder, gsc_encode_options_of(&model->config), &model->arrays,
                             call->context.kernel, error) ||
        !gsc_try(error, gsc_code_new, &code, encoder.coder))
        return false;
    if (!gsc_try(error, gsc_code_solve, code, x))
        return gsc_blame(error, "%s: ", call->arguments[1]);
    g_auto(gsc_matrix) a = {0};
    if (call->output && !(gsc_try(error, gsc_code_expand, code, &a) &&
                          gsc_npy_write(call->output, gsc_matrix_view(a), error)))
        return false;
    const gsc_code_summary *summary = gsc_code_summarise(code);
    printf("objective %.9g\ngap       %.3g\nwords     %zu of %zu\nlambda    %.9g\n",
           summary->objective, summary->gap, summary->used_words, summary->words, summary->lambda);
    return true;
}

static const char *help_of(const gsc_key *key) {
    return g_str_equal(key->name + strlen(SECTION), "lambda")
               ? "The weight of the code's penalty in Eq. 1. For 3,000 descriptors of length 1, "
                 "try 0.3 to 8 for l1l2, and 0.1 to 0.6 for l1 and lars."
               : key->help;
}

static bool run(gsc_invocation *call, GError **error) {
    g_auto(code_flags) flags = {0};
    GOptionEntry entries[2 + SETTING_LIMIT + 1] = {
        {"dictionary", 0, 0, G_OPTION_ARG_FILENAME, &flags.dictionary, "The K x n words", "D.npy"},
        {"model", 0, 0, G_OPTION_ARG_FILENAME, &flags.model,
         "Take the words, the normalisation and the settings from a model", "DIR"},
    };
    for (const gsc_key *key = gsc_keys; key->name; key++)
        if (g_str_has_prefix(key->name, SECTION) && key->type != GSC_KEY_FLAG) {
            entries[2 + flags.count] =
                (GOptionEntry){key->name + strlen(SECTION), .arg = G_OPTION_ARG_FILENAME,
                               &flags.values[flags.count], help_of(key),
                               key->type == GSC_KEY_CHOICE ? "NAME" : "NUMBER"};
            flags.keys[flags.count++] = key;
        }
    g_autofree char *methods = coder_names();
    entries[2].description = methods;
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
    .arguments = "X.npy (--dictionary D.npy | --model DIR) [-o A.npy]",
    .summary = "Code one group of descriptors",
    .details =
        "By default it minimises |X - A D|^2 / 2 + lambda sum_j |a_j|_2 over A >= 0, where\n"
        "X is N x n, D is K x n and A is N x K. Prints the objective, the gap and the words used.\n"
        "A flag means what its key coding.NAME does, but --lambda is never scaled by the group's\n"
        "size, and without a model --gap defaults to 0.001.",
    .run = run,
};
