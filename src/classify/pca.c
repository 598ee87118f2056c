/* Let the rows of X be the centred vectors. The axes are the eigenvectors of X' X. If the vectors
 * are longer than they are many, X X' is the smaller matrix. Its eigenvector u with the eigenvalue
 * e then gives the axis X' u / sqrt(e), on which the rows of X have the coordinates sqrt(e) u. */
#include "classify/pca.h"

#include <math.h>

#include "classify/product.h"
#include "core/blas.h"
#include "core/matrix.h"
#include "core/symmetric.h"
#include "kernels/cpu.h"

enum { PROJECTION_LIMIT = 1 << 28 }; /* values */

/* An eigenvalue below this share of the largest is rounding error. */
static const float LEAST_VARIANCE = 1e-6F;

/* Vector i's coordinate j is values[i * row_step + j * axis_step]. */
static gsc_status replace(gsc_vectors *vectors, size_t axes, const float *values, size_t row_step,
                          size_t axis_step, gsc_error *error) {
    gsc_vectors_empty(*vectors);
    vectors->size = axes;
    for (size_t i = 0; i < vectors->count; i++) {
        GSC_CHECK(gsc_vector_new(&vectors->rows[i], axes, axes, error));
        cblas_scopy((int)axes, values + i * row_step, (int)axis_step, vectors->rows[i].values, 1);
    }
    return GSC_OK;
}

gsc_status gsc_pca_check(size_t count, size_t size, size_t axes, gsc_error *error) {
    const size_t most = gsc_min(gsc_min(size, gsc_max(count, 1) - 1),
                                gsc_min(GSC_PCA_AXES, PROJECTION_LIMIT / gsc_max(size, 1)));
    if (axes <= most)
        return GSC_OK;
    return GSC_FAIL(error, GSC_INVALID,
                    "%zu training vectors of %zu values allow at most %zu axes, not %zu", count,
                    size, most, axes);
}

gsc_status gsc_pca_fit(gsc_matrix *made, gsc_vectors *all, size_t axes, bool project, int threads,
                       gsc_error *error) {
    const size_t size = all->size;
    GSC_CHECK(gsc_pca_check(all->count, size, axes, error));
    GSC_CHECK(gsc_matrix_new(made, size + 1, axes, error));
    const gsc_matrix projection = *made;
    gsc_auto(gsc_arena) arena = {0};
    const size_t rows = gsc_min(all->count, GSC_PCA_IMAGES), side = gsc_min(rows, size);
    const bool wide = size > rows;
    const gsc_vectors x = {gsc_arena_take(&arena, rows, sizeof *x.rows), rows, size};
    const gsc_matrix products = gsc_arena_matrix(&arena, side, side);
    float *eigenvalues = gsc_arena_take(&arena, side, sizeof(float));
    float *mean = gsc_arena_take(&arena, size, sizeof(float));
    double *sums = gsc_arena_zeros(&arena, size, sizeof(double));
    if (arena.failed)
        return gsc_no_memory(error);
    for (size_t i = 0; i < rows; i++) {
        const gsc_vector row = x.rows[i] = all->rows[i * all->count / rows];
        for (size_t k = 0; k < row.count; k++)
            sums[gsc_vector_index(row, k)] += row.values[k];
    }
    for (size_t k = 0; k < size; k++)
        mean[k] = (float)(sums[k] / (double)rows);

    const gsc_kernel kernel = gsc_kernel_best();
    GSC_CHECK(gsc_row_products(kernel, gsc_factor_of(x, mean, !wide), products, threads, error));
    GSC_CHECK(gsc_eigenvectors(products.data, side, eigenvalues, error));
    for (size_t j = 0; j < axes; j++) {
        const float e = eigenvalues[j], scale = wide ? 1 / sqrtf(e) : 1;
        float *u = gsc_matrix_row(products, j);
        cblas_sscal((int)side, e > LEAST_VARIANCE * eigenvalues[0] ? scale : 0, u, 1);
        if (!wide)
            cblas_scopy((int)size, u, 1, projection.data + j, (int)axes);
    }
    if (wide)
        GSC_CHECK(gsc_add_product(kernel, gsc_factor_of(x, mean, true),
                                  (gsc_factor){{products.data, axes, side}, .transposed = true},
                                  (gsc_matrix){projection.data, size, axes}, threads, error));
    cblas_sgemv(CblasRowMajor, CblasTrans, (int)size, (int)axes, -1, projection.data, (int)axes,
                mean, 1, 0, gsc_matrix_row(projection, size), 1);
    if (!project)
        return GSC_OK;
    if (!wide || rows < all->count)
        return gsc_pca_project(gsc_matrix_view(projection), all, threads, error);
    for (size_t j = 0; j < axes; j++)
        cblas_sscal((int)side, eigenvalues[j], gsc_matrix_row(products, j), 1);
    return replace(all, axes, products.data, 1, side, error);
}

gsc_status gsc_pca_project(gsc_view projection, gsc_vectors *vectors, int threads,
                           gsc_error *error) {
    const size_t axes = projection.cols, size = vectors->size;
    gsc_auto(gsc_matrix) made = {0};
    GSC_CHECK(gsc_matrix_new(&made, vectors->count, axes, error));
    for (size_t i = 0; i < made.rows; i++)
        if (!gsc_vector_is_zero(vectors->rows[i]))
            cblas_scopy((int)axes, gsc_view_row(projection, size), 1, gsc_matrix_row(made, i), 1);
    GSC_CHECK(gsc_add_product(gsc_kernel_best(), gsc_factor_of(*vectors, NULL, false),
                              (gsc_factor){.stored = gsc_view_rows(projection, 0, size)}, made,
                              threads, error));
    return replace(vectors, axes, made.data, axes, 1, error);
}
