#include "system/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "system/file.h"

/* The last holder may have removed the file, and a lock on a removed file keeps nobody out. */
static bool is_current(const gsc_lock *lock, const char *path) {
    struct stat held, named;
    return fstat(lock->descriptor, &held) == 0 && stat(path, &named) == 0 &&
           held.st_dev == named.st_dev && held.st_ino == named.st_ino;
}

static bool take(gsc_lock *lock, const char *path, bool wait,
                 void (*before_waiting)(const void *context), const void *context, GError **error) {
    for (;; gsc_lock_release(lock)) {
        lock->descriptor = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
        lock->open = lock->descriptor >= 0;
        if (!lock->open)
            return gsc_file_refuse(error, "write", path);
        const bool busy = flock(lock->descriptor, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        if (busy && !wait) {
            gsc_lock_release(lock);
            return true;
        }
        if (busy && before_waiting)
            before_waiting(context);
        if (flock(lock->descriptor, LOCK_EX) != 0)
            return gsc_file_refuse(error, "lock", path);
        if (is_current(lock, path))
            return true;
    }
}

bool gsc_lock_take(gsc_lock *lock, const char *path, void (*before_waiting)(const void *context),
                   const void *context, GError **error) {
    g_autofree char *parent = g_path_get_dirname(path);
    return gsc_folder_make(parent, error) && take(lock, path, true, before_waiting, context, error);
}

bool gsc_lock_try(gsc_lock *lock, const char *path, GError **error) {
    return take(lock, path, false, NULL, NULL, error);
}

bool gsc_lock_is_held(const char *path) {
    const int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return false;
    const bool held = flock(descriptor, LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
    close(descriptor);
    return held;
}

void gsc_lock_release(gsc_lock *lock) {
    if (lock->open)
        close(lock->descriptor);
    lock->open = false;
}
