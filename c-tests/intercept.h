/* Lets a test answer some of its own system calls, in place of the kernel. */
#ifndef BEDPLATE_INTERCEPT_H
#define BEDPLATE_INTERCEPT_H

#include <pthread.h>
#include <sys/ioctl.h>

#include "sandbox.h"

/* Returns a count of bytes, or minus an errno, or 0 to leave the call to the kernel. */
typedef long (*interceptor)(const struct seccomp_data *call);

static interceptor current_interceptor;
static int interceptor_descriptor;
static pthread_barrier_t interceptor_ready;

static inline void *answer_calls(void *unused) {
    pthread_barrier_wait(&interceptor_ready);
    for (;;) {
        struct seccomp_notif request;
        memset(&request, 0, sizeof request);
        if (ioctl(interceptor_descriptor, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) continue;
        long result = current_interceptor(&request.data);
        struct seccomp_notif_resp answer = {request.id, 0, 0, 0};
        if (result < 0) answer.error = (int)result;
        if (result > 0) answer.val = result;
        if (result == 0) answer.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
        ioctl(interceptor_descriptor, SECCOMP_IOCTL_NOTIF_SEND, &answer);
    }
    return unused;
}

/* Hands four calls of this thread, and of those that it starts, to `answer`. That runs on a thread
 * which never ends, so the test ends with _exit. */
static inline void intercept(const uint32_t calls[4], interceptor answer) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls[0], 4, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls[1], 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls[2], 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, calls[3], 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
    };
    struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
    pthread_t thread;
    current_interceptor = answer;
    pthread_barrier_init(&interceptor_ready, NULL, 2);
    CHECK(pthread_create(&thread, NULL, answer_calls, NULL) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    interceptor_descriptor = (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program);
    if (interceptor_descriptor < 0) SKIP("seccomp cannot notify here");
    pthread_barrier_wait(&interceptor_ready);
}

/* Every call that writes to a drive or takes space there. */
static inline void intercept_writes(interceptor answer) {
    const uint32_t calls[] = {SYS_pwrite64, SYS_pwritev, SYS_pwritev2, SYS_fallocate};
    use_blocking_calls();
    intercept(calls, answer);
}

#endif
