/* Making, removing and locking folders. */
#pragma once

#include "io/failure.h"

/* With its parents. It may exist already. */
bool gsc_folder_make(const char *path, GError **error);

/* Removes whatever is at `path`, with all that it holds. It follows no link. */
bool gsc_folder_remove(const char *path, GError **error);

/* An exclusive lock that dies with its process. A zeroed struct holds nothing. */
typedef struct {
    bool open;
    int descriptor;
} gsc_lock;

/* Locks a file, which it creates if need be. If another process holds it, calls `before_waiting`
 * unless that is NULL, and waits. */
bool gsc_lock_take(gsc_lock *lock, const char *path, void (*before_waiting)(const void *context),
                   const void *context, GError **error);

void gsc_lock_release(gsc_lock *lock);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(gsc_lock, gsc_lock_release)
