#include "support/coding_cases.h"

#include <math.h>

#include "core/matrix.h"
#include "io/lines.h"
#include "io/npy.h"

enum { COLUMNS = 5 };

static const char header[] = "descriptors,dictionary,method,lambda,optimum";

static const double tolerance = 1e-4;

const char *const bench_method_names[2] = {[GSC_METHOD_L1L2] = "l1l2", [GSC_METHOD_L1] = "l1"};

static void clear_case(void *element) {
    bench_case *about = element;
    g_free(about->descriptors);
    g_free(about->dictionary);
}

static bool parse_case(const char *line, const char *folder, bench_case *about) {
    g_auto(GStrv) fields = g_strsplit(line, ",", -1);
    if (g_strv_length(fields) < COLUMNS)
        return false;
    for (size_t k = 0; k < COLUMNS; k++)
        g_strstrip(fields[k]);
    about->method = g_str_equal(fields[2], "l1") ? GSC_METHOD_L1 : GSC_METHOD_L1L2;
    if (!g_str_equal(fields[2], bench_method_names[about->method]) ||
        !gsc_lines_parse_number(fields[3], &about->lambda) ||
        !gsc_lines_parse_number(fields[4], &about->optimum) || about->optimum <= 0)
        return false;
    about->descriptors = g_canonicalize_filename(fields[0], folder);
    about->dictionary = g_canonicalize_filename(fields[1], folder);
    return true;
}

GArray *bench_cases_read(const char *path, GError **error) {
    g_auto(gsc_lines) lines = {0};
    g_auto(gsc_problems) problems = {0};
    gsc_lines_open(&lines, path, &problems);
    if (!gsc_problems_none(&problems, error))
        return NULL;
    const char *line = gsc_lines_next(&lines);
    if (!line || !g_str_has_prefix(line, header)) {
        gsc_refuse(error, GSC_FAILURE_DATA, "%s must start with the columns %s", path, header);
        return NULL;
    }
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *folder = g_path_get_dirname(absolute);
    g_autoptr(GArray) cases = g_array_new(false, false, sizeof(bench_case));
    g_array_set_clear_func(cases, clear_case);
    while ((line = gsc_lines_next(&lines))) {
        bench_case about;
        if (!parse_case(line, folder, &about)) {
            gsc_refuse(error, GSC_FAILURE_DATA,
                       "%s:%zu: expected two paths, l1 or l1l2, lambda and a positive optimum",
                       path, lines.number);
            return NULL;
        }
        g_array_append_val(cases, about);
    }
    return g_steal_pointer(&cases);
}

bool bench_problem_load(bench_problem *problem, const bench_case *about, GError **error) {
    *problem = (bench_problem){.about = about};
    return gsc_npy_read(about->descriptors, &problem->x, error) &&
           gsc_npy_read(about->dictionary, &problem->d, error);
}

void bench_problem_clear(bench_problem *problem) {
    gsc_matrix_free(&problem->x);
    gsc_matrix_free(&problem->d);
}

double bench_problem_target(const bench_problem *problem) {
    return problem->about->optimum * (1 + tolerance);
}

/* Eq. 1, which is infinite for a negative code. */
static double objective(const bench_problem *problem, gsc_matrix code) {
    const size_t cols = problem->x.cols;
    const bool l1 = problem->about->method == GSC_METHOD_L1;
    g_autofree double *r = g_new(double, cols);
    g_autofree double *sums = g_new0(double, code.cols);
    double value = 0;
    for (size_t i = 0; i < code.rows; i++) {
        for (size_t c = 0; c < cols; c++)
            r[c] = gsc_matrix_row(problem->x, i)[c];
        for (size_t j = 0; j < code.cols; j++) {
            const double a = gsc_matrix_row(code, i)[j];
            if (a < 0)
                return INFINITY;
            sums[j] += l1 ? a : a * a;
            for (size_t c = 0; a > 0 && c < cols; c++)
                r[c] -= a * gsc_matrix_row(problem->d, j)[c];
        }
        for (size_t c = 0; c < cols; c++)
            value += r[c] * r[c] / 2;
    }
    for (size_t j = 0; j < code.cols; j++)
        value += problem->about->lambda * (l1 ? sums[j] : sqrt(sums[j]));
    return value;
}

bool bench_problem_check(const bench_problem *problem, gsc_matrix code, GError **error) {
    if (code.rows != problem->x.rows || code.cols != problem->d.rows)
        return gsc_refuse(error, GSC_FAILURE_WORK, "the code is %zu x %zu, not %zu x %zu",
                          code.rows, code.cols, problem->x.rows, problem->d.rows);
    const double value = objective(problem, code), optimum = problem->about->optimum;
    return fabs(value - optimum) <= tolerance * optimum ||
           gsc_refuse(error, GSC_FAILURE_WORK, "the objective is %.7g, not within %g of %.7g",
                      value, tolerance, optimum);
}
