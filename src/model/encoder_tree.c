/* The tree encoder: a histogram of the leaves that the descriptors reach. */
#include "model/encoder.h"

static gsc_status prepare(gsc_encoder *encoder, gsc_error *error) {
    gsc_auto(gsc_tree) tree = {0};
    GSC_CHECK(gsc_vocabulary_tree(encoder->vocabulary, &tree, error));
    return gsc_coder_from_tree(&encoder->coder, &tree, &encoder->options.coding, error);
}

const gsc_encoder_kind gsc_tree_encoder = {{"centres", "children"}, .prepare = prepare};
