/* The words of a pursuit. A word's response to a vector is their inner product. The responses to a
 * mixture of words are the same mixture of rows of the Gram matrix, which costs far less than a
 * product with every word.
 *
 * A few descriptors need few of those rows, so rows are computed on demand, and kept for all
 * threads. Their bits do not depend on when or beside which others that happens. */
#pragma once

#include <pthread.h>
#include <stdatomic.h>

#include "core/memory.h"
#include "kernels/pursuit.h"

enum {
    GSC_GRAM_BATCH = GSC_PURSUIT_PANEL, /* the most vectors whose responses are found at once */
    GSC_GRAM_MOST_WORDS = 10000,        /* the Gram matrix of this many takes 400 MB */
};

typedef struct {
    const gsc_pursuit_kernels *kernels;
    gsc_view words;
    size_t width;  /* of a row of responses: the words, and zeros to fill the last panel */
    size_t stride; /* between such rows: more, so that they fall in different sets of a cache */
    gsc_scattered matrix; /* without rows if it is not kept */
    atomic_bool *known;   /* for each of its rows */
    atomic_size_t demand; /* the sum of what gsc_gram_expect was told */
    atomic_bool complete; /* all rows are known, and the panels hold the words */
    pthread_mutex_t lock; /* held to add rows, or to complete it */
    float *room;          /* rows lie in the order of their making, so they touch few pages */
    float *panels;        /* the words, transposed a panel at a time; until then, scratch */
    bool by_blas; /* OpenBLAS multiplies a full batch faster than the kernel, in its own order */
} gsc_gram;

/* Writes the inner products of the words with each other, in rows `stride` apart. */
void gsc_gram_matrix(gsc_view words, float *matrix, size_t stride);

/* Borrows the words. The matrix is kept if it is `wanted` and the words are few enough. Check the
 * arena for failure afterwards. */
gsc_gram gsc_gram_new(gsc_view words, gsc_kernel kernel, bool wanted, gsc_arena *arena);

/* Announces work that would otherwise multiply the words by that many vectors. Prepares everything
 * once that is cheaper, and returns whether the whole matrix is at hand. */
bool gsc_gram_expect(gsc_gram *gram, size_t vectors);

/* Whether a word's row must be fetched before it is read, mixed or asked for an entry. */
static inline bool gsc_gram_lacks(const gsc_gram *gram, uint32_t word) {
    return gram->matrix.rows && !gram->known[word];
}

/* Computes a word's row. The same pass over the words gives several more at no cost, so it takes
 * those whose `promise` is largest in magnitude. */
void gsc_gram_fetch(gsc_gram *gram, uint32_t word, const float *promise);

/* Writes a row of responses for each of the vectors. `panel` has room for GSC_GRAM_BATCH words. */
void gsc_gram_respond(const gsc_gram *gram, gsc_view vectors, float *panel, float *responses);

/* The inner product of two words, from the first one's row. */
double gsc_gram_entry(const gsc_gram *gram, size_t j, size_t k);
