/* The Gabor descriptor. At each scale, the magnitudes of four oriented filters are blurred, and
 * read at the grid point and at eight points on a ring around it. The square roots of all these
 * values are scaled to length 1, or less where the image has little contrast.
 *
 * Magnitudes vary slowly, so they are computed only on a lattice of every few pixels. The blur is
 * still centred exactly on the pixel that is read, with no interpolation: its weights depend on
 * that pixel's phase, which is its offset from the lattice. It runs only where it is read. */
#include <math.h>

#include "core/matrix.h"
#include "features/descriptor.h"
#include "kernels/gabor.h"

enum {
    ORIENTATIONS = GSC_GABOR_ORIENTATIONS,
    POINTS = 9,
    SCALE_SIZE = POINTS * ORIENTATIONS,
    LEVELS = 5, /* a ring's points have five offsets along each axis, which are called levels */
};

/* The x and y levels of the centre, and then of the ring's points, clockwise from the right. */
static const struct {
    size_t x, y;
} ring[POINTS] = {{2, 2}, {4, 2}, {3, 3}, {2, 4}, {1, 3}, {0, 2}, {1, 1}, {2, 0}, {3, 1}};

static const double SIGMA_PER_WAVELENGTH = 0.42, RADIUS_IN_SIGMAS = 3; /* of a filter or a blur */
static const float LEAST_LENGTH = 0.3f;

/* The pixels (origin + column * stride, origin + row * stride) of the mirrored image. */
typedef struct {
    ptrdiff_t origin;
    size_t stride;
    size_t columns; /* a multiple of GSC_GABOR_BLOCK */
} point_lattice;

/* The magnitudes of one wavelength's responses, on a lattice, a row at a time. */
typedef struct {
    const gsc_image *image;
    const gsc_gabor_kernel *kernel;
    point_lattice lattice;
    gsc_gabor_filters filters;
    size_t span;        /* a filter's width, 2 radius + 1 */
    size_t pitch;       /* floats in a dealt row */
    size_t pile;        /* floats in each of its piles */
    float *line;        /* a row before it is dealt */
    size_t *offsets;    /* where the first lattice point finds each tap in a dealt row */
    float *dealt;       /* the last `span` rows; row y is in slot y % span */
    size_t next;        /* the first row not yet dealt, from the top of the first filter */
    const float **rows; /* the slots under the filter, from the top */
    float *planes;
} filter_bank;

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

