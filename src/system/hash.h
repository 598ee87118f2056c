/* Content hashes for cache keys and checksums: XXH3 with 128 bits, as `xxhsum -H2` prints it. They
 * detect change and damage at the speed of memory, and are no defence against forgery. */
#pragma once

#include <string.h>

#include "system/errors.h"

typedef struct {
    char hex[33];
} gsc_hash;

gsc_hash gsc_hash_bytes(const void *bytes, size_t size);

/* Equals gsc_hash_bytes of the file's bytes, which it reads a piece at a time. */
bool gsc_hash_file(const char *path, gsc_hash *hash, GError **error);

/* As gsc_file_read, but refuses bytes that lack the hash `expected`, unless that is NULL. A run's
 * cache keys hold the hashes of its files, taken before the work, so it must use no other bytes. */
char *gsc_source_read(const char *path, const gsc_hash *expected, size_t limit, size_t *size,
                      GError **error);

static inline bool gsc_hash_equal(gsc_hash a, gsc_hash b) {
    return strcmp(a.hex, b.hex) == 0;
}
