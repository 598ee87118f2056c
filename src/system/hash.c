#include "system/hash.h"

#include <inttypes.h>

#include <xxhash.h>

#include "system/file.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(XXH3_state_t, XXH3_freeState)

static gsc_hash spell(XXH128_hash_t bits) {
    gsc_hash hash;
    snprintf(hash.hex, sizeof hash.hex, "%016" PRIx64 "%016" PRIx64, bits.high64, bits.low64);
    return hash;
}

gsc_hash gsc_hash_bytes(const void *bytes, size_t size) {
    return spell(XXH3_128bits(bytes, size));
}

bool gsc_hash_file(const char *path, gsc_hash *hash, GError **error) {
    size_t size = 0;
    g_autoptr(FILE) file = gsc_file_open(path, &size, error);
    if (!file)
        return false;
    g_autoptr(XXH3_state_t) state = XXH3_createState();
    if (!state)
        return gsc_file_refuse(error, "read", path);
    XXH3_128bits_reset(state);
    char piece[1 << 16];
    while ((size = fread(piece, 1, sizeof piece, file)) > 0)
        XXH3_128bits_update(state, piece, size);
    if (ferror(file))
        return gsc_file_refuse(error, "read", path);
    *hash = spell(XXH3_128bits_digest(state));
    return true;
}

char *gsc_source_read(const char *path, const gsc_hash *expected, size_t limit, size_t *size,
                      GError **error) {
    g_autofree char *bytes = gsc_file_read(path, limit, size, error);
    if (bytes && expected && !gsc_hash_equal(gsc_hash_bytes(bytes, *size), *expected)) {
        gsc_refuse(error, GSC_FAILURE_DATA,
                   "%s: the file changed during the run; run again once nothing is writing to it",
                   path);
        return NULL;
    }
    return g_steal_pointer(&bytes);
}
