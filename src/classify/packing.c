/* Indices are stored as the gaps between them, in a Rice code. That is within a few per cent of the
 * least possible for scattered indices, and becomes a bitmap when most values are in use. */
#include "classify/compression.h"

#include <string.h>

typedef struct {
    uint8_t *bytes; /* or NULL, to count only */
    size_t bits;
} writer;

/* Both the bits of a number and those of a byte go from the highest to the lowest. */
static void put(writer *w, uint64_t number, size_t width) {
    for (size_t k = 0; w->bytes && k < width; k++) {
        const size_t at = w->bits + k, bit = number >> (width - 1 - k) & 1;
        w->bytes[at / 8] = (uint8_t)((at % 8 ? w->bytes[at / 8] : 0) | bit << (7 - at % 8));
    }
    w->bits += width;
}

static void put_value(writer *w, const gsc_compression *c, size_t index, float value) {
    uint32_t number;
    memcpy(&number, &value, sizeof number);
    if (c->options.bits && w->bytes)
        number = (uint32_t)gsc_nearest_level(gsc_levels_at(c, index), c->levels.cols, value);
    put(w, number, c->options.bits ? c->options.bits : 32);
}

static void put_sparse(writer *w, const gsc_compression *c, gsc_vector vector) {
    const size_t size = gsc_compressed_size(c), count = gsc_vector_nonzeros(vector);
    size_t count_bits = 0, low_bits = 0, next = 0;
    while (size >> count_bits)
        count_bits++;
    while (count && count << (low_bits + 1) <= size - count)
        low_bits++;
    put(w, count, count_bits);
    for (size_t k = 0; k < vector.count; k++) {
        if (vector.values[k] == 0)
            continue;
        const size_t index = gsc_vector_index(vector, k), gap = index - next;
        for (size_t high = gap >> low_bits; high; high--)
            put(w, 0, 1);
        put(w, 1, 1);
        put(w, gap, low_bits);
        put_value(w, c, index, vector.values[k]);
        next = index + 1;
    }
}

static void put_dense(writer *w, const gsc_compression *c, gsc_vector vector) {
    for (size_t index = 0, k = 0; index < gsc_compressed_size(c); index++)
        put_value(w, c, index,
                  k < vector.count && gsc_vector_index(vector, k) == index ? vector.values[k++]
                                                                           : 0);
}

size_t gsc_pack_vector(const gsc_compression *compression, gsc_vector vector, uint8_t *bytes) {
    writer w = {0};
    w.bytes = bytes;
    (gsc_stores_indices(compression) ? put_sparse : put_dense)(&w, compression, vector);
    return (w.bits + 7) / 8;
}

double gsc_mean_bytes(const gsc_compression *compression, gsc_vectors vectors) {
    size_t sum = 0;
    for (size_t i = 0; i < vectors.count; i++)
        sum += gsc_pack_vector(compression, vectors.rows[i], NULL);
    return (double)sum / (double)vectors.count;
}
