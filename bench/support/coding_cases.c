#include "support/coding_cases.h"

#include <math.h>

#include "core/matrix.h"
#include "formats/npy.h"
#include "formats/text.h"

enum { COLUMNS = 5 };

static const char header[] = "descriptors,dictionary,method,lambda,optimum";

static const double tolerance = 1e-4;
static const double residue = 1e-7; /* that a word may keep after it has left a code */

const char *const bench_method_names[] = {[GSC_METHOD_L1L2] = "l1l2",
                                          [GSC_METHOD_L1] = "l1",
                                          [GSC_METHOD_OMP] = "omp",
                                          [GSC_METHOD_LARS] = "lars"};

bool bench_case_is_signed(const bench_case *about) {
    return about->method == GSC_METHOD_OMP || about->method == GSC_METHOD_LARS;
}

static bool parse_method(const char *name, gsc_method *method) {
    for (*method = 0; *method < G_N_ELEMENTS(bench_method_names); ++*method)
        if (g_strcmp0(name, bench_method_names[*method]) == 0)
            return true;
    return false;
}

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
    if (!parse_method(fields[2], &about->method) || !gsc_parse_number(fields[3], &about->lambda) ||
        about->lambda <= 0)
        return false;
    if (about->method == GSC_METHOD_OMP &&
        (about->lambda != floor(about->lambda) || about->lambda > INT32_MAX))
        return false;
    if (bench_case_is_signed(about) && !*fields[4])
        about->optimum = NAN;
    else if (!gsc_parse_number(fields[4], &about->optimum) || about->optimum <= 0)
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
                       "%s:%zu: expected two paths; l1l2, l1, omp or lars; a positive lambda, "
                       "whole for omp; and a positive optimum",
                       path, lines.number);
            return NULL;
        }
        g_array_append_val(cases, about);
    }
    return g_steal_pointer(&cases);
}

bool bench_problem_load(bench_problem *problem, const bench_case *about, GError **error) {
    *problem = (bench_problem){.about = about, .optimum = about->optimum};
    return gsc_npy_read(about->descriptors, &problem->x, error) &&
           gsc_npy_read(about->dictionary, &problem->d, error);
}

void bench_problem_clear(bench_problem *problem) {
    gsc_matrix_free(&problem->x);
    gsc_matrix_free(&problem->d);
    gsc_matrix_free(&problem->ours);
}

double bench_problem_target(const bench_problem *problem) {
    return problem->optimum * (1 + tolerance);
}

/* A row's squared residual. `r` has room for it. */
static double misfit(const bench_problem *problem, const float *x, const float *a, double *r) {
    const size_t cols = problem->x.cols;
    for (size_t c = 0; c < cols; c++)
        r[c] = x[c];
    for (size_t j = 0; j < problem->d.rows; j++)
        for (size_t c = 0; a[j] != 0 && c < cols; c++)
            r[c] -= (double)a[j] * gsc_matrix_row(problem->d, j)[c];
    double square = 0;
    for (size_t c = 0; c < cols; c++)
        square += r[c] * r[c];
    return square;
}

double bench_problem_objective(const bench_problem *problem, gsc_matrix code) {
    const bench_case *about = problem->about;
    const bool grouped = about->method == GSC_METHOD_L1L2, omp = about->method == GSC_METHOD_OMP;
    g_autofree double *r = g_new(double, problem->x.cols);
    g_autofree double *sums = g_new0(double, code.cols);
    double value = 0;
    for (size_t i = 0; i < code.rows; i++) {
        double words = 0;
        for (size_t j = 0; j < code.cols; j++) {
            const double a = gsc_matrix_row(code, i)[j];
            words += a != 0;
            if (omp ? words > about->lambda : a < 0 && !bench_case_is_signed(about))
                return INFINITY;
            sums[j] += grouped ? a * a : fabs(a);
        }
        value += misfit(problem, gsc_matrix_row(problem->x, i), gsc_matrix_row(code, i), r) / 2;
    }
    for (size_t j = 0; !omp && j < code.cols; j++)
        value += about->lambda * (grouped ? sqrt(sums[j]) : sums[j]);
    return value;
}

bool bench_problem_check(const bench_problem *problem, gsc_matrix code, GError **error) {
    if (code.rows != problem->x.rows || code.cols != problem->d.rows)
        return gsc_refuse(error, GSC_FAILURE_WORK, "the code is %zu x %zu, not %zu x %zu",
                          code.rows, code.cols, problem->x.rows, problem->d.rows);
    const double value = bench_problem_objective(problem, code), optimum = problem->optimum;
    return fabs(value - optimum) <= tolerance * optimum ||
           gsc_refuse(error, GSC_FAILURE_WORK, "the objective is %.7g, not within %g of %.7g",
                      value, tolerance, optimum);
}

bench_agreement bench_problem_compare(const bench_problem *problem, gsc_matrix code) {
    const double ours = bench_problem_objective(problem, problem->ours);
    bench_agreement found = {.objective = bench_problem_objective(problem, code) / ours - 1};
    for (size_t i = 0; i < code.rows; i++) {
        const float *a = gsc_matrix_row(code, i), *b = gsc_matrix_row(problem->ours, i);
        bool same = true;
        double difference = 0;
        for (size_t j = 0; j < code.cols; j++) {
            same &= (a[j] != 0) == (b[j] != 0) || fabsf(a[j] - b[j]) < residue;
            difference = fmax(difference, fabsf(a[j] - b[j]));
        }
        found.same_words += same / (double)code.rows;
        found.values = fmax(found.values, same ? difference : 0);
    }
    return found;
}
