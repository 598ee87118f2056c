#include "io/libsvm.h"

#include "core/matrix.h"
#include "io/file.h"

GStrv gsc_libsvm_features(gsc_view vectors) {
    GStrv features = g_new0(char *, vectors.rows + 1);
    for (size_t i = 0; i < vectors.rows; i++) {
        const float *vector = gsc_view_row(vectors, i);
        GString *text = g_string_new(NULL);
        char digits[G_ASCII_DTOSTR_BUF_SIZE];
        for (size_t j = 0; j < vectors.cols; j++)
            if (vector[j] != 0)
                g_string_append_printf(text, " %zu:%s", j + 1,
                                       g_ascii_formatd(digits, sizeof digits, "%.9g", vector[j]));
        features[i] = g_string_free(text, false);
    }
    return features;
}

bool gsc_libsvm_write(const char *path, const int *labels, char *const *features, GError **error) {
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t i = 0; features[i]; i++)
        if (labels[i] != GSC_LIBSVM_LEFT_OUT)
            g_string_append_printf(text, "%d%s\n", labels[i], features[i]);
    return gsc_file_write(path, &(gsc_file_part){text->str, text->len}, 1, error);
}
