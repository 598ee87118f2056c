#include "model/encoder.h"

#include "core/matrix.h"

/* The cache holds indices as floats, which count exactly up to this. */
enum { SIZE_LIMIT = 1 << 24 };

const gsc_encoder_kind *const gsc_encoder_kinds[] = {
    [GSC_ENCODER_DICTIONARY] = &gsc_dictionary_encoder,
    [GSC_ENCODER_TREE] = &gsc_tree_encoder,
    [GSC_ENCODER_MIXTURE] = &gsc_mixture_encoder,
    [GSC_ENCODER_PLAIN] = &gsc_plain_encoder,
    NULL,
};

static gsc_status code_and_pool(const gsc_encoder *encoder, const gsc_image_job *job,
                                gsc_error *error) {
    const gsc_view x = job->descriptors;
    GSC_CHECK(gsc_code_solve(job->code, x, error));
    gsc_pool(job->code, encoder->options.pooling, job->cells, job->vector);
    const gsc_code_summary *summary = gsc_code_summarise(job->code);
    job->summary->lambda = summary->lambda;
    job->summary->gap = summary->gap;
    if (encoder->options.coding.mercer != GSC_MERCER_RBF) { /* its residual is in another space */
        job->summary->residual = summary->residual;
        job->summary->energy = gsc_dot(x.data, x.data, x.rows * x.cols);
    }
    return GSC_OK;
}

bool gsc_check_vector_size(size_t size, GError **error) {
    return size <= SIZE_LIMIT ||
           gsc_refuse(error, GSC_FAILURE_USAGE,
                      "a vector would have %zu values, and the limit is %d; take fewer words, or "
                      "fewer cells in pooling.rows and pooling.columns",
                      size, SIZE_LIMIT);
}

bool gsc_encoder_prepare(gsc_encoder *encoder, gsc_encode_options options,
                         const gsc_array_set *vocabulary, gsc_kernel kernel, GError **error) {
    options.coding.kernel = kernel;
    *encoder = (gsc_encoder){.options = options, .vocabulary = vocabulary};
    if (!gsc_try(error, gsc_encoder_kinds[options.encoder]->prepare, encoder))
        return false;
    const size_t cell = encoder->coder ? encoder->coder->dictionary.rows : encoder->size;
    encoder->size = gsc_pyramid_cells(&options.pyramid) * cell;
    return gsc_check_vector_size(encoder->size, error);
}

bool gsc_encode(const gsc_encoder *encoder, gsc_code **code, gsc_descriptors descriptors,
                float *vector, gsc_encoded_image *summary, GError **error) {
    if (encoder->coder && !*code && !gsc_try(error, gsc_code_new, code, encoder->coder))
        return false;
    const gsc_normaliser normaliser = gsc_vocabulary_normaliser(encoder->vocabulary);
    gsc_normaliser_apply(&normaliser, &descriptors.values);

    const gsc_pyramid *pyramid = &encoder->options.pyramid;
    if (gsc_pyramid_cells(pyramid) > pyramid->levels && descriptors.values.rows &&
        !descriptors.positions)
        return gsc_refuse(error, GSC_FAILURE_DATA,
                          "the descriptors have no positions for a pyramid");
    g_autofree uint32_t *places = g_new(uint32_t, pyramid->levels * descriptors.values.rows);
    gsc_pyramid_place(pyramid, descriptors, places);
    const gsc_cells cells = {gsc_pyramid_cells(pyramid), pyramid->levels, places};

    *summary = (gsc_encoded_image){.rows = descriptors.values.rows, .blank = descriptors.blank};
    gsc_image_job job = {gsc_matrix_view(descriptors.values), cells, *code, .summary = summary};
    job.vector = vector;
    const gsc_encoder_kind *kind = gsc_encoder_kinds[encoder->options.encoder];
    if (!gsc_try(error, (kind->encode ? kind->encode : code_and_pool), encoder, &job))
        return false;
    for (size_t k = 0; k < encoder->size; k++)
        summary->nonzeros += vector[k] != 0;
    return true;
}

void gsc_encoder_clear(gsc_encoder *encoder) {
    g_clear_pointer(&encoder->coder, gsc_coder_free);
}
