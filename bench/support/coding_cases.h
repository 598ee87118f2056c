/* A table of coding problems with known optima. It is a CSV file without quoting, whose first
 * columns are descriptors,dictionary,method,lambda,optimum; its paths are relative to itself. */
#pragma once

#include <gsc/coding.h>

#include "io/failure.h"

typedef struct {
    char *descriptors, *dictionary; /* paths of .npy files */
    gsc_method method;
    double lambda, optimum;
} bench_case;

/* "l1l2" and "l1", indexed by gsc_method. */
extern const char *const bench_method_names[2];

/* An array of bench_case, or NULL. */
GArray *bench_cases_read(const char *path, GError **error);

/* A case with its arrays. */
typedef struct {
    const bench_case *about;
    gsc_matrix x, d;
} bench_problem;

bool bench_problem_load(bench_problem *problem, const bench_case *about, GError **error);

void bench_problem_clear(bench_problem *problem);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(bench_problem, bench_problem_clear)

/* The objective that every solver must reach: a ten-thousandth above the optimum. */
double bench_problem_target(const bench_problem *problem);

/* Refuses a dense code unless it is non-negative and, in double precision, reaches the target. */
bool bench_problem_check(const bench_problem *problem, gsc_matrix code, GError **error);
