/* A piece of a checkpoint holds one batch, and is numbered after its first image. */
#include "model/encode_images.h"

#include "core/memory.h"
#include "model/descriptor_stream.h"

#define PIECE "(a(tttdddd)a(ayay))" /* the images, and their vectors' values and indices */

static bool read_piece(gsc_encoding *e) {
    g_autoptr(GVariant) piece = gsc_checkpoint_read(e->checkpoint, e->done, PIECE);
    if (!piece)
        return false;
    g_autoptr(GVariant) images = g_variant_get_child_value(piece, 0);
    g_autoptr(GVariant) vectors = g_variant_get_child_value(piece, 1);
    const size_t count = g_variant_n_children(images);
    if (!count || count > e->vectors.count - e->done)
        return false;
    g_variant_store(images, e->images + e->done);
    for (size_t i = 0; i < count; i++, e->done++) {
        g_autoptr(GVariant) values = NULL, indices = NULL;
        g_variant_get_child(vectors, i, "(@ay@ay)", &values, &indices);
        gsc_vector *row = &e->vectors.rows[e->done];
        if (gsc_vector_new(row, g_variant_get_size(values) / sizeof(float), e->vectors.size, NULL))
            return false;
        if (row->values)
            g_variant_store(values, row->values);
        if (row->indices)
            g_variant_store(indices, row->indices);
    }
    return true;
}

/* Any thread may be the first to find a failure, which it hands over. */
static void fail(gsc_encoding *e, GError *failure) {
    if (failure && !g_atomic_pointer_compare_and_exchange(&e->failure, NULL, failure))
        g_error_free(failure);
}

static void write_piece(gsc_encoding *e) {
    if (!e->checkpoint || e->saved == e->done)
        return;
    GVariantBuilder vectors;
    g_variant_builder_init(&vectors, G_VARIANT_TYPE("a(ayay)"));
    for (const gsc_vector *row = e->vectors.rows + e->saved; row < e->vectors.rows + e->done; row++)
        g_variant_builder_add(
            &vectors, "(@ay@ay)", gsc_variant_of_bytes(row->values, row->count * sizeof(float)),
            gsc_variant_of_bytes(row->indices, row->indices ? row->count * sizeof(uint32_t) : 0));
    GVariant *parts[] = {g_variant_new_fixed_array(G_VARIANT_TYPE("(tttdddd)"),
                                                   e->images + e->saved, e->done - e->saved,
                                                   sizeof *e->images),
                         g_variant_builder_end(&vectors)};
    GError *failure = NULL;
    gsc_checkpoint_write(e->checkpoint, e->saved, g_variant_new_tuple(parts, 2), &failure);
    fail(e, failure);
    e->saved = e->done;
}

gsc_pass gsc_pass_start(const gsc_context *context, const char *label, gsc_image_list images,
                        gsc_encoding *encodings, size_t count) {
    size_t skipped = images.count;
    for (gsc_encoding *e = encodings; e < encodings + count; e++) {
        e->vectors =
            (gsc_vectors){g_new0(gsc_vector, images.count), images.count, e->encoder->size};
        e->images = g_new(gsc_encoded_image, images.count);
        while (e->checkpoint && !e->failure && read_piece(e))
            continue;
        e->saved = e->done;
        if (e->done)
            gsc_say(context, "%s: resuming after %zu of %zu images", label, e->done, images.count);
        skipped = MIN(skipped, e->done);
    }
    const gsc_image_list rest = {
        images.paths + skipped, images.hashes ? images.hashes + skipped : NULL,
        images.count - skipped, images.inputs ? images.inputs + skipped : NULL};
    return (gsc_pass){encodings, count, skipped, rest,
                      .progress = gsc_progress_start(context, label, rest.count)};
}

/* Encoding changes the descriptors, so it takes a copy unless it is the last to need them. */
static bool encode_image(gsc_encoding *e, size_t image, gsc_descriptors descriptors, bool last,
                         gsc_code **code, gsc_arena *scratch, GError **error) {
    const gsc_matrix values = descriptors.values;
    gsc_arena_reset(scratch);
    float *dense = gsc_arena_take(scratch, e->vectors.size, sizeof(float));
    if (!last)
        descriptors.values.data = gsc_arena_take(scratch, values.rows, values.cols * sizeof(float));
    if (scratch->failed)
        return gsc_refuse(error, GSC_FAILURE_WORK, "out of memory");
    if (!last && values.rows)
        memcpy(descriptors.values.data, values.data, values.rows * values.cols * sizeof(float));
    return gsc_encode(e->encoder, code, descriptors, dense, &e->images[image], error) &&
           gsc_try(error, gsc_vector_from_dense, &e->vectors.rows[image], dense, e->vectors.size);
}