/* Sets `arena->failed` if memory runs out. */
static filter_bank new_bank(const gsc_image *image, double wavelength, point_lattice lattice,
                            const gsc_gabor_kernel *kernel, gsc_arena *arena) {
    const size_t radius = (size_t)ceil(RADIUS_IN_SIGMAS * SIGMA_PER_WAVELENGTH * wavelength);
    const size_t span = 2 * radius + 1, pile = lattice.columns + 2 * radius / lattice.stride;
    const size_t pitch = gsc_round_up(pile * lattice.stride, GSC_GABOR_PITCH_BLOCK);
    gsc_gabor_tap *taps = gsc_arena_take(arena, radius + 1, sizeof *taps);
    filter_bank bank = {image, kernel, lattice, {.radius = radius}, span, pitch, .pile = pile};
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

static void deal_row(const filter_bank *bank, size_t y) {
    const size_t stride = bank->lattice.stride;
    const ptrdiff_t corner = bank->lattice.origin - (ptrdiff_t)bank->filters.radius;
    gsc_image_mirrored_row(bank->image, corner, corner + (ptrdiff_t)y, stride * bank->pile,
                           bank->line);
    bank->kernel->deal(bank->line, stride, bank->pile, bank->dealt + y % bank->span * bank->pitch);
}

/* Writes the magnitudes at each point of a lattice row. Ask for rows from the top down. */
static void filter_row(filter_bank *bank, size_t row, float *magnitudes) {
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

typedef struct {
    const gsc_gabor_kernel *kernel;
    gsc_grid grid;
    point_lattice lattice;
    filter_bank bank;
    size_t taps; /* lattice points under the blur, along one axis */
    /* For the first grid point at each level, stride * (the index of its first tap) + its phase. */
    size_t starts[LEVELS];
    float *weights, *wide_weights; /* `taps` per phase; the wide ones repeat per orientation */
    float *magnitudes;             /* the last `kept` lattice rows; row y is in slot y % kept */
    size_t kept, next;             /* `next` is the first row not yet filtered */
    const float **rows;            /* the slots under the blur, from the top */
    float *blurred;                /* a row for each level */
    gsc_gabor_window *windows;     /* where each ring point of a grid row reads `blurred` */
} gabor_scale;

static size_t size(const gsc_descriptor_options *options) {
    return options->gabor.scales * SCALE_SIZE;
}

/* Chooses the lattice. It passes through pixel 0, so a descriptor does not depend on the grid. */
static void lay_out(gabor_scale *scale, double wavelength, double blur, double radius) {
    const gsc_grid grid = scale->grid;
    const size_t stride = (size_t)fmax(1, fmin(blur, 1 + wavelength / 4));
    const size_t reach = (size_t)ceil(RADIUS_IN_SIGMAS * blur / (double)stride);
    scale->taps = gsc_round_up(2 * reach, GSC_GABOR_BLOCK / ORIENTATIONS);

    const size_t far = (size_t)lround(radius), near = (size_t)lround(radius * M_SQRT1_2);
    const size_t levels[LEVELS] = {0, far - near, far, far + near, 2 * far};
    const ptrdiff_t first_read = (ptrdiff_t)grid.margin - (ptrdiff_t)far;
    const size_t phase = (grid.margin + gsc_round_up(far, stride) - far) % stride;
    for (size_t level = 0; level < LEVELS; level++)
        scale->starts[level] = phase + levels[level];

    const size_t last_start = scale->starts[LEVELS - 1] + (grid.columns - 1) * grid.step;
    scale->lattice = (point_lattice){
        .origin = first_read - (ptrdiff_t)(phase + (scale->taps / 2 - 1) * stride),
        .stride = stride,
        .columns = gsc_round_up(last_start / stride + scale->taps, GSC_GABOR_BLOCK),
    };
    scale->kept = 2 * far / stride + 1 + scale->taps;
}

/* Computes the weights of each phase. The centre lies `phase` pixels past tap `taps / 2 - 1`. */
static void design_blur(const gabor_scale *scale, double blur) {
    const size_t taps = scale->taps, stride = scale->lattice.stride;
    for (size_t phase = 0; phase < stride; phase++) {
        const size_t centre = (taps / 2 - 1) * stride + phase;
        float *weights = scale->weights + phase * taps;
        double total = 0;
        for (size_t t = 0; t < taps; t++) {
            const double sigmas = ((double)(t * stride) - (double)centre) / blur;
            weights[t] = (float)exp(-sigmas * sigmas / 2);
            total += weights[t];
        }
        for (size_t t = 0; t < taps; t++)
            weights[t] /= (float)total;
    }
    for (size_t i = 0; i < stride * taps * ORIENTATIONS; i++)
        scale->wide_weights[i] = scale->weights[i / ORIENTATIONS];
}

static float *lattice_row(const gabor_scale *scale, float *rows, size_t row) {
    return rows + row * scale->lattice.columns * ORIENTATIONS;
}

static void place_windows(const gabor_scale *scale) {
    const size_t stride = scale->lattice.stride;
    gsc_gabor_window *window = scale->windows;
    for (size_t point = 0; point < POINTS; point++)
        for (size_t column = 0; column < scale->grid.columns; column++) {
            const size_t start = scale->starts[ring[point].x] + column * scale->grid.step;
            *window++ = (gsc_gabor_window){
                lattice_row(scale, scale->blurred, ring[point].y) + start / stride * ORIENTATIONS,
                scale->wide_weights + start % stride * scale->taps * ORIENTATIONS};
        }
}

/* Sets `arena->failed` if memory runs out. */
static void prepare_scale(gabor_scale *scale, const gsc_gabor_options *options, size_t index,
                          const gsc_image *image, gsc_arena *arena) {
    const double wavelength = options->wavelengths[index], blur = options->blurs[index];
    lay_out(scale, wavelength, blur, options->radii[index]);

    const size_t weights = scale->lattice.stride * scale->taps;
    const size_t row_bytes = scale->lattice.columns * ORIENTATIONS * sizeof(float);
    scale->bank = new_bank(image, wavelength, scale->lattice, scale->kernel, arena);
    scale->weights = gsc_arena_take(arena, weights, sizeof(float));
    scale->wide_weights = gsc_arena_take(arena, weights * ORIENTATIONS, sizeof(float));
    scale->magnitudes = gsc_arena_take(arena, scale->kept, row_bytes);
    scale->rows = gsc_arena_take(arena, scale->taps, sizeof *scale->rows);
    scale->blurred = gsc_arena_take(arena, LEVELS, row_bytes);
    scale->windows = gsc_arena_take(arena, POINTS * scale->grid.columns, sizeof *scale->windows);
    if (arena->failed)
        return;
    design_blur(scale, blur);
    place_windows(scale);
}

/* Filters the lattice rows that a grid row needs, and blurs them vertically at each level. */
static void blur_levels(gabor_scale *scale, size_t grid_row) {
    const size_t stride = scale->lattice.stride, down = grid_row * scale->grid.step;
    const size_t first = (scale->starts[0] + down) / stride;
    const size_t end = (scale->starts[LEVELS - 1] + down) / stride + scale->taps;
    for (size_t y = gsc_max(scale->next, first); y < end; y++)
        filter_row(&scale->bank, y, lattice_row(scale, scale->magnitudes, y % scale->kept));
    scale->next = end;

    for (size_t level = 0; level < LEVELS; level++) {
        const size_t start = scale->starts[level] + down;
        for (size_t t = 0; t < scale->taps; t++)
            scale->rows[t] =
                lattice_row(scale, scale->magnitudes, (start / stride + t) % scale->kept);
        scale->kernel->blur_down(scale->rows, scale->weights + start % stride * scale->taps,
                                 scale->taps, scale->lattice.columns,
                                 lattice_row(scale, scale->blurred, level));
    }
}

/* Writes one scale's part of a grid row's descriptors, which are `pitch` floats apart. */
static void read_rings(const gabor_scale *scale, float *values, size_t pitch) {
    const size_t columns = scale->grid.columns;
    for (size_t point = 0; point < POINTS; point++)
        scale->kernel->blur_along(scale->windows + point * columns, columns,
                                  scale->taps * ORIENTATIONS, values + point * ORIENTATIONS, pitch);
}

static gsc_status describe(const gsc_descriptor_options *options, const gsc_image *image,
                           gsc_grid grid, gsc_matrix values, gsc_arena *arena, gsc_error *error) {
    const gsc_gabor_kernel *kernel = GSC_VARIANT(gsc_gabor, options->kernel);
    const size_t scale_count = options->gabor.scales;
    /* One grid row, which stays in the cache while it is filled piece by piece. */
    const gsc_matrix sums = {gsc_arena_take(arena, grid.columns, values.cols * sizeof(float)),
                             grid.columns, values.cols};
    gabor_scale scales[GSC_GABOR_MAX_SCALES];
    for (size_t i = 0; i < scale_count; i++) {
        scales[i] = (gabor_scale){.kernel = kernel, .grid = grid};
        prepare_scale(&scales[i], &options->gabor, i, image, arena);
        if (arena->failed)
            return gsc_no_memory(error);
    }

    for (size_t row = 0; row < grid.rows; row++) {
        for (size_t i = 0; i < scale_count; i++) {
            blur_levels(&scales[i], row);
            read_rings(&scales[i], sums.data + i * SCALE_SIZE, sums.cols);
        }
        kernel->normalise(sums, LEAST_LENGTH, gsc_matrix_row(values, row * grid.columns));
    }
    return GSC_OK;
}

static double variance(const gsc_descriptor_options *options) {
    (void)options;
    return 0.13;
}

const gsc_descriptor gsc_gabor_descriptor = {"gabor", size, describe, variance};
