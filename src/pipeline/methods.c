#include "pipeline/methods.h"

const gsc_coding_method gsc_methods[] = {
    {"tree", .kind = GSC_KIND_TREE},
    {"vq", .coder = GSC_METHOD_VQ, .start = GSC_START_PLAIN},
    {"gain-shape", .coder = GSC_METHOD_GAIN_SHAPE},
    {"omp", .coder = GSC_METHOD_OMP, .counted = true},
    {"lars", .coder = GSC_METHOD_LARS, .penalised = true},
    {"l1", .coder = GSC_METHOD_L1, .penalised = true, .paper = true},
    {"l1l2", .coder = GSC_METHOD_L1L2, .penalised = true, .paper = true, .grouped = true},
    {"fisher", .kind = GSC_KIND_MIXTURE, .start = GSC_START_PLAIN},
    {0},
};

gsc_coding_options gsc_coding_options_of(const gsc_config *config, gsc_kernel kernel) {
    const gsc_coding_method *method = gsc_method_of(config);
    gsc_coding_options options = gsc_coding_defaults();
    options.method = method->coder;
    options.kernel = kernel;
    options.scale_lambda = config->coding.scale_lambda;
    options.lambda = config->coding.lambda;
    options.gap = config->coding.gap;
    options.nonzeros = config->coding.nonzeros;
    if (method->paper) {
        options.solver = (gsc_solver)config->coding.solver;
        options.mercer = (gsc_mercer)config->coding.mercer;
        options.width = config->coding.width;
    }
    return options;
}
