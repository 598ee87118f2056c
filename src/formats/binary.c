#include "formats/binary.h"

typedef union {
    uint32_t bits;
    float value;
} single;

/* IEEE 754's half precision has a sign, 5 bits of exponent and 10 bits of fraction. They move to a
 * float's places without a branch, so that the loop is vectorised. A subnormal number gets a
 * leading 1, which is then subtracted. */
static inline float from_half(uint32_t bits) {
    const uint32_t exponent = bits & 0x7C00, tiny = exponent ? 0 : 113U << 23;
    const uint32_t bias = (exponent == 0x7C00 ? 224U : 112U) + !exponent;
    const single size = {.value = (single){((bits & 0x7FFF) << 13) + (bias << 23)}.value -
                                  (single){tiny}.value};
    return (single){size.bits | (bits & 0x8000) << 16}.value;
}

static inline float from_bits(uint64_t bits, gsc_binary_kind kind, size_t size) {
    const uint64_t sign = UINT64_C(1) << (8 * size - 1);
    if (kind == GSC_BINARY_UNSIGNED)
        return (float)bits;
    if (kind == GSC_BINARY_SIGNED)
        return (float)(int64_t)((bits ^ sign) - sign);
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    if (size == sizeof(double))
        return (float)wide.value;
    return size == sizeof(float) ? (single){(uint32_t)bits}.value : from_half((uint32_t)bits);
}

static inline void convert(gsc_binary_type type, size_t size, const uint8_t *bytes, size_t count,
                           float *values) {
    for (size_t i = 0; i < count; i++, bytes += size)
        values[i] = from_bits(type.big_endian ? gsc_big_endian(bytes, size)
                                              : gsc_little_endian(bytes, size),
                              type.kind, size);
}

/* A constant size lets the compiler unroll the loop over a number's bytes. */
void gsc_binary_to_floats(gsc_binary_type type, const uint8_t *bytes, size_t count, float *values) {
    if (type.size == 2 && type.kind == GSC_BINARY_FLOAT && !type.big_endian) /* a network's */
        for (size_t i = 0; i < count; i++)
            values[i] = from_half(bytes[2 * i] | (uint32_t)bytes[2 * i + 1] << 8);
    else if (type.size == 1)
        convert(type, 1, bytes, count, values);
    else if (type.size == 2)
        convert(type, 2, bytes, count, values);
    else if (type.size == 4)
        convert(type, 4, bytes, count, values);
    else
        convert(type, 8, bytes, count, values);
}
