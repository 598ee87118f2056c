/* What must happen before main, while the libraries load. OpenBLAS then starts a thread for each
 * core and maps a buffer for each, which it retries for ever if memory is limited. gsc uses none of
 * those threads. */
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/blas.h"

/* This replaces the C library's, since no setenv could come early enough. The OpenMP flavour reads
 * the second name. The environment itself, which other programs inherit, stays as it is. */
char *getenv(const char *name) {
    const bool counts_threads =
        strcmp(name, "OPENBLAS_NUM_THREADS") == 0 || strcmp(name, "OMP_NUM_THREADS") == 0;
    return counts_threads ? "1" : secure_getenv(name);
}

/* Even for one thread, some builds map a buffer. */
static void check_room(void) {
    if (gsc_blas_has_room())
        return;
    fputs("gsc: there is not enough memory to start; raise ulimit -v or -d\n", stderr);
    _exit(EXIT_FAILURE);
}

__attribute__((section(".preinit_array"), used)) static void (*const first)(void) = check_room;
