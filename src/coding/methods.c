#include "coding/coder.h"

#include <math.h>

#include "core/error.h"

/* Each is defined in its method's own file, whose `prepare` checks the method's own options. */
extern const gsc_algorithm gsc_group_algorithm, gsc_lasso_algorithm, gsc_vq_algorithm,
    gsc_gain_shape_algorithm, gsc_omp_algorithm, gsc_lars_algorithm, gsc_mercer_algorithm;

enum { SOLVERS = GSC_SOLVER_COORDINATE + 1 };

const gsc_method_row gsc_methods[] = {
    [GSC_METHOD_L1L2] = {"l1l2", .algorithm = &gsc_group_algorithm, .penalised = true,
                         .equation_1 = true, .grouped = true},
    [GSC_METHOD_L1] = {"l1", .algorithm = &gsc_lasso_algorithm, .penalised = true,
                       .equation_1 = true},
    [GSC_METHOD_VQ] = {"vq", .algorithm = &gsc_vq_algorithm, .plain_words = true},
    [GSC_METHOD_GAIN_SHAPE] = {"gain-shape", .algorithm = &gsc_gain_shape_algorithm},
    [GSC_METHOD_OMP] = {"omp", .algorithm = &gsc_omp_algorithm, .counted = true},
    [GSC_METHOD_LARS] = {"lars", .algorithm = &gsc_lars_algorithm, .penalised = true},
};

const size_t gsc_method_count = sizeof gsc_methods / sizeof *gsc_methods;

const gsc_method_row *gsc_method_row_of(gsc_method method, gsc_error *error) {
    if ((size_t)method < gsc_method_count)
        return &gsc_methods[method];
    gsc_error_set(error, GSC_INVALID, "there is no method %d", (int)method);
    return NULL;
}

gsc_coding_options gsc_coding_defaults(void) {
    return (gsc_coding_options){.lambda = 1, .gap = 1e-3, .nonzeros = 1, .width = 1};
}

static gsc_status check(const gsc_method_row *method, const gsc_coding_options *options,
                        gsc_error *error) {
    if (method->equation_1 && (size_t)options->solver >= SOLVERS)
        return GSC_FAIL(error, GSC_INVALID, "there is no solver %d", (int)options->solver);
    if (!method->equation_1 && options->mercer != GSC_MERCER_NONE)
        return GSC_FAIL(error, GSC_INVALID, "a Mercer kernel needs l1 or l1/l2 coding, not %s",
                        method->name);
    if (method->penalised && !(options->lambda > 0 && isfinite(options->lambda)))
        return GSC_FAIL(error, GSC_INVALID, "lambda must be above 0, not %g", options->lambda);
    if (method->penalised && !(options->gap > 0 && options->gap < 1))
        return GSC_FAIL(error, GSC_INVALID, "the gap must be above 0 and below 1, not %g",
                        options->gap);
    return GSC_OK;
}

static gsc_status make(gsc_coder **coder, gsc_view dictionary, bool borrow,
                       const gsc_coding_options *options, gsc_error *error) {
    *coder = NULL;
    const gsc_method_row *method = gsc_method_row_of(options->method, error);
    if (!method || check(method, options, error) != GSC_OK)
        return GSC_INVALID;

    gsc_coding_options used = *options;
    if (!method->penalised)
        used.lambda = used.gap = 0;
    const gsc_algorithm *algorithm = method->algorithm;
    if (options->mercer != GSC_MERCER_NONE)
        algorithm = &gsc_mercer_algorithm;
    else if (method->equation_1 && options->solver == GSC_SOLVER_COORDINATE)
        algorithm = &gsc_coordinate_algorithm;
    return gsc_coder_make(coder, algorithm, NULL, dictionary, borrow, &used, error);
}

gsc_status gsc_coder_new(gsc_coder **coder, gsc_view dictionary, const gsc_coding_options *options,
                         gsc_error *error) {
    return make(coder, dictionary, false, options, error);
}

gsc_status gsc_coder_borrow(gsc_coder **coder, gsc_view dictionary,
                            const gsc_coding_options *options, gsc_error *error) {
    return make(coder, dictionary, true, options, error);
}