/* One thread's share of saving the last batch, and of encoding this one. */
static void encode_images(gsc_pass *pass) {
#pragma omp for schedule(dynamic) nowait
    for (size_t i = 0; i < pass->count; i++)
        write_piece(&pass->encodings[i]);
    g_autofree gsc_code **codes = g_new0(gsc_code *, pass->count);
    gsc_arena scratch = {0};
    g_auto(gsc_descriptor_stream) stream = {&pass->encodings->encoder->options.describe, pass->rest,
                                            .progress = &pass->progress, .unread = pass->unread};
    while (gsc_stream_next(&stream))
        for (size_t i = 0, image = pass->skipped + stream.image; i < pass->count; i++) {
            gsc_encoding *e = &pass->encodings[i];
            if (image < e->done || g_atomic_pointer_get(&e->failure))
                continue;
            const double started = gsc_seconds();
            GError *failure = NULL;
            encode_image(e, image, stream.descriptors, i + 1 == pass->count, &codes[i], &scratch,
                         &failure);
            g_prefix_error(&failure, "%s: ", pass->rest.paths[stream.image]);
            fail(e, failure);
#pragma omp atomic
            e->seconds += gsc_seconds() - started;
        }
    for (size_t i = 0; i < pass->count; i++)
        gsc_code_free(codes[i]);
    gsc_arena_free(&scratch);
}

/* Adds to each checkpoint's stopped clock the time of its own encoding, and an equal share of the
 * rest of the batch. */
static void share_time(gsc_pass *pass, double seconds) {
    const int threads = pass->progress.context->threads;
    double common = seconds;
    for (size_t i = 0; i < pass->count; i++)
        common -= pass->encodings[i].seconds / threads;
    for (gsc_encoding *e = pass->encodings; e < pass->encodings + pass->count; e++) {
        if (e->checkpoint)
            e->checkpoint->seconds += e->seconds / threads + common / pass->count;
        e->seconds = 0;
    }
}

bool gsc_pass_next(gsc_pass *pass) {
    const bool goes_on = gsc_progress_next_batch(&pass->progress);
    const double started = gsc_seconds();
    if (goes_on) {
#pragma omp parallel num_threads(pass->progress.context->threads)
        encode_images(pass);
    }
    share_time(pass, gsc_seconds() - started);

    g_autoptr(GError) common = NULL;
    gsc_progress_end(&pass->progress, &common);
    const size_t end = pass->skipped + pass->progress.taken;
    bool any_left = false;
    for (gsc_encoding *e = pass->encodings; e < pass->encodings + pass->count; e++) {
        if (common && !e->failure)
            e->failure = g_error_copy(common);
        if (!e->failure)
            e->done = MAX(e->done, end);
        any_left |= !e->failure;
    }
    return goes_on && any_left;
}

bool gsc_encoding_check(const gsc_encoding *encoding, gsc_split split, GError **error) {
    const bool images = encoding->encoder->options.describe.images;
    const size_t count = encoding->vectors.count;
    size_t zero = 0, empty = 0, blank = 0;
    for (size_t i = 0; i < count; i++) {
        zero += !encoding->images[i].nonzeros;
        empty += !encoding->images[i].rows;
        blank += encoding->images[i].rows && encoding->images[i].blank;
    }
    if (count && blank == count)
        return gsc_refuse(error, GSC_FAILURE_DATA,
                          "every image of the %s split is blank, with one colour all over",
                          gsc_split_name(split));
    if (2 * empty <= count && 20 * (count - zero) >= count)
        return true;
    g_autofree char *most = g_strdup_printf("%zu of the %zu vectors", zero, count);
    const char *why =
        2 * empty <= count && !encoding->encoder->coder ? "have only zeros for descriptors"
        : 2 * empty <= count ? "use no word; lower coding.lambda, or raise an RBF's coding.width"
        : images ? "are too small for a descriptor; set image.resize or lower descriptor.margin"
                 : "are empty arrays; give the split arrays that have rows";
    return gsc_refuse(error, GSC_FAILURE_DATA, "%s of the %s split %s zero, because its images %s",
                      zero < count ? most : "every vector", gsc_split_name(split),
                      zero < count ? "are" : "is", why);
}

void gsc_encoding_clear(gsc_encoding *encoding) {
    gsc_vectors_clear(&encoding->vectors);
    g_free(encoding->images);
    g_clear_error(&encoding->failure);
}
