#include "pipeline/methods.h"

static gsc_status tree_coder(gsc_coder **coder, const gsc_bundle *vocabulary,
                             const gsc_coding_options *options, gsc_error *error) {
    g_auto(gsc_tree) tree = {0};
    const gsc_status status = gsc_vocabulary_tree(vocabulary, &tree, error);
    return status == GSC_OK ? gsc_coder_from_tree(coder, &tree, options->kernel, error) : status;
}

static gsc_status sparse_coder(gsc_coder **coder, const gsc_bundle *vocabulary,
                               const gsc_coding_options *options, gsc_error *error) {
    return gsc_coder_new(coder, gsc_bundle_view(vocabulary, "words"), options, error);
}

const gsc_coding_method gsc_methods[] = {
    {"tree", .make_coder = tree_coder},
    {"l1", .solves = true, .penalty = GSC_METHOD_L1, .make_coder = sparse_coder},
    {"l1l2", .solves = true, .grouped = true, .penalty = GSC_METHOD_L1L2,
     .make_coder = sparse_coder},
    {0},
};

gsc_coding_options gsc_coding_options_of(const gsc_config *config, gsc_kernel kernel) {
    gsc_coding_options options = gsc_coding_defaults();
    options.method = gsc_method_of(config)->penalty;
    options.solver = (gsc_solver)config->coding.solver;
    options.kernel = kernel;
    options.scale_lambda = config->coding.scale_lambda;
    options.lambda = config->coding.lambda;
    options.gap = config->coding.gap;
    return options;
}

gsc_coder *gsc_vocabulary_coder(const gsc_bundle *vocabulary, const gsc_config *config,
                                gsc_kernel kernel, GError **error) {
    const gsc_coding_options options = gsc_coding_options_of(config, kernel);
    gsc_coder *coder = NULL;
    gsc_error cause;
    gsc_succeeded(gsc_method_of(config)->make_coder(&coder, vocabulary, &options, &cause), &cause,
                  error);
    return coder;
}

gsc_status gsc_vocabulary_tree(const gsc_bundle *vocabulary, gsc_tree *tree, gsc_error *error) {
    return gsc_tree_from_arrays(tree, gsc_bundle_view(vocabulary, "centres"),
                                gsc_bundle_view(vocabulary, "children"), error);
}

gsc_normaliser gsc_vocabulary_normaliser(const gsc_bundle *vocabulary) {
    return (gsc_normaliser){gsc_bundle_matrix(vocabulary, "mean"),
                            gsc_bundle_view(vocabulary, "scale").data[0],
                            gsc_bundle_matrix(vocabulary, "whitening")};
}

bool gsc_vocabulary_put_normaliser(gsc_bundle *vocabulary, gsc_normaliser normaliser,
                                   GError **error) {
    const gsc_view whitening = gsc_matrix_view(normaliser.whitening);
    return gsc_bundle_put_copy(vocabulary, "mean", gsc_matrix_view(normaliser.mean), error) &&
           gsc_bundle_put_copy(vocabulary, "scale", (gsc_view){&normaliser.scale, 1, 1}, error) &&
           (!whitening.rows || gsc_bundle_put_copy(vocabulary, "whitening", whitening, error));
}
