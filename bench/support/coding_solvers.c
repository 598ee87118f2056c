#include "support/coding_solvers.h"

#include <glib/gstdio.h>
#include <math.h>

#include "coding/coder.h"
#include "formats/npy.h"
#include "formats/text.h"
#include "support/timing.h"

static const double gaps[] = {0.2,  0.1,  0.05, 0.03, 0.02, 0.015, 0.01,
                              7e-3, 5e-3, 3e-3, 2e-3, 1e-3, 3e-4,  9e-5};

static const double budget = 0.8; /* seconds of repeats */

/* Our own objective is from single-precision residuals, so it aims this far below the target. */
static const double margin = 5e-7;

typedef struct {
    const bench_problem *problem;
    gsc_coding_options options;
    gsc_coder *coder;
    gsc_code *code;
    gsc_matrix dense;
    gsc_status status;
} attempt;

static void attempt_clear(attempt *a) {
    g_clear_pointer(&a->code, gsc_code_free);
    g_clear_pointer(&a->coder, gsc_coder_free);
    gsc_matrix_free(&a->dense);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(attempt, attempt_clear)

static attempt attempt_new(const bench_problem *problem, gsc_solver solver) {
    attempt a = {.problem = problem, .options = gsc_coding_defaults()};
    a.options.method = problem->about->method;
    a.options.lambda = problem->about->lambda;
    if (a.options.method == GSC_METHOD_OMP)
        a.options.nonzeros = (size_t)problem->about->lambda;
    a.options.solver = solver;
    return a;
}

static void solve(void *context) {
    attempt *a = context;
    const gsc_view dictionary = gsc_matrix_view(a->problem->d);
    attempt_clear(a);
    a->status =
        a->options.solver == GSC_SOLVER_FAST
            ? gsc_coder_new(&a->coder, dictionary, &a->options, gsc_cause())
            : gsc_coder_make(&a->coder, &gsc_coordinate_algorithm, (void *)&a->problem->optimum,
                             dictionary, false, &a->options, gsc_cause());
    if (a->status == GSC_OK)
        a->status = gsc_code_new(&a->code, a->coder, gsc_cause());
    if (a->status == GSC_OK)
        a->status = gsc_code_solve(a->code, gsc_matrix_view(a->problem->x), gsc_cause());
}

static bool time_and_expand(attempt *a, double *seconds, GError **error) {
    *seconds = bench_best(solve, a, budget);
    return gsc_succeeded(a->status, error) &&
           gsc_succeeded(gsc_code_expand(a->code, &a->dense, gsc_cause()), error);
}

bool bench_time_fast(bench_problem *problem, double *seconds, double *gap, GError **error) {
    g_auto(attempt) a = attempt_new(problem, GSC_SOLVER_FAST);
    const double target = bench_problem_target(problem) * (1 - margin);
    for (size_t rung = 0; !bench_case_is_signed(problem->about) && rung < G_N_ELEMENTS(gaps);
         rung++) {
        a.options.gap = gaps[rung];
        solve(&a);
        if (a.status != GSC_OK || gsc_code_summarise(a.code)->objective <= target)
            break;
    }
    if (!time_and_expand(&a, seconds, error))
        return false;
    *gap = a.coder->options.gap;
    problem->ours = a.dense;
    a.dense = (gsc_matrix){0};
    if (isnan(problem->optimum))
        problem->optimum = bench_problem_objective(problem, problem->ours);
    return bench_problem_check(problem, problem->ours, error);
}

bool bench_time_coordinate(const bench_problem *problem, double *seconds, GError **error) {
    *seconds = NAN;
    if (bench_case_is_signed(problem->about))
        return true;
    g_auto(attempt) a = attempt_new(problem, GSC_SOLVER_COORDINATE);
    a.options.gap = 1 - problem->optimum / bench_problem_target(problem) - margin;
    return time_and_expand(&a, seconds, error) && bench_problem_check(problem, a.dense, error);
}

static void add_number(GStrvBuilder *arguments, double number) {
    char text[G_ASCII_DTOSTR_BUF_SIZE];
    g_strv_builder_add(arguments, g_ascii_dtostr(text, sizeof text, number));
}

static bool run_peer(const bench_problem *problem, const char *command, const char *code_path,
                     double *seconds, bench_agreement *agreement, GError **error) {
    const bench_case *about = problem->about;
    g_auto(GStrv) words = NULL;
    if (!g_shell_parse_argv(command, NULL, &words, error))
        return false;
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_addv(builder, (const char **)words);
    g_strv_builder_add_many(builder, about->descriptors, about->dictionary,
                            bench_method_names[about->method], NULL);
    add_number(builder, about->lambda);
    add_number(builder, bench_problem_target(problem));
    g_strv_builder_add(builder, code_path);

    g_auto(GStrv) arguments = g_strv_builder_end(builder);
    g_autofree char *output = NULL;
    int status;
    if (!g_spawn_sync(NULL, arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &output, NULL,
                      &status, error) ||
        !g_spawn_check_wait_status(status, error))
        return false;
    *seconds = NAN;
    if (!*g_strstrip(output))
        return true;
    if (!gsc_parse_number(output, seconds) || *seconds <= 0)
        return gsc_refuse(error, GSC_FAILURE_WORK, "it printed \"%s\", not its seconds", output);
    g_auto(gsc_matrix) code = {0};
    if (!gsc_npy_read(code_path, &code, error) || !bench_problem_check(problem, code, error))
        return false;
    *agreement = bench_problem_compare(problem, code);
    return true;
}

bool bench_time_peer(const bench_problem *problem, const char *command, double *seconds,
                     bench_agreement *agreement, GError **error) {
    g_autofree char *folder = g_dir_make_tmp("bench_coding-XXXXXX", error);
    if (!folder)
        return false;
    g_autofree char *code_path = g_build_filename(folder, "A.npy", NULL);
    const bool timed = run_peer(problem, command, code_path, seconds, agreement, error);
    g_remove(code_path);
    g_rmdir(folder);
    return timed;
}
