/* With g a Gaussian of sum 1 and w = 2 pi / wavelength, the filter at angle a is
 *
 *     g(x) g(y) (exp(i w (x cos a + y sin a)) - bias),
 *
 * where the bias makes its sum zero. At 0 and 90 degrees that is g along one axis times the wave
 * g (exp(i w t) - bias) along the other. At 45 and 135 degrees it is the wave g exp(i w t / sqrt 2)
 * down the columns, times that wave or its conjugate along the rows, less bias g(x) g(y). So five
 * real 1-D passes down the columns and nine along the rows give all four orientations.
 *
 * The vertical passes run only on the lattice's rows, and the horizontal ones only at its points.
 * Each image row is dealt like cards into `stride` piles. A given tap of neighbouring lattice
 * points then lies side by side in memory, so the horizontal passes can load whole vectors. Only
 * the rows under the filter are kept, so the work stays in the cache. */
#include "features/gabor_bank.h"

#include <math.h>

static const double SIGMA_PER_WAVELENGTH = 0.42, RADIUS_IN_SIGMAS = 3;

static void design_filters(double wavelength, gsc_gabor_tap *taps, gsc_gabor_filters *filters) {
    const double sigma = SIGMA_PER_WAVELENGTH * wavelength;
    const double straight = 2 * M_PI / wavelength, diagonal = straight * M_SQRT1_2;
    double total = 0, bias = 0, diagonal_bias = 0;
    for (size_t i = 0; i <= filters->radius; i++) {
        const double t = (double)i, both_sides = (i ? 2 : 1) * exp(-t * t / (2 * sigma * sigma));
        total += both_sides;
        bias += both_sides * cos(straight * t);
        diagonal_bias += both_sides * cos(diagonal * t);
    }
    for (size_t i = 0; i <= filters->radius; i++) {
        const double t = (double)i, g = (i ? 1 : 0.5) * exp(-t * t / (2 * sigma * sigma)) / total;
        taps[i] = (gsc_gabor_tap){g, g * (cos(straight * t) - bias / total), g * sin(straight * t),
                                  g * cos(diagonal * t), g * sin(diagonal * t)};
    }
    filters->taps = taps;
    filters->diagonal_bias = (float)pow(diagonal_bias / total, 2);
}

gsc_gabor_bank gsc_gabor_bank_new(const gsc_image *image, double wavelength, gsc_lattice lattice,
                                  const gsc_gabor_kernel *kernel, gsc_arena *arena) {
    const size_t radius = (size_t)ceil(RADIUS_IN_SIGMAS * SIGMA_PER_WAVELENGTH * wavelength);
    const size_t span = 2 * radius + 1, pile = lattice.columns + 2 * radius / lattice.stride;
    const size_t pitch = gsc_round_up(pile * lattice.stride, GSC_GABOR_PITCH_BLOCK);
    gsc_gabor_tap *taps = gsc_arena_take(arena, radius + 1, sizeof *taps);
    gsc_gabor_bank bank = {image, kernel, lattice, {.radius = radius}, span, pitch, .pile = pile};
    bank.line = gsc_arena_take(arena, pitch, sizeof(float));
    bank.offsets = gsc_arena_take(arena, span, sizeof *bank.offsets);
    bank.dealt = gsc_arena_zeros(arena, span * pitch, sizeof(float));
    bank.rows = gsc_arena_take(arena, span, sizeof *bank.rows);
    bank.planes = gsc_arena_take(arena, GSC_GABOR_PLANES * pitch, sizeof(float));
    if (arena->failed)
        return bank;
    design_filters(wavelength, taps, &bank.filters);
    for (size_t t = 0; t < span; t++)
        bank.offsets[t] = t % lattice.stride * pile + t / lattice.stride;
    return bank;
}

static void deal_row(const gsc_gabor_bank *bank, size_t y) {
    const size_t stride = bank->lattice.stride;
    const ptrdiff_t corner = bank->lattice.origin - (ptrdiff_t)bank->filters.radius;
    gsc_image_mirrored_row(bank->image, corner, corner + (ptrdiff_t)y, stride * bank->pile,
                           bank->line);
    bank->kernel->deal(bank->line, stride, bank->pile, bank->dealt + y % bank->span * bank->pitch);
}

void gsc_gabor_bank_row(gsc_gabor_bank *bank, size_t row, float *magnitudes) {
    const size_t first = row * bank->lattice.stride;
    for (size_t y = gsc_max(bank->next, first); y < first + bank->span; y++)
        deal_row(bank, y);
    bank->next = first + bank->span;
    for (size_t t = 0; t < bank->span; t++)
        bank->rows[t] = bank->dealt + (first + t) % bank->span * bank->pitch;

    bank->kernel->filter_down(&bank->filters, bank->rows, bank->pitch, bank->planes);
    bank->kernel->filter_along(&bank->filters, bank->planes, bank->pitch, bank->offsets,
                               bank->lattice.columns, magnitudes);
}
