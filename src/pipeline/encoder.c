#include "pipeline/encoder.h"

#include "pipeline/describer.h"
#include "pipeline/methods.h"

typedef struct {
    gsc_normaliser normaliser;
    GPtrArray *codes; /* a thread */
    gsc_encoding *encoding;
} workspace;

static bool encode_image(size_t image, gsc_descriptors descriptors, int thread, void *context,
                         GError **error) {
    const workspace *w = context;
    gsc_code *code = w->codes->pdata[thread];
    gsc_error cause;
    gsc_normaliser_apply(&w->normaliser, &descriptors.values);
    return gsc_succeeded(gsc_code_solve(code, gsc_matrix_view(descriptors.values), &cause), &cause,
                         error) &&
           gsc_encoding_add(w->encoding, w->encoding->resumed + image, code, error);
}

static void free_code(void *code) {
    gsc_code_free(code);
}

static GPtrArray *make_codes(const gsc_coder *coder, int count, GError **error) {
    g_autoptr(GPtrArray) codes = g_ptr_array_new_with_free_func(free_code);
    for (int i = 0; i < count; i++) {
        gsc_code *code = NULL;
        gsc_error cause;
        if (!gsc_succeeded(gsc_code_new(&code, coder, &cause), &cause, error))
            return NULL;
        g_ptr_array_add(codes, code);
    }
    return g_steal_pointer(&codes);
}

bool gsc_encode_images(const gsc_encoder *encoder, const char *label, const char *const *paths,
                       size_t count, gsc_encoding *encoding, GError **error) {
    const gsc_session *session = encoder->session;
    g_autoptr(gsc_coder) coder =
        gsc_vocabulary_coder(encoder->vocabulary, encoder->config, session->kernel, error);
    g_autoptr(GPtrArray) codes = coder ? make_codes(coder, session->threads, error) : NULL;
    if (!codes)
        return false;

    const size_t words = gsc_code_summarise(codes->pdata[0])->words;
    if (!gsc_encoding_start(encoding, encoder->checkpoint, count, words, error))
        return false;
    if (encoding->resumed)
        gsc_say(session, "%s: resuming after %zu of %zu images", label, encoding->resumed, count);
    workspace w = {gsc_vocabulary_normaliser(encoder->vocabulary), codes, encoding};
    return gsc_describe_images(session, encoder->config, label, paths + encoding->resumed,
                               count - encoding->resumed, encode_image, &w, error);
}
