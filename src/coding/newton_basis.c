/* Turns the dictionary to its principal axes, once for all groups. */
#include "coding/newton.h"
#include "core/blas.h"
#include "core/matrix.h"
#include "core/symmetric.h"

gsc_status gsc_basis_new(const gsc_basis **made, const gsc_coder *coder, gsc_arena *arena,
                         gsc_error *error) {
    const gsc_view dictionary = coder->dictionary;
    const size_t count = dictionary.rows, n = dictionary.cols, axes = gsc_round_up(n, GSC_PANEL);
    gsc_auto(gsc_arena) temporary = {0};
    float *scaled = gsc_arena_take(&temporary, count * n, sizeof *scaled);
    float *rotation = gsc_arena_zeros(&temporary, axes * n, sizeof *rotation);
    gsc_basis *basis = gsc_arena_take(arena, 1, sizeof *basis);
    float *words = gsc_arena_take(arena, count * axes, sizeof *words);
    float *turn = gsc_arena_take(arena, axes * n, sizeof *turn);
    float *energy = gsc_arena_zeros(arena, axes, sizeof *energy);
    if (temporary.failed || arena->failed)
        return gsc_no_memory(error);
    *basis = (gsc_basis){.kernel = gsc_tile_kernel_for(coder->options.kernel),
                         .n = n,
                         .axes = axes,
                         .turn.data = turn,
                         .words = {words, count, axes},
                         .unit = gsc_word_unit(coder),
                         .energy = energy};

    const double shrink = 1 / basis->unit;
    for (size_t i = 0; i < count * n; i++)
        scaled[i] = (float)(dictionary.data[i] * shrink);
    cblas_ssyrk(CblasRowMajor, CblasLower, CblasTrans, (int)n, (int)count, 1 / (float)count, scaled,
                (int)n, 0, rotation, (int)n);
    GSC_CHECK(gsc_eigenvectors(rotation, n, energy, error));
    gsc_inner_products((gsc_view){scaled, count, n}, (gsc_view){rotation, axes, n}, words);
    gsc_pack(basis->kernel, (gsc_view){rotation, axes, n}, &basis->turn);
    *made = basis;
    return GSC_OK;
}
