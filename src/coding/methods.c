/* The algorithm behind each public method and solver. */
#include "coding/coder.h"
#include "core/error.h"

enum { SOLVERS = GSC_SOLVER_COORDINATE + 1 };

static const gsc_algorithm *const algorithms[][SOLVERS] = {
    [GSC_METHOD_L1L2] = {&gsc_newton_algorithm, &gsc_coordinate_algorithm},

    [GSC_METHOD_L1] = {&gsc_lasso_algorithm, &gsc_coordinate_algorithm},
};

gsc_coding_options gsc_coding_defaults(void) {
    return (gsc_coding_options){.lambda = 1, .gap = 1e-3, .nonzeros = 1, .width = 1};
}

gsc_status gsc_coder_new(gsc_coder **coder, gsc_view dictionary, const gsc_coding_options *options,
                         gsc_error *error) {
    const size_t method = options->method, solver = options->solver;
    *coder = NULL;
    if (method >= sizeof algorithms / sizeof *algorithms || solver >= SOLVERS ||
        !algorithms[method][solver])
        return GSC_FAIL(error, GSC_INVALID, "there is no solver %zu for method %zu", solver,
                        method);
    if (options->mercer != GSC_MERCER_NONE)
        return GSC_FAIL(error, GSC_INVALID, "there is no Mercer kernel %d", (int)options->mercer);
    return gsc_coder_new_with(coder, algorithms[method][solver], NULL, dictionary, options, error);
}
