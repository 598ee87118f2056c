/* LAPACK reads by columns, so our lower triangles are its upper ones. Only its header is needed:
 * OpenBLAS has the functions. The LAPACKE library would load the system's choice of LAPACK as well,
 * and it prints when memory runs out. */
#include "core/symmetric.h"

#include <string.h>

#include <lapack.h>

#include "core/memory.h"

static void reverse(char *items, size_t count, size_t bytes, void *spare) {
    for (size_t low = 0, high = count - 1; low < count / 2; low++, high--) {
        memcpy(spare, items + low * bytes, bytes);
        memcpy(items + low * bytes, items + high * bytes, bytes);
        memcpy(items + high * bytes, spare, bytes);
    }
}

/* `bytes` is the size of a float or of a double. */
static gsc_status factorise(void *matrix, size_t size, void *eigenvalues, size_t bytes,
                            gsc_error *error) {
    if (size > 30000) /* the size of LAPACK's workspace must fit an int */
        return GSC_FAIL(error, GSC_INVALID, "%zu values a row are too many to factorise", size);
    const int n = (int)size, work_size = 1 + 6 * n + 2 * n * n, integer_count = 3 + 5 * n;
    gsc_auto(gsc_arena) arena = {0};
    void *work = gsc_arena_take(&arena, work_size, bytes);
    int *integers = gsc_arena_take(&arena, integer_count, sizeof *integers);
    if (arena.failed)
        return gsc_no_memory(error);
    int info = 0;
    if (bytes == sizeof(double))
        LAPACK_dsyevd("V", "U", &n, matrix, &n, eigenvalues, work, &work_size, integers,
                      &integer_count, &info);
    else
        LAPACK_ssyevd("V", "U", &n, matrix, &n, eigenvalues, work, &work_size, integers,
                      &integer_count, &info);
    if (info)
        return GSC_FAIL(error, GSC_INVALID, "LAPACK found no eigenvectors (code %d)", info);
    reverse(matrix, size, size * bytes, work); /* LAPACK's order is the rising one */
    reverse(eigenvalues, size, bytes, work);
    return GSC_OK;
}

gsc_status gsc_eigenvectors(float *matrix, size_t size, float *eigenvalues, gsc_error *error) {
    return factorise(matrix, size, eigenvalues, sizeof *matrix, error);
}

gsc_status gsc_eigenvectors_double(double *matrix, size_t size, double *eigenvalues,
                                   gsc_error *error) {
    return factorise(matrix, size, eigenvalues, sizeof *matrix, error);
}

bool gsc_inverse_root(double *matrix, size_t size) {
    const int n = (int)size;
    int info = 0;
    LAPACK_dpotrf("U", &n, matrix, &n, &info);
    if (!info)
        LAPACK_dtrtri("U", "N", &n, matrix, &n, &info);
    return !info;
}
