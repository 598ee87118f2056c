/* With the other words fixed, Eq. 8 depends on word r as
 *
 *     nu_rr |d|^2 / 2 - u . d + gamma |d|,    u = v_r - sum over j != r of nu_rj d_j.
 *
 * The best d points along u and has length [|u| - gamma]+ / nu_rr, which is Eq. 11. The function
 * is convex in that length, so inside the unit ball the best length is the same, cut at 1.
 *
 * We keep v - nu D in place of v. Each word corrects its row for those that moved before it in its
 * block. One matrix product then corrects each block for the whole block's moves, and threads
 * share these products while one of them updates the next block. */
#include "learning/round.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/blas.h"
#include "core/matrix.h"

enum { BLOCK = 96, MAX_SWEEPS = 20 };

static const double least_gain = 1e-3; /* of a sweep, as a share of all sweeps' */

typedef struct {
    gsc_matrix words;
    gsc_moments *moments;
    double gamma, longest;
    size_t threads;
    double fit_change, gain; /* so far; the gain counts the penalty too */
} updater;

/* `row` arrives as v_r - sum over all j of nu_rj d_j, and leaves as the change in d_r. */
static void update_word(updater *up, size_t r, float *row) {
    const size_t cols = up->words.cols;
    const float nu = gsc_matrix_row(up->moments->nu, r)[r];
    float *word = gsc_matrix_row(up->words, r);
    double u_square = 0;
#pragma omp simd reduction(+ : u_square)
    for (size_t k = 0; k < cols; k++) {
        const double u = row[k] + (double)nu * word[k];
        u_square += u * u;
    }
    const double u_length = sqrt(u_square), old_length = sqrt(gsc_dot(word, word, cols));
    const bool kept = nu > 0 && u_length > up->gamma;
    const double length = kept ? fmin((u_length - up->gamma) / nu, up->longest) : 0;
    const double scale = kept ? length / u_length : 0;

    double change = 0;
#pragma omp simd reduction(+ : change)
    for (size_t k = 0; k < cols; k++) {
        const float next = (float)((row[k] + (double)nu * word[k]) * scale);
        const float move = next - word[k];
        change += (double)move * (nu * move / 2 - row[k]);
        word[k] = next;
        row[k] = move;
    }
    up->fit_change += change;
    up->gain -= change + up->gamma * (length - old_length);
}

static void update_block(updater *up, size_t first, gsc_matrix moves) {
    const int cols = (int)moves.cols;
    memcpy(moves.data, gsc_matrix_row(up->moments->v, first), moves.rows * cols * sizeof(float));
    for (size_t i = 0; i < moves.rows; i++) {
        float *row = gsc_matrix_row(moves, i);
        cblas_sgemv(CblasRowMajor, CblasTrans, (int)i, cols, -1, moves.data, cols,
                    gsc_matrix_row(up->moments->nu, first + i) + first, 1, 1, row, 1);
        update_word(up, first + i, row);
    }
}

/* Corrects v for the moves of the words from `moved` on. Meanwhile it updates the words from `next`
 * on, one for each row of `next_moves`. */
static void advance(updater *up, size_t moved, gsc_matrix moves, size_t next,
                    gsc_matrix next_moves) {
    const size_t words = up->words.rows, end = gsc_round_up(words, BLOCK);
    const int cols = (int)moves.cols;
#pragma omp parallel for schedule(dynamic) num_threads(up->threads)
    for (size_t offset = 0; offset < end; offset += BLOCK) {
        const size_t first = (next + offset) % end;
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, (int)gsc_min(BLOCK, words - first),
                    cols, (int)moves.rows, -1, gsc_matrix_row(up->moments->nu, first) + moved,
                    (int)words, moves.data, cols, 1, gsc_matrix_row(up->moments->v, first), cols);
        if (!offset && next_moves.rows)
            update_block(up, next, next_moves);
    }
}

gsc_status gsc_update_words(gsc_matrix words, gsc_moments *moments,
                            const gsc_learning_options *options, double *fit_change,
                            gsc_error *error) {
    const double longest = options->norm == GSC_WORDS_BALL ? 1 : INFINITY;
    updater up = {words, moments, options->gamma, longest, options->threads, 0, 0};
    float *room = gsc_alloc(words.cols, sizeof(float[2][BLOCK]));
    if (!room)
        return gsc_no_memory(error);
    gsc_blas_serial();
    gsc_matrix moves = {room, 0, words.cols};
    advance(&up, 0, words, 0, moves);
    for (size_t sweep = 0, moved = 0; sweep < MAX_SWEEPS; sweep++) {
        const double before = up.gain;
        for (size_t next = 0; next < words.rows; moved = next, next += BLOCK) {
            const gsc_matrix next_moves = {moves.data == room ? room + BLOCK * words.cols : room,
                                           gsc_min(BLOCK, words.rows - next), words.cols};
            advance(&up, moved, moves, next, next_moves);
            moves = next_moves;
        }
        if (!(fabs(up.gain - before) > least_gain * fabs(up.gain)))
            break;
    }
    free(room);
    *fit_change = up.fit_change;
    return GSC_OK;
}
