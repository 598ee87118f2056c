#include "dataset/owner.h"

typedef struct {
    void *thing;
    GDestroyNotify release;
} holding;

static void let_go(void *pointer) {
    const holding *h = pointer;
    h->release(h->thing);
}

gsc_owner *gsc_owner_new(void) {
    gsc_owner *owner = g_array_new(false, false, sizeof(holding));
    g_array_set_clear_func(owner, let_go);
    return owner;
}

void *gsc_own(gsc_owner *owner, void *thing, GDestroyNotify release) {
    g_array_append_vals(owner, &(holding){thing, release}, 1);
    return thing;
}

GPtrArray *gsc_pile(gsc_owner *owner) {
    return gsc_own(owner, g_ptr_array_sized_new(1), (GDestroyNotify)g_ptr_array_unref);
}

GHashTable *gsc_map(gsc_owner *owner) {
    return gsc_own(owner, g_hash_table_new(g_str_hash, g_str_equal),
                   (GDestroyNotify)g_hash_table_unref);
}

gsc_problems *gsc_new_problems(gsc_owner *owner, bool show_all) {
    gsc_problems *problems = g_memdup2(&(gsc_problems){.show_all = show_all}, sizeof *problems);
    return gsc_keep(owner, gsc_own(owner, problems, (GDestroyNotify)gsc_problems_clear));
}

guint gsc_file_under(gsc_owner *owner, GHashTable *map, const char *key, const void *entry) {
    GPtrArray *list = g_hash_table_lookup(map, key);
    if (!list)
        g_hash_table_insert(map, (char *)key, list = gsc_pile(owner));
    g_ptr_array_add(list, (void *)entry);
    return list->len;
}

guint gsc_count_under(GHashTable *map, const char *key) {
    const GPtrArray *list = g_hash_table_lookup(map, key);
    return list ? list->len : 0;
}
