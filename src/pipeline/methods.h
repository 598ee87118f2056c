/* The values of coding.method. Each turns a vocabulary into a coder.
 *
 * A vocabulary is the bundle that the last of the tree and dictionary stages makes. It holds the
 * descriptors' "mean", "scale" and any "whitening", and either "words" or a tree's "centres" and
 * "children". */
#pragma once

#include "coding/tree.h"
#include "features/normalise.h"
#include "pipeline/bundle.h"
#include "pipeline/config.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsc_coder, gsc_coder_free)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(gsc_code, gsc_code_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_tree, gsc_tree_free)

typedef struct {
    const char *name;
    bool solves;        /* it solves Eq. 1, on a dictionary that the dictionary stage learns */
    bool grouped;       /* its penalty ties a group's descriptors together */
    gsc_method penalty; /* if it solves */
    gsc_status (*make_coder)(gsc_coder **coder, const gsc_bundle *vocabulary,
                             const gsc_coding_options *options, gsc_error *error);
} gsc_coding_method;

/* The last has no name. */
extern const gsc_coding_method gsc_methods[];

static inline const gsc_coding_method *gsc_method_of(const gsc_config *config) {
    return &gsc_methods[config->coding.method];
}

gsc_coding_options gsc_coding_options_of(const gsc_config *config, gsc_kernel kernel);

gsc_coder *gsc_vocabulary_coder(const gsc_bundle *vocabulary, const gsc_config *config,
                                gsc_kernel kernel, GError **error);

gsc_status gsc_vocabulary_tree(const gsc_bundle *vocabulary, gsc_tree *tree, gsc_error *error);

/* The normaliser borrows the bundle's memory. */
gsc_normaliser gsc_vocabulary_normaliser(const gsc_bundle *vocabulary);

bool gsc_vocabulary_put_normaliser(gsc_bundle *vocabulary, gsc_normaliser normaliser,
                                   GError **error);
