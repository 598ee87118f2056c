#include "config/methods.h"

/* Coders and learning hold a matrix of words x words, which a tree does not need. */
enum { WORD_LIMIT = 1 << 15, LEAF_LIMIT = 1 << 17 };

static const gsc_encoder_traits dictionary = {GSC_ENCODER_DICTIONARY, "dictionary", WORD_LIMIT,
                                              .makes_code = true};

static const struct {
    gsc_method_row row;
    gsc_encoder_traits traits;
} others[] = {
    {{.name = "tree"}, {GSC_ENCODER_TREE, "tree", LEAF_LIMIT, .makes_code = true}},
    {{.name = "fisher", .plain_words = true},
     {GSC_ENCODER_MIXTURE, "mixture", WORD_LIMIT, .values_per_axis = 2}},
    {{.name = "none"}, {GSC_ENCODER_PLAIN, "plain", .values_per_axis = 1}},
};

static const gsc_method_row *row_at(size_t index) {
    return index < gsc_method_count ? &gsc_methods[index] : &others[index - gsc_method_count].row;
}

const char *gsc_method_name(size_t index) {
    return index < gsc_method_count + G_N_ELEMENTS(others) ? row_at(index)->name : NULL;
}

const gsc_method_row *gsc_method_of(const gsc_config *config) {
    return row_at(config->coding.method);
}

const gsc_encoder_traits *gsc_traits_of(const gsc_config *config) {
    const size_t index = config->coding.method;
    return index < gsc_method_count ? &dictionary : &others[index - gsc_method_count].traits;
}
