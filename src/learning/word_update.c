/* With the other words fixed, Eq. 8 depends on word r as
 *
 *     nu_rr |d|^2 / 2 - u . d + gamma |d|,    u = v_r - sum over j != r of nu_rj d_j.
 *
 * The best d points along u and has length [|u| - gamma]+ / nu_rr, which is Eq. 11. The function
 * is convex in that length, so inside the unit ball the best length is the same, cut at 1.
 *
 * One matrix product gives u for a block of words, and each word then corrects it for those that
 * moved before it in the block. */
#include "learning/word_update.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/blas.h"
#include "core/error.h"
#include "core/matrix.h"
#include "core/memory.h"

enum { BLOCK = 96, MAX_SWEEPS = 20 };

static const double least_gain = 1e-3; /* of a sweep, as a share of all sweeps' */

typedef struct {
    gsc_matrix words;
    const gsc_moments *moments;
    double gamma, longest;
    float *moves;            /* BLOCK x n: first v - nu D, then how each word moved */
    double fit_change, gain; /* so far; the gain counts the penalty too */
} updater;

/* `row` arrives as v_r - sum over all j of nu_rj d_j, and leaves as the change in d_r. */
static void update_word(updater *up, size_t r, float *row) {
    const size_t cols = up->words.cols;
    const float nu = gsc_matrix_row(up->moments->nu, r)[r];
    float *word = gsc_matrix_row(up->words, r);
    double u_square = 0;
    for (size_t k = 0; k < cols; k++) {
        const double u = row[k] + (double)nu * word[k];
        u_square += u * u;
    }
    const double u_length = sqrt(u_square), old_length = sqrt(gsc_dot(word, word, cols));
    const bool kept = nu > 0 && u_length > up->gamma;
    const double length = kept ? fmin((u_length - up->gamma) / nu, up->longest) : 0;

    double change = 0;
    for (size_t k = 0; k < cols; k++) {
        const float next = kept ? (float)((row[k] + (double)nu * word[k]) * length / u_length) : 0;
        const float move = next - word[k];
        change += (double)move * (nu * move / 2 - row[k]);
        word[k] = next;
        row[k] = move;
    }
    up->fit_change += change;
    up->gain -= change + up->gamma * (length - old_length);
}

static void update_block(updater *up, size_t first, size_t count) {
    const int words = (int)up->words.rows, cols = (int)up->words.cols;
    const gsc_matrix nu = up->moments->nu, moves = {up->moves, count, up->words.cols};
    memcpy(moves.data, gsc_matrix_row(up->moments->v, first), count * moves.cols * sizeof(float));
    cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)count, cols, words, -1,
                gsc_matrix_row(nu, first), words, up->words.data, cols, 1, moves.data, cols);
    for (size_t i = 0; i < count; i++) {
        float *row = gsc_matrix_row(moves, i);
        cblas_sgemv(CblasRowMajor, CblasTrans, (int)i, cols, -1, moves.data, cols,
                    gsc_matrix_row(nu, first + i) + first, 1, 1, row, 1);
        update_word(up, first + i, row);
    }
}

gsc_status gsc_update_words(gsc_matrix words, const gsc_moments *moments, double gamma,
                            gsc_word_norm norm, double *fit_change, gsc_error *error) {
    updater up = {words, moments, gamma, norm == GSC_WORDS_BALL ? 1 : INFINITY, NULL, 0, 0};
    up.moves = gsc_alloc(words.cols, BLOCK * sizeof *up.moves);
    if (!up.moves)
        return gsc_no_memory(error);
    gsc_blas_serial();
    for (size_t sweep = 0; sweep < MAX_SWEEPS; sweep++) {
        const double before = up.gain;
        for (size_t first = 0; first < words.rows; first += BLOCK)
            update_block(&up, first, gsc_min(BLOCK, words.rows - first));
        if (!(fabs(up.gain - before) > least_gain * fabs(up.gain)))
            break;
    }
    free(up.moves);
    *fit_change = up.fit_change;
    return GSC_OK;
}
