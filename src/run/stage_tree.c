/* The tree: hierarchical k-means on the sample, or one level from a flat source. Makes a
 * vocabulary, and the metadata "words". */
#include <math.h>

#include "formats/npy.h"
#include "learning/sources.h"
#include "model/sample.h"
#include "model/vocabulary.h"
#include "run/stages.h"

static bool read_words(const gsc_stage_job *job, gsc_matrix *words, GError **error) {
    const char *path = job->config.dictionary.path;
    size_t size = 0;
    g_autofree char *bytes = gsc_source_read(path, &job->plan->words, G_MAXSSIZE, &size, error);
    gsc_npy_descriptors array = {0};
    if (!bytes || !gsc_npy_parse(bytes, size, path, false, &array, error))
        return false;
    *words = array.values;
    return true;
}

bool gsc_stage_tree(const gsc_stage_job *job, GError **error) {
    const gsc_config *config = &job->config;
    const gsc_source *source = &gsc_sources[config->dictionary.source];
    const gsc_array_set *sample = job->inputs.sample;
    g_auto(gsc_matrix) part = {0};
    if (source->given ? !read_words(job, &part, error)
                      : config->tree.share < 1 &&
                            !gsc_sample_gather(sample, config, GSC_STAGE_TREE, &part, error))
        return false;
    const gsc_view descriptors =
        part.rows ? gsc_matrix_view(part) : gsc_array_set_view(sample, "descriptors");
    const size_t flat_size = source->given ? part.rows : config->dictionary.size;
    const gsc_hkmeans_options kmeans = {.branching =
                                            source->flat ? flat_size : config->tree.branching,
                                        .depth = source->flat ? 1 : config->tree.depth,
                                        .iterations = config->tree.iterations,
                                        .seed = config->seed,
                                        .threads = job->context->threads,
                                        .kernel = job->context->kernel,
                                        .cancel = config->coding.cancel};
    gsc_auto(gsc_tree) tree = {0};
    if (!gsc_try(error, source->make, &tree, descriptors, &kmeans))
        return false;

    const double full = pow(kmeans.branching, kmeans.depth);
    if (tree.leaves < full)
        gsc_array_set_warn(
            job->output,
            source->flat ? "the number of first words is %zu, not %.0f: the %zu sampled "
                           "descriptors are too few, or too alike"
                         : "the tree has %zu leaves, not %.0f: some branches have too few distinct "
                           "descriptors among the %zu sampled",
            tree.leaves, full, descriptors.rows);
    gsc_array_set_note(job->output, "words", gsc_json_size(tree.leaves));
    gsc_array_set_put(job->output, "centres", &tree.centres);
    gsc_array_set_put(job->output, "children", &tree.children);
    return gsc_vocabulary_put_normaliser(job->output, gsc_vocabulary_normaliser(sample), error);
}
