#include "coding/gram.h"

#include <math.h>

#include "core/blas.h"
#include "core/matrix.h"

enum { PANEL = GSC_PURSUIT_PANEL, SIDE = GSC_PURSUIT_PADDING, BLOCK = 3 * SIDE };

void gsc_gram_matrix(gsc_view words, float *matrix, size_t stride) {
    if (words.rows)
        cblas_ssyrk(CblasRowMajor, CblasLower, CblasNoTrans, (int)words.rows, (int)words.cols, 1,
                    words.data, (int)words.cols, 0, matrix, (int)stride);
    for (size_t j = 0; j < words.rows; j++)
        for (size_t k = 0; k < j; k++)
            matrix[k * stride + j] = matrix[j * stride + k];
}

gsc_gram gsc_gram_new(gsc_view words, gsc_kernel kernel, bool wanted, gsc_arena *arena) {
    const size_t width = gsc_round_up(words.rows, PANEL);
    gsc_gram gram = {GSC_VARIANT(gsc_pursuit, kernel),
                     words,
                     width,
                     width + SIDE,
                     .matrix.cols = width,
                     .by_blas = kernel == GSC_KERNEL_PORTABLE,
                     .lock = PTHREAD_MUTEX_INITIALIZER};
    if (wanted && words.rows <= GSC_GRAM_MOST_WORDS) {
        gram.matrix.rows = gsc_arena_take(arena, words.rows, sizeof *gram.matrix.rows);
        gram.room = gsc_arena_take(arena, words.rows, gram.stride * sizeof(float));
        gram.known = gsc_arena_zeros(arena, words.rows, sizeof *gram.known);
    }
    gram.panels = gsc_arena_take(arena, words.cols, width * sizeof *gram.panels);
    return gram;
}

/* Makes a panel whose columns are vectors, and then zeros. They are the given `rows`, or all. */
static void pack(const gsc_gram *gram, gsc_view vectors, const uint32_t *rows, gsc_matrix panel) {
    _Alignas(GSC_ALIGNMENT) float block[SIDE][PANEL] = {0};
    float *outputs[PANEL];
    for (size_t first = 0; first < vectors.cols; first += PANEL) {
        const size_t cols = gsc_min(PANEL, vectors.cols - first);
        for (size_t c = 0; c < cols; c++)
            outputs[c] = panel.data + (first + c) * panel.cols;
        for (size_t i = 0; i < panel.cols; i++) {
            if (i < vectors.rows)
                memcpy(block[i % SIDE], gsc_view_row(vectors, rows ? rows[i] : i) + first,
                       cols * sizeof(float));
            else
                memset(block[i % SIDE], 0, sizeof *block);
            if ((i + 1) % SIDE == 0)
                gram->kernels->transpose(block[0], cols, outputs, i + 1 - SIDE);
        }
    }
}

/* Multiplies the words as they lie by a panel of the vectors. If those are `rows` of the words,
 * symmetry gives the responses of the first `mirrored` words. */
static void respond(const gsc_gram *gram, gsc_view vectors, const uint32_t *rows, size_t mirrored,
                    float *panel, float *responses) {
    const size_t lanes = gsc_round_up(vectors.rows, SIDE), words = gram->words.rows;
    _Alignas(GSC_ALIGNMENT) float product[BLOCK][PANEL];
    float *outputs[PANEL];
    pack(gram, vectors, rows, (gsc_matrix){panel, vectors.cols, lanes});
    for (size_t i = 0; i < vectors.rows; i++)
        outputs[i] = responses + i * gram->stride;
    for (size_t first = 0; first < gram->width; first += BLOCK) {
        const size_t filled = first < words ? gsc_min(BLOCK, words - first) : 0;
        if (first + BLOCK <= mirrored)
            for (size_t j = 0; j < BLOCK; j++)
                for (size_t i = 0; i < vectors.rows; i++)
                    product[j][i] = gram->matrix.rows[first + j][rows[i]];
        else if (filled)
            gram->kernels->multiply(gsc_view_rows(gram->words, first, filled),
                                    (gsc_view){panel, vectors.cols, lanes}, product[0], PANEL);
        memset(product + filled, 0, (BLOCK - filled) * sizeof *product);
        for (size_t j = 0; j < BLOCK && first + j < gram->width; j += SIDE)
            gram->kernels->transpose(product[j], vectors.rows, outputs, first + j);
    }
}

