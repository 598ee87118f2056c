/* The linear map that leaves descriptors' values uncorrelated and of equal variance. */
#pragma once

#include <gsc/core.h>

typedef enum { GSC_WHITENING_NONE, GSC_WHITENING_PCA, GSC_WHITENING_ZCA } gsc_whitening_method;

/* Indexed by gsc_whitening_method, and then NULL. */
extern const char *const gsc_whitening_names[];

/* The most values in a descriptor that is whitened. */
enum { GSC_WHITENING_LIMIT = 8192 };

/* A zeroed struct asks for no whitening. */
typedef struct {
    gsc_whitening_method method;
    size_t size;   /* PCA: the leading axes to keep; 0 for all */
    double floor;  /* added to each eigenvalue, as a share of their mean; at least 0 */
    size_t passed; /* this many values at the end of a descriptor stay as they are */
    int threads;   /* for fitting, whose result does not depend on it; 0 counts as 1 */
} gsc_whitening_options;

/* For descriptors of `size` values. Errors: GSC_INVALID, with a message that names the option. */
gsc_status gsc_whitening_check(const gsc_whitening_options *options, size_t size, gsc_error *error);

/* The size of a descriptor after whitening, for options that pass the check. */
size_t gsc_whitened_size(const gsc_whitening_options *options, size_t size);

/* Makes the matrix W of x -> W (x - mean), which the caller frees even on failure. The options must
 * pass the check, and name a method and threads. The whitened values keep their total variance, and
 * so their weight relative to the `passed` values. Errors: GSC_NO_MEMORY; GSC_INVALID if LAPACK
 * fails, or if the columns' spreads differ too much. */
gsc_status gsc_whitening_fit(gsc_matrix *whitening, gsc_view sample, const float *mean,
                             const gsc_whitening_options *options, gsc_error *error);
