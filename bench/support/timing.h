/* Clocks for the benchmarks. */
#pragma once

/* Wall-clock seconds from an arbitrary start. */
double bench_now(void);

/* Calls `work` once, and again until `budget` seconds are spent. Returns the shortest call's
 * seconds, which is the one least disturbed by the rest of the machine. */
double bench_best(void (*work)(void *context), void *context, double budget);
