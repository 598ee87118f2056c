/* The time that each kind of solver needs to reach a problem's target, on one thread, with its
 * preparation of the dictionary, and at its own cheapest stopping point. Every code is checked. */
#pragma once

#include "support/coding_cases.h"

/* The fast solver, at the loosest gap on a ladder that reaches the target, or for a signed code at
 * the default gap. It leaves its code in the problem. */
bool bench_time_fast(bench_problem *problem, double *seconds, double *gap, GError **error);

/* Coordinate descent. It is told the optimum, so it stops after the first pass that reaches the
 * target, and pays for no certificate. Its time is NaN for a signed code. */
bool bench_time_coordinate(const bench_problem *problem, double *seconds, GError **error);

/* Runs `COMMAND X.npy D.npy METHOD LAMBDA TARGET A.npy`, which writes a code whose objective is at
 * most TARGET and prints the seconds that it needed. A peer that lacks the method prints nothing,
 * and its time is NaN. */
bool bench_time_peer(const bench_problem *problem, const char *command, double *seconds,
                     bench_agreement *agreement, GError **error);
