/* The tree: hierarchical k-means on the sample. Makes a vocabulary, and the fact "words". */
#include <math.h>

#include "core/matrix.h"
#include "learning/hkmeans.h"
#include "pipeline/methods.h"
#include "pipeline/steps.h"

static bool gather_share(const gsc_run *run, gsc_view sample, gsc_matrix *part, GError **error) {
    g_auto(gsc_selection) selection =
        gsc_select_sample(run, GSC_STAGE_TREE, run->config.tree.share);
    gsc_error cause;
    if (!gsc_succeeded(
            gsc_matrix_new(part, selection.starts[selection.images], sample.cols, &cause), &cause,
            error))
        return false;
    for (size_t i = 0; i < part->rows; i++)
        memcpy(gsc_matrix_row(*part, i), gsc_view_row(sample, selection.rows[i]),
               sample.cols * sizeof(float));
    return true;
}

bool gsc_stage_tree(const gsc_run *run, const gsc_step *step G_GNUC_UNUSED, gsc_bundle *output,
                    GError **error) {
    const gsc_config *config = &run->config;
    const gsc_bundle *sample = gsc_run_output(run, GSC_STEP_SAMPLE);
    gsc_view descriptors = gsc_bundle_view(sample, "descriptors");
    g_auto(gsc_matrix) part = {0};
    if (config->tree.share < 1) {
        if (!gather_share(run, descriptors, &part, error))
            return false;
        descriptors = gsc_matrix_view(part);
    }

    gsc_hkmeans_options options = gsc_hkmeans_defaults();
    options.branching = config->tree.branching;
    options.depth = config->tree.depth;
    options.iterations = config->tree.iterations;
    options.seed = config->seed;
    options.threads = run->session->threads;
    options.kernel = run->session->kernel;
    g_auto(gsc_tree) tree = {0};
    gsc_error cause;
    if (!gsc_succeeded(gsc_hkmeans(&tree, descriptors, &options, &cause), &cause, error))
        return false;

    const double full = pow(options.branching, options.depth);
    if (tree.leaves < full)
        gsc_step_warn(output,
                      "the tree has %zu leaves, not %.0f: some branches have too few distinct "
                      "descriptors among the %zu sampled",
                      tree.leaves, full, descriptors.rows);
    gsc_bundle_note(output, "words", gsc_json_size(tree.leaves));
    gsc_bundle_put(output, "centres", &tree.centres);
    gsc_bundle_put(output, "children", &tree.children);
    return gsc_vocabulary_put_normaliser(output, gsc_vocabulary_normaliser(sample), error);
}
