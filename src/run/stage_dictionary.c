/* The dictionary: the tree's leaves are scaled, and the encoder is fitted from them. Makes a
 * vocabulary, the metadata "words", and whatever the encoder adds. */
#include "model/encoder.h"
#include "run/stages.h"

/* Without words, descriptors are pooled as they were given, unless they are to be whitened. */
static bool put_normaliser_alone(const gsc_stage_job *job, GError **error) {
    gsc_normaliser normaliser = gsc_vocabulary_normaliser(job->inputs.sample);
    g_autofree float *zeros = g_new0(float, normaliser.mean.cols);
    if (!normaliser.whitening.rows)
        normaliser = (gsc_normaliser){{zeros, 1, normaliser.mean.cols}, .scale = 1};
    return gsc_vocabulary_put_normaliser(job->output, normaliser, error);
}

bool gsc_stage_dictionary(const gsc_stage_job *job, GError **error) {
    const gsc_config *config = &job->config;
    const gsc_array_set *tree = job->inputs.vocabulary;
    if (!tree)
        return put_normaliser_alone(job, error);
    const gsc_fit_job fit = {config, job->context, job->checkpoint, job->inputs.sample,
                             job->labelled};
    const gsc_start start =
        gsc_method_of(config)->plain_words ? GSC_START_PLAIN : (gsc_start)config->dictionary.start;
    g_auto(gsc_matrix) leaves = {0}, words = {0};
    if (!gsc_vocabulary_words(tree, &leaves, error) ||
        !gsc_try(error, gsc_first_words, &words, gsc_matrix_view(leaves), start) ||
        !gsc_encoder_kinds[gsc_traits_of(config)->id]->fit(&fit, &words, job->output, error))
        return false;
    gsc_array_set_note(job->output, "words", gsc_json_size(words.rows));
    gsc_array_set_put(job->output, "words", &words);
    return gsc_vocabulary_put_normaliser(job->output, gsc_vocabulary_normaliser(tree), error);
}
