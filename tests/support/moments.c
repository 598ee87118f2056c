#include "support/moments.h"

#include <signal.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include "support/check.h"
#include "support/process.h"

enum { CALL_STOP = SIGTRAP | 0x80 };

static const unsigned long changing_calls[] = {
#ifdef SYS_rename
    SYS_rename,    SYS_mkdir,   SYS_rmdir,    SYS_unlink,
#endif
#ifdef SYS_renameat
    SYS_renameat,
#endif
    SYS_renameat2, SYS_mkdirat, SYS_unlinkat, SYS_write,  SYS_flock, SYS_exit_group};

static void trace_me(void *context G_GNUC_UNUSED) {
    ptrace(PTRACE_TRACEME, 0, NULL, NULL);
}

/* The signal that stopped the process. */
static long await_stop(const process *p) {
    int ending = 0;
    assert_int_equal(waitpid(p->id, &ending, 0), p->id);
    if (!WIFSTOPPED(ending))
        fail_msg("gsc ended with %#x; may this user call ptrace?", (unsigned)ending);
    return WSTOPSIG(ending);
}

static bool is_moment(const struct __ptrace_syscall_info *call) {
    for (size_t i = 0; call->op == PTRACE_SYSCALL_INFO_ENTRY && i < G_N_ELEMENTS(changing_calls);
         i++)
        if (call->entry.nr == changing_calls[i])
            return true;
    return false;
}

/* Lets the process run to its next moment. Returns false if that is its successful exit. */
static bool advance(const process *p) {
    for (long pending = 0;;) {
        assert_int_equal(ptrace(PTRACE_SYSCALL, p->id, NULL, pending), 0);
        const long stop = await_stop(p);
        pending = stop == CALL_STOP ? 0 : stop;
        struct __ptrace_syscall_info call = {0};
        assert_true(ptrace(PTRACE_GET_SYSCALL_INFO, p->id, sizeof call, &call) > 0);
        if (!is_moment(&call))
            continue;
        if (call.entry.nr == SYS_exit_group)
            assert_int_equal(call.entry.args[0], 0);
        return call.entry.nr != SYS_exit_group;
    }
}

/* Kills the process at that moment or at its exit, and returns the moments that it reached. */
static size_t trace(const char *folder, const char *arguments, size_t last) {
    g_autofree char *usual = g_strdup(g_getenv("LSAN_OPTIONS"));
    g_setenv("LSAN_OPTIONS", "detect_leaks=0", true); /* which needs ptrace for itself */
    process p = process_start(folder, trace_me, NULL, arguments);
    g_setenv("LSAN_OPTIONS", usual ? usual : "", true);
    assert_int_equal(await_stop(&p), SIGTRAP);
    assert_int_equal(ptrace(PTRACE_SETOPTIONS, p.id, NULL, (long)PTRACE_O_TRACESYSGOOD), 0);
    size_t reached = 0;
    while (reached <= last && advance(&p))
        reached++;
    assert_int_equal(kill(p.id, SIGKILL), 0);
    g_free(process_end(&p, -SIGKILL));
    return reached;
}

size_t moments_count(const char *folder, const char *arguments) {
    return trace(folder, arguments, SIZE_MAX);
}

void moments_kill(const char *folder, const char *arguments, size_t moment) {
    assert_int_equal(trace(folder, arguments, moment), moment + 1);
}
