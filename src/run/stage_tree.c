/* The tree: hierarchical k-means on the sample, or one level from a flat source. Makes a
 * vocabulary, and the metadata "words". */
#include <math.h>

#include "formats/npy.h"
#include "model/sample.h"
#include "model/vocabulary.h"
#include "run/stages.h"

static bool read_words(const gsc_stage_job *job, gsc_matrix *words, GError **error) {
    size_t size = 0;
    g_autofree char *bytes =
        gsc_source_read(job->words, &job->words_hash, G_MAXSSIZE, &size, error);
    gsc_npy_descriptors array = {0};
    if (!bytes || !gsc_npy_parse(bytes, size, job->words, false, &array, error))
        return false;
    *words = array.values;
    return true;
}

bool gsc_stage_tree(gsc_tree_options options, const gsc_stage_job *job, GError **error) {
    const gsc_array_set *sample = job->inputs.sample;
    gsc_view descriptors = gsc_array_set_view(sample, "descriptors");
    g_auto(gsc_matrix) part = {0};
    if (options.source->given) {
        if (!read_words(job, &part, error))
            return false;
        descriptors = gsc_matrix_view(part);
        options.kmeans.branching = part.rows;
    } else if (options.draw.share < 1) {
        if (!gsc_sample_gather(sample, options.draw, &part, error))
            return false;
        descriptors = gsc_matrix_view(part);
    }

    options.kmeans.threads = job->context->threads;
    options.kmeans.kernel = job->context->kernel;
    g_auto(gsc_tree) tree = {0};
    if (!gsc_try(error, options.source->make, &tree, descriptors, &options.kmeans))
        return false;

    const double full = pow(options.kmeans.branching, options.kmeans.depth);
    if (tree.leaves < full)
        gsc_array_set_warn(
            job->output,
            options.source->flat
                ? "the number of first words is %zu, not %.0f: the %zu sampled "
                  "descriptors are too few, or too alike"
                : "the tree has %zu leaves, not %.0f: some branches have too few distinct "
                  "descriptors among the %zu sampled",
            tree.leaves, full, descriptors.rows);
    gsc_array_set_note(job->output, "words", gsc_json_size(tree.leaves));
    gsc_array_set_put(job->output, "centres", &tree.centres);
    gsc_array_set_put(job->output, "children", &tree.children);
    return gsc_vocabulary_put_normaliser(job->output, gsc_vocabulary_normaliser(sample), error);
}
