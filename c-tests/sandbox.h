/* Makes this thread's own system calls fail, and those of the threads that it starts afterwards. */
#ifndef BEDPLATE_SANDBOX_H
#define BEDPLATE_SANDBOX_H

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <stddef.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include "check.h"

/* Gives `verdict` to a call if one of its arguments has any of `bits`, or always if `bits` is 0. */
static inline void judge_call(long call, unsigned argument, uint32_t bits, uint32_t verdict) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, (uint32_t)call, 0, 3),
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, (uint32_t)offsetof(struct seccomp_data, args) + 8 * argument),
        BPF_JUMP(BPF_JMP | BPF_JSET | BPF_K, bits, 0, bits != 0),
        BPF_STMT(BPF_RET | BPF_K, verdict),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
    };
    struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) || prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &program))
        SKIP("there is no seccomp");
}

static inline void refuse_call(long call, int error) { judge_call(call, 0, 0, SECCOMP_RET_ERRNO | (uint32_t)error); }

static inline void refuse_call_with(long call, unsigned argument, uint32_t bits, int error) {
    judge_call(call, argument, bits, SECCOMP_RET_ERRNO | (uint32_t)error);
}

/* What goes through a ring is no system call, and so cannot be refused. */
static inline void use_blocking_calls(void) { CHECK(setenv("BEDPLATE_IO", "blocking", 1) == 0); }

/* As `ulimit -l 64`. Rings count against it with those of the user's other processes, so none can be insisted on. */
static inline void limit_locked_memory(void) {
    struct rlimit limit = {64 << 10, 64 << 10};
    const char *chosen = getenv("BEDPLATE_IO");
    if (chosen && strcmp(chosen, "uring") == 0) CHECK(unsetenv("BEDPLATE_IO") == 0);
    CHECK(setrlimit(RLIMIT_MEMLOCK, &limit) == 0);
}

#endif
