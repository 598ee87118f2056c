/* A piece's file is a serialised GVariant and then its hash. The variant holds the format, the
 * origin, the seconds spent so far, and the value. */
#include "storage/checkpoint.h"

#include "system/file.h"

#define ENVELOPE "(usdv)"

/* It is stored in the machine's byte order, so a piece in the other byte order is ignored. */
enum { FORMAT = 1 };

static char *path_of(const gsc_checkpoint *checkpoint, size_t piece) {
    return g_strdup_printf("%s/%zu.piece", checkpoint->folder, piece);
}

bool gsc_checkpoint_write(const gsc_checkpoint *checkpoint, size_t piece, GVariant *value,
                          GError **error) {
    g_autofree char *path = path_of(checkpoint, piece);
    g_autoptr(GVariant) envelope = g_variant_ref_sink(g_variant_new(
        ENVELOPE, FORMAT, checkpoint->origin.hex, gsc_checkpoint_seconds(checkpoint), value));
    const gsc_file_part body = {g_variant_get_data(envelope), g_variant_get_size(envelope)};
    const gsc_hash hash = gsc_hash_bytes(body.data, body.size);
    const gsc_file_part parts[] = {body, {&hash, sizeof hash}};
    return gsc_folder_make(checkpoint->folder, error) &&
           gsc_file_write(path, parts, G_N_ELEMENTS(parts), error);
}

static GVariant *read_envelope(const char *path) {
    size_t size = 0;
    g_autofree char *bytes = gsc_file_read(path, G_MAXSSIZE, &size, NULL);
    if (!bytes || size < sizeof(gsc_hash))
        return NULL;
    size -= sizeof(gsc_hash);
    const gsc_hash hash = gsc_hash_bytes(bytes, size);
    if (memcmp(hash.hex, bytes + size, sizeof hash.hex) != 0)
        return NULL;
    g_autoptr(GBytes) body = g_bytes_new_take(g_steal_pointer(&bytes), size);
    return g_variant_ref_sink(g_variant_new_from_bytes(G_VARIANT_TYPE(ENVELOPE), body, false));
}

GVariant *gsc_checkpoint_read(gsc_checkpoint *checkpoint, size_t piece, const char *type) {
    g_autofree char *path = path_of(checkpoint, piece);
    if (!g_file_test(path, G_FILE_TEST_EXISTS))
        return NULL;
    g_autoptr(GVariant) envelope = read_envelope(path);
    if (!envelope) {
        gsc_warn(checkpoint->context, "%s: the checkpoint is damaged; doing its work again", path);
        remove(path);
        return NULL;
    }
    guint32 format = 0;
    double seconds = 0;
    g_autofree char *origin = NULL;
    g_autoptr(GVariant) value = NULL;
    g_variant_get(envelope, ENVELOPE, &format, &origin, &seconds, &value);
    if (format != FORMAT || !g_str_equal(origin, checkpoint->origin.hex) ||
        !g_variant_is_of_type(value, G_VARIANT_TYPE(type)))
        return NULL;
    checkpoint->seconds += seconds - checkpoint->resumed;
    checkpoint->resumed = seconds;
    return g_steal_pointer(&value);
}
