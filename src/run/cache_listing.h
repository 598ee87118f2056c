/* What a cache holds, as `gsc cache` sees it. An item is all that belongs to one key: the entry, a
 * partial one, a checkpoint and the lock. Only files with the names that gsc gives them count. */
#pragma once

#include "config/config.h"

typedef struct {
    gsc_stage stage;
    gsc_hash key;
    char *path, *lock; /* CACHE/STAGE/KEY, and its lock file */
    GPtrArray *files;  /* their paths, without the lock; none if only that is left */
    bool stored;       /* some are the entry's own */
    uint64_t bytes;
    double age; /* in seconds, of the newest file */
} gsc_cache_item;

/* The items, by stage and then from the oldest. A cache that does not exist has none. */
GPtrArray *gsc_cache_items(const char *cache, GError **error);

/* Whether a process is making the entry. */
bool gsc_cache_item_is_busy(const gsc_cache_item *item);

/* Removes the item, or else sets `busy`. */
bool gsc_cache_item_remove(gsc_cache_item *item, bool *busy, GError **error);

/* Returns "ok", "running", "unfinished" or "damaged", for which it reads the whole entry. Appends
 * to `contents` an entry's size in its own terms, and those settings behind it that are not the
 * defaults. */
const char *gsc_cache_inspect(const gsc_cache_item *item, const char *cache, GString *contents);
