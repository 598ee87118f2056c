/* The values of coding.method. What a row says decides which keys and stages the method has. */
#pragma once

#include <gsc/coding.h>

#include "learning/first_words.h"
#include "pipeline/config.h"

/* What an image is coded with. */
typedef enum { GSC_KIND_DICTIONARY, GSC_KIND_TREE, GSC_KIND_MIXTURE } gsc_kind;

typedef struct {
    const char *name;
    gsc_kind kind;
    gsc_method coder; /* for a dictionary */
    bool penalised;   /* it has a lambda and a gap, and its dictionary is learned */
    bool paper;       /* it solves Eq. 1, with a choice of solver and of Mercer kernel */
    bool grouped;     /* its penalty ties a group's descriptors together */
    bool counted;     /* it takes the number of words a descriptor */
    gsc_start start;  /* how the first words are scaled, unless it is penalised */
} gsc_coding_method;

/* The last has no name. */
extern const gsc_coding_method gsc_methods[];

static inline const gsc_coding_method *gsc_method_of(const gsc_config *config) {
    return &gsc_methods[config->coding.method];
}

gsc_coding_options gsc_coding_options_of(const gsc_config *config, gsc_kernel kernel);
