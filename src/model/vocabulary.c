#include "model/vocabulary.h"

#include "core/matrix.h"

gsc_status gsc_vocabulary_tree(const gsc_array_set *vocabulary, gsc_tree *tree, gsc_error *error) {
    return gsc_tree_from_arrays(tree, gsc_array_set_view(vocabulary, "centres"),
                                gsc_array_set_view(vocabulary, "children"), error);
}

bool gsc_vocabulary_words(const gsc_array_set *vocabulary, gsc_matrix *words, GError **error) {
    const gsc_view own = gsc_array_set_view(vocabulary, "words");
    gsc_auto(gsc_tree) tree = {0};
    if (own.rows)
        return gsc_try(error, gsc_matrix_copy, words, own);
    return gsc_try(error, gsc_vocabulary_tree, vocabulary, &tree) &&
           gsc_try(error, gsc_tree_leaves, &tree, words);
}

gsc_normaliser gsc_vocabulary_normaliser(const gsc_array_set *vocabulary) {
    return (gsc_normaliser){gsc_array_set_matrix(vocabulary, "mean"),
                            gsc_array_set_view(vocabulary, "scale").data[0],
                            gsc_array_set_matrix(vocabulary, "whitening")};
}

bool gsc_vocabulary_put_normaliser(gsc_array_set *vocabulary, gsc_normaliser normaliser,
                                   GError **error) {
    const gsc_view whitening = gsc_matrix_view(normaliser.whitening);
    return gsc_array_set_put_copy(vocabulary, "mean", gsc_matrix_view(normaliser.mean), error) &&
           gsc_array_set_put_copy(vocabulary, "scale", (gsc_view){&normaliser.scale, 1, 1},
                                  error) &&
           (!whitening.rows || gsc_array_set_put_copy(vocabulary, "whitening", whitening, error));
}
