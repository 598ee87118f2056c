/* Fitting the compression, to the training vectors alone. Makes "projection" for vector.pca and
 * "levels" for vector.bits. The stages after it apply them. */
#include "model/vector_arrays.h"
#include "run/stages.h"

bool gsc_stage_compress(const gsc_stage_job *job, GError **error) {
    const gsc_vector_options options = gsc_vector_options_of(&job->config);
    g_auto(gsc_vectors) train = {0};
    g_auto(gsc_matrix) projection = {0}, levels = {0};
    if (!gsc_vectors_append(&train, job->inputs.vectors[GSC_SPLIT_TRAIN], options.normalise,
                            job->context->threads, error))
        return false;
    if (!gsc_try(error, gsc_compression_fit, options.compression, &train, job->context->threads,
                 &projection, &levels))
        return gsc_blame(error, options.compression.pca ? "vector.pca: " : "vector.bits: ");
    if (projection.rows)
        gsc_array_set_put(job->output, "projection", &projection);
    if (levels.rows)
        gsc_array_set_put(job->output, "levels", &levels);
    return true;
}

bool gsc_stage_vectors(const gsc_stage_job *job, gsc_split first, gsc_split last,
                       gsc_vectors *vectors, gsc_compression *compression, GError **error) {
    const gsc_vector_options options = gsc_vector_options_of(&job->config);
    for (gsc_split split = first; split <= last; split++)
        if (!gsc_vectors_append(vectors, job->inputs.vectors[split], options.normalise,
                                job->context->threads, error))
            return false;
    *compression = gsc_compression_in(job->inputs.compression, options.compression, vectors->size);
    return gsc_try(error, gsc_compress, compression, vectors, job->context->threads);
}
