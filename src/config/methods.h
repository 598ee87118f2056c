/* The values of coding.method: the library's methods, and then those that have no dictionary. */
#pragma once

#include "coding/coder.h"
#include "config/config.h"

/* The rows of the table in model/encoder.c. */
typedef enum {
    GSC_ENCODER_DICTIONARY,
    GSC_ENCODER_TREE,
    GSC_ENCODER_MIXTURE,
    GSC_ENCODER_PLAIN
} gsc_encoder_id;

/* What the keys and their checks need to know of a method's encoder. */
typedef struct {
    gsc_encoder_id id;
    const char *name;
    int word_limit; /* 0 if it has no words */
    bool makes_code;
    size_t values_per_axis; /* a word gives so many for each axis of a descriptor; 0 for just one */
} gsc_encoder_traits;

/* NULL just past the last. */
const char *gsc_method_name(size_t index);

const gsc_method_row *gsc_method_of(const gsc_config *config);

const gsc_encoder_traits *gsc_traits_of(const gsc_config *config);
