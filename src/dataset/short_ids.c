#include "dataset/short_ids.h"

#include <stdbool.h>
#include <string.h>

/* An id that has too few names gets a made-up first one, which holds its `number`. */
static char *last_names(const char *id, guint count, guint number) {
    const char *start = id + strlen(id);
    for (; count; count--) {
        const char *slash = g_strrstr_len(id, start - id, "/");
        if (!slash || g_str_has_prefix(slash, "/../"))
            return g_strdup_printf("%u-%u%s", count, number, start);
        start = slash;
    }
    return g_strdup(start + 1);
}

GHashTable *gsc_short_ids(const GPtrArray *ids) {
    GHashTable *short_ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    bool distinct = false;
    for (guint count = 1; !distinct; count++) {
        g_autoptr(GHashTable) taken = g_hash_table_new(g_str_hash, g_str_equal);
        distinct = true;
        for (guint i = 0; distinct && i < ids->len; i++) {
            char *id = ids->pdata[i], *own = id;
            if (*id == '/' || g_str_has_prefix(id, "../"))
                g_hash_table_insert(short_ids, g_strdup(id), own = last_names(id, count, i));
            distinct = g_hash_table_add(taken, own);
        }
    }
    return short_ids;
}
