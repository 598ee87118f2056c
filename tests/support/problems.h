/* Seeded coding problems, and a judge of their codes that shares nothing with the solvers. */
#pragma once

#include <gsc/coding.h>

typedef struct {
    gsc_matrix group;      /* X, N x n */
    gsc_matrix dictionary; /* D, K x n */
} problem;

/* Words of length 1 that fall into clusters, as a tree's leaves do, and descriptors of about that
 * length: each is a positive mix of three words, with noise. */
problem problem_new(uint64_t seed, size_t rows, size_t words, size_t cols);

void problem_free(problem *p);

/* Spoils the dictionary, which needs 8 words or more: it gets a zero word, a repeated word, a
 * nearly parallel pair and an opposite pair. */
void problem_make_degenerate(problem *p);

/* Gives the words lengths from 0.01 to 100. */
void problem_spread_lengths(problem *p, uint64_t seed);

/* The least lambda at which the code is zero. */
double problem_lambda_max(const problem *p, gsc_method method);

typedef struct {
    double objective; /* Eq. 1 */
    double gap;       /* the relative duality gap, from the code's residual */
    double least;     /* the least entry of the code */
    size_t used_words;
} verdict;

/* Evaluates a dense N x K code in double precision. */
verdict problem_judge(const problem *p, gsc_view code, gsc_method method, double lambda);

/* Codes the problem through the public API and judges the result. Fails the test unless the solver
 * succeeds, the code is non-negative, and the summary's objective, norms and count of words are
 * the code's. If `code` is not NULL it receives the dense code, which the caller frees. */
verdict problem_solve(const problem *p, const gsc_coding_options *options, gsc_matrix *code);
