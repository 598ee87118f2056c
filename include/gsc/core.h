/* libgsc: errors, cancellation, matrices and CPU kernels.
 *
 * The library never prints, and no input makes it exit or abort. A call that can fail returns a
 * status and, if `error` is not NULL, explains it there. Start every options struct from its
 * defaults function. */
#ifndef GSC_CORE_H
#define GSC_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The library's version, as "major.minor.patch". */
const char *gsc_version(void);

typedef enum {
    GSC_OK = 0,
    GSC_INVALID,     /* an argument or option is out of range, or holds NaN or infinity */
    GSC_NO_MEMORY,   /* an allocation failed */
    GSC_UNCERTIFIED, /* a solver gave up before it reached the accuracy asked for */
    GSC_STOPPED,     /* a callback asked to stop */
    GSC_BAD_DATA,    /* a file or an image is missing, damaged or unsuitable */
    GSC_FAILED,      /* work on images failed for another cause, which the message gives */
} gsc_status;

typedef struct {
    gsc_status status;
    char message[1024];
} gsc_error;

/* A way to stop long work, which then fails with GSC_STOPPED. The work's threads call `requested`
 * between small steps, possibly at the same time. Once it has returned true, it must go on doing
 * so. A zeroed struct never stops anything. */
typedef struct {
    bool (*requested)(void *context);
    void *context;
    double interval; /* the least number of seconds between two calls from one thread */
} gsc_cancel;

/* The most threads that a call may ask for. It uses fewer if OpenBLAS was built for fewer, or if
 * their buffers would take over a third of `ulimit -v` or `ulimit -d`. */
enum { GSC_THREAD_LIMIT = 1024 };

/* A row-major matrix, without padding, that someone else owns. */
typedef struct {
    const float *data;
    size_t rows, cols;
} gsc_view;

/* The same layout, owned by its holder. A zeroed struct is an empty matrix. */
typedef struct {
    float *data;
    size_t rows, cols;
} gsc_matrix;

/* Makes a matrix of zeros. Errors: GSC_NO_MEMORY, which leaves it empty. */
gsc_status gsc_matrix_new(gsc_matrix *matrix, size_t rows, size_t cols, gsc_error *error);

/* Frees the data and leaves the matrix empty. */
void gsc_matrix_free(gsc_matrix *matrix);

static inline gsc_view gsc_matrix_view(gsc_matrix matrix) {
    const gsc_view view = {matrix.data, matrix.rows, matrix.cols};
    return view;
}

/* The instruction set of the inner loops. Results may differ in their last bits between them. */
typedef enum {
    GSC_KERNEL_AUTO = 0, /* the best that this CPU has */
    GSC_KERNEL_PORTABLE,
    GSC_KERNEL_AVX2,
    GSC_KERNEL_AVX512,
} gsc_kernel;

#ifdef __cplusplus
}
#endif
#endif
