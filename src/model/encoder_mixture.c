/* The mixture encoder: Fisher vectors against Gaussians, whose means are stored as the words. */
#include "model/encoder.h"
#include "model/sample.h"
#include "pooling/mixture.h"

enum { DESCRIPTORS_PER_GAUSSIAN = 10 };

static bool fit(const gsc_fit_job *job, gsc_matrix *words, gsc_array_set *output, GError **error) {
    g_auto(gsc_matrix) part = {0};
    gsc_mixture mixture;
    if (!gsc_sample_gather(job->sample, job->config, GSC_STAGE_DICTIONARY, &part, error) ||
        !gsc_try(error, gsc_mixture_fit, &mixture, gsc_matrix_view(part), gsc_matrix_view(*words),
                 job->config->dictionary.iterations, job->context->threads))
        return false;
    if (part.rows < DESCRIPTORS_PER_GAUSSIAN * words->rows)
        gsc_array_set_warn(output,
                           "%zu descriptors are too few to fit %zu Gaussians well; raise "
                           "dictionary.share or sample.share, or take fewer first words",
                           part.rows, words->rows);
    gsc_matrix_free(words);
    *words = mixture.means;
    gsc_array_set_put(output, "variances", &mixture.variances);
    gsc_array_set_put(output, "priors", &mixture.priors);
    return true;
}

/* It borrows the vocabulary's memory. */
static gsc_mixture mixture_of(const gsc_encoder *encoder) {
    return (gsc_mixture){gsc_array_set_matrix(encoder->vocabulary, "words"),
                         gsc_array_set_matrix(encoder->vocabulary, "variances"),
                         gsc_array_set_matrix(encoder->vocabulary, "priors")};
}

static gsc_status prepare(gsc_encoder *encoder, gsc_error *error) {
    const gsc_mixture mixture = mixture_of(encoder);
    encoder->size = gsc_fisher_size(&mixture);
    return gsc_mixture_check(&mixture, error);
}

static gsc_status encode(const gsc_encoder *encoder, const gsc_image_job *job, gsc_error *error) {
    const gsc_mixture mixture = mixture_of(encoder);
    return gsc_fisher_pool(&mixture, job->descriptors, job->cells, job->vector, error);
}

const gsc_encoder_kind gsc_mixture_encoder = {
    {"words", "variances", "priors"}, fit, prepare, encode, .version = 2};
