#include "support/plain_gabor.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

#include "core/matrix.h"
#include "support/check.h"

static double gaussian(long x, long y, double sigma) {
    return exp(-(double)(x * x + y * y) / (2 * sigma * sigma));
}

static long reflect(long index, long size) {
    while (index < 0 || index >= size)
        index = index < 0 ? -1 - index : 2 * size - 1 - index;
    return index;
}

/* A square of taps, from -radius to radius each way. */
static double complex *make_filter(double wavelength, double angle, long radius) {
    const long side = 2 * radius + 1;
    double complex *filter = calloc((size_t)(side * side), sizeof *filter), bias = 0;
    double total = 0;
    assert_non_null(filter);
    for (long i = 0; i < side * side; i++) {
        const long x = i % side - radius, y = i / side - radius;
        const double along = (double)x * cos(angle) + (double)y * sin(angle);
        filter[i] = cexp(2 * M_PI * I * along / wavelength);
        total += gaussian(x, y, 0.42 * wavelength);
        bias += gaussian(x, y, 0.42 * wavelength) * filter[i];
    }
    for (long i = 0; i < side * side; i++)
        filter[i] = (filter[i] - bias / total) / total *
                    gaussian(i % side - radius, i / side - radius, 0.42 * wavelength);
    return filter;
}

/* The magnitude at every pixel. */
static double *filter_image(const gsc_image *image, double wavelength, double angle) {
    const long radius = lround(ceil(3 * 0.42 * wavelength));
    const long width = (long)image->width, height = (long)image->height;
    double complex *filter = make_filter(wavelength, angle, radius);
    double *magnitudes = calloc(image->width * image->height, sizeof *magnitudes);
    assert_non_null(magnitudes);
    for (long i = 0; i < width * height; i++) {
        const double complex *tap = filter;
        double complex response = 0;
        for (long y = i / width - radius; y <= i / width + radius; y++)
            for (long x = i % width - radius; x <= i % width + radius; x++)
                response += *tap++ * image->pixels[reflect(y, height) * width + reflect(x, width)];
        magnitudes[i] = cabs(response);
    }
    free(filter);
    return magnitudes;
}

/* In the mirrored image, one mirror swaps the two diagonal orientations. */
static double magnitude_at(double *const *magnitudes, const gsc_image *image, size_t orientation,
                           long x, long y) {
    const long width = (long)image->width, height = (long)image->height;
    const long mirrors = lround(floor((double)x / width) + floor((double)y / height));
    const size_t seen = mirrors % 2 ? (4 - orientation) % 4 : orientation;
    return magnitudes[seen][reflect(y, height) * width + reflect(x, width)];
}

static double blur_at(double *const *magnitudes, const gsc_image *image, size_t orientation, long x,
                      long y, double sigma) {
    const long radius = lround(ceil(4 * sigma));
    double sum = 0, total = 0;
    for (long down = -radius; down <= radius; down++)
        for (long along = -radius; along <= radius; along++) {
            const double weight = gaussian(along, down, sigma);
            sum += weight * magnitude_at(magnitudes, image, orientation, x + along, y + down);
            total += weight;
        }
    return sum / total;
}

static void describe_scale(const gsc_descriptor_options *options, size_t scale,
                           const gsc_image *image, gsc_matrix values) {
    double *magnitudes[4];
    for (size_t k = 0; k < 4; k++)
        magnitudes[k] = filter_image(image, options->gabor.wavelengths[scale], k * M_PI / 4);
    size_t row = 0;
    for (size_t y = options->margin; y + options->margin < image->height; y += options->step)
        for (size_t x = options->margin; x + options->margin < image->width; x += options->step) {
            float *value = gsc_matrix_row(values, row++) + 36 * scale;
            for (int point = 0; point < 9; point++) {
                const double radius = point ? options->gabor.radii[scale] : 0;
                const long at_x = (long)x + lround(radius * cos((point - 1) * M_PI / 4));
                const long at_y = (long)y + lround(radius * sin((point - 1) * M_PI / 4));
                for (size_t k = 0; k < 4; k++)
                    *value++ = (float)sqrt(
                        blur_at(magnitudes, image, k, at_x, at_y, options->gabor.blurs[scale]));
            }
        }
    assert_int_equal(row, values.rows);
    for (size_t k = 0; k < 4; k++)
        free(magnitudes[k]);
}

gsc_matrix plain_gabor(const gsc_descriptor_options *options, const gsc_image *image) {
    const size_t count = gsc_descriptor_count(options, image->width, image->height);
    gsc_matrix values;
    assert_int_equal(gsc_matrix_new(&values, count, 36 * options->gabor.scales, NULL), GSC_OK);
    for (size_t scale = 0; scale < options->gabor.scales; scale++)
        describe_scale(options, scale, image, values);
    for (size_t i = 0; i < count; i++) {
        float *row = gsc_matrix_row(values, i);
        const double length = fmax(sqrt(gsc_dot(row, row, values.cols)), 0.3);
        for (size_t k = 0; k < values.cols; k++)
            row[k] /= (float)length;
    }
    return values;
}
