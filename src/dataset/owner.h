/* One owner for all that is made while a data set is read. Its parts borrow from each other, and
 * are freed together. */
#pragma once

#include "system/problems.h"

typedef GArray gsc_owner; /* g_array_unref frees it */

gsc_owner *gsc_owner_new(void);

/* Each of these returns what is now owned. A pile is a list of pointers. A map has text for keys,
 * which it borrows. */
void *gsc_own(gsc_owner *owner, void *thing, GDestroyNotify release);
GPtrArray *gsc_pile(gsc_owner *owner);
GHashTable *gsc_map(gsc_owner *owner);
gsc_problems *gsc_new_problems(gsc_owner *owner, bool show_all);
#define gsc_keep(owner, block) gsc_own(owner, block, g_free)
#define gsc_format(owner, ...) ((char *)gsc_keep(owner, g_strdup_printf(__VA_ARGS__)))

// NOLINTBEGIN(bugprone-macro-parentheses)
#define GSC_NEW(owner, type, ...) gsc_keep(owner, g_memdup2(&(type){__VA_ARGS__}, sizeof(type)))

/* Goes through a list from gsc_pile. */
#define GSC_EACH(type, name, list)                                                                 \
    for (type * name, **name##_at = (type **)(list)->pdata;                                        \
         name##_at < (type **)(list)->pdata + (list)->len && (name = *name##_at); name##_at++)
// NOLINTEND(bugprone-macro-parentheses)

/* In a map of lists: adds to the list of a key and returns its length, or only gives that. */
guint gsc_file_under(gsc_owner *owner, GHashTable *map, const char *key, const void *entry);
guint gsc_count_under(GHashTable *map, const char *key);
