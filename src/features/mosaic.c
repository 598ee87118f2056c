#include "features/mosaic.h"

#include <math.h>
#include <string.h>

#include "core/matrix.h"

/* Each row of PCA's matrix is an axis times a gain. Summing the axes without their gains turns the
 * word back into pixels but leaves it whitened, like ZCA. The position's rows hold no pixels. */
static void turn_back(const float *word, gsc_view pca, size_t size, float *patch) {
    memset(patch, 0, size * sizeof *patch);
    for (size_t k = 0; k < pca.rows; k++) {
        const float *row = gsc_view_row(pca, k);
        const double gain = sqrt(gsc_dot(row, row, size));
        const float weight = gain > 0 ? (float)(word[k] / gain) : 0;
        for (size_t i = 0; i < size; i++)
            patch[i] += weight * row[i];
    }
}

static void draw_tile(const gsc_mosaic *mosaic, size_t left, size_t top, size_t side,
                      const float *patch) {
    float peak = 0;
    for (size_t i = 0; i < mosaic->channels * side * side; i++)
        peak = fmaxf(peak, fabsf(patch[i]));
    for (size_t c = 0; c < mosaic->channels; c++)
        for (size_t y = top; y < top + side; y++)
            for (size_t x = left; x < left + side; x++, patch++)
                mosaic->pixels[(y * mosaic->width + x) * mosaic->channels + c] =
                    (uint8_t)lroundf(UINT8_MAX * (1 + (peak > 0 ? *patch / peak : 0)) / 2);
}

gsc_status gsc_mosaic_draw(gsc_mosaic *mosaic, gsc_view words, gsc_view pca,
                           const gsc_descriptor_options *options, gsc_error *error) {
    const size_t side = options->patches.side, pitch = side + 1;
    const size_t channels = options->colour ? GSC_COLOURS : 1, size = channels * side * side;
    const size_t columns = (size_t)ceil(sqrt((double)words.rows));
    const size_t rows = (words.rows + columns - 1) / columns;
    *mosaic = (gsc_mosaic){NULL, columns * pitch - 1, rows * pitch - 1, channels};
    gsc_auto(gsc_matrix) turned = {0};
    GSC_CHECK(gsc_matrix_new(&turned, 1, size, error));
    mosaic->pixels = gsc_alloc(mosaic->width * mosaic->height, channels);
    if (!mosaic->pixels)
        return gsc_no_memory(error);
    memset(mosaic->pixels, UINT8_MAX, mosaic->width * mosaic->height * channels);
    for (size_t j = 0; j < words.rows; j++) {
        if (pca.rows)
            turn_back(gsc_view_row(words, j), pca, size, turned.data);
        draw_tile(mosaic, j % columns * pitch, j / columns * pitch, side,
                  pca.rows ? turned.data : gsc_view_row(words, j));
    }
    return GSC_OK;
}