void gsc_gram_respond(const gsc_gram *gram, gsc_view vectors, float *panel, float *responses) {
    if (gram->by_blas && vectors.rows == GSC_GRAM_BATCH) {
        const gsc_view words = gram->words;
        cblas_sgemm(CblasRowMajor, CblasNoTrans, CblasTrans, GSC_GRAM_BATCH, (int)words.rows,
                    (int)words.cols, 1, vectors.data, (int)words.cols, words.data, (int)words.cols,
                    0, responses, (int)gram->stride);
        for (size_t i = 0; i < vectors.rows; i++)
            memset(responses + i * gram->stride + words.rows, 0,
                   (gram->width - words.rows) * sizeof *responses);
        return;
    }
    const bool complete = gram->complete;
    if (!complete)
        respond(gram, vectors, NULL, 0, panel, responses);
    for (size_t first = 0; complete && first < gram->width; first += PANEL)
        gram->kernels->multiply(
            vectors, (gsc_view){gram->panels + first * vectors.cols, vectors.cols, PANEL},
            responses + first, gram->stride);
}

static void add_rows(gsc_gram *gram, const uint32_t *rows, size_t count, size_t mirrored) {
    const gsc_view chosen = {gram->words.data, count, gram->words.cols};
    if (count)
        respond(gram, chosen, rows, mirrored, gram->panels, gram->room);
    for (size_t i = 0; i < count; i++, gram->room += gram->stride) {
        gram->matrix.rows[rows[i]] = gram->room;
        gram->known[rows[i]] = true;
    }
}

static void complete(gsc_gram *gram) {
    const gsc_view words = gram->words;
    for (uint32_t next = 0; gram->matrix.rows && next < words.rows;) {
        const size_t mirrored = next;
        uint32_t rows[PANEL];
        size_t count = 0;
        for (; count < PANEL && next < words.rows; next++)
            if (!gram->known[next])
                rows[count++] = next;
        add_rows(gram, rows, count, mirrored);
    }
    for (size_t first = 0; first < words.rows; first += PANEL)
        pack(gram, gsc_view_rows(words, first, gsc_min(PANEL, words.rows - first)), NULL,
             (gsc_matrix){gram->panels + first * words.cols, words.cols, PANEL});
    gram->complete = true;
}

bool gsc_gram_expect(gsc_gram *gram, size_t vectors) {
    if (!gram->complete && atomic_fetch_add(&gram->demand, vectors) + vectors >= gram->words.rows) {
        pthread_mutex_lock(&gram->lock);
        if (!gram->complete)
            complete(gram);
        pthread_mutex_unlock(&gram->lock);
    }
    return gram->complete && gram->matrix.rows;
}

void gsc_gram_fetch(gsc_gram *gram, uint32_t word, const float *promise) {
    uint32_t rows[SIDE + 1] = {word}; /* the others follow in falling order of promise */
    size_t count = 1;
    float least = 0;
    pthread_mutex_lock(&gram->lock);
    for (uint32_t j = 0; j < gram->words.rows; j++) {
        if (!(fabsf(promise[j]) > least) || j == word || gram->known[j])
            continue;
        size_t place = count;
        for (; place > 1 && fabsf(promise[rows[place - 1]]) < fabsf(promise[j]); place--)
            rows[place] = rows[place - 1];
        rows[place] = j;
        count += count < SIDE;
        least = count < SIDE ? 0 : fabsf(promise[rows[SIDE - 1]]);
    }
    add_rows(gram, rows, gram->known[word] ? 0 : count, 0);
    pthread_mutex_unlock(&gram->lock);
}

double gsc_gram_entry(const gsc_gram *gram, size_t j, size_t k) {
    if (gram->matrix.rows)
        return gram->matrix.rows[j][k];
    return gsc_dot(gsc_view_row(gram->words, j), gsc_view_row(gram->words, k), gram->words.cols);
}
