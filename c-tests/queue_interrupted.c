/* Reads give the same bytes under a timer signal every millisecond, and when this process's own system
 * calls are interrupted, refused for the moment or cut short. */
#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/uio.h>

#include "queue_check.h"

static volatile sig_atomic_t ticks;
static int listener, shortened;
static pthread_barrier_t listening;

static void tick(int signal_number) { ticks += signal_number == SIGALRM; }

static void read_everything_cold(void) {
    fixture db = open_fixture(0);
    bpl_queue *queue = open_queue(db, BATCH);
    read_all_batches(db, queue);
    read_all_batches(db, queue);
    bpl_queue_close(queue);
    close_fixture(db);
}

/* Does part of a call on its caller's behalf: the first sector of a read, or the first entry of a
 * submission. Returns what the call should, or 0 to leave it to the kernel. */
static long do_part(const struct seccomp_data *call) {
    const __u64 *arguments = call->args;
    if (call->nr == SYS_io_uring_enter) return arguments[1] > 1 ? syscall(call->nr, arguments[0], 1, 0, 0, 0, 0) : 0;
    struct iovec part = {(void *)(uintptr_t)arguments[1], arguments[2]};
    if (call->nr != SYS_pread64) part = *(struct iovec *)part.iov_base;
    return part.iov_len > 512 ? pread((int)arguments[0], part.iov_base, 512, (off_t)arguments[3]) : 0;
}

static void *disturb(void *unused) {
    pthread_barrier_wait(&listening);
    for (uint32_t random = 1;; random = random * 1664525u + 1013904223u) {
        struct seccomp_notif request;
        memset(&request, 0, sizeof request);
        if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &request) != 0) continue;
        struct seccomp_notif_resp answer = {request.id, 0, 0, 0};
        uint32_t choice = random >> 29;
        if (choice < 2) answer.error = choice ? -EINTR : -EAGAIN;
        else if (choice < 5 && (answer.val = do_part(&request.data)) > 0) __atomic_add_fetch(&shortened, 1, __ATOMIC_RELAXED);
        else answer.val = 0, answer.flags = SECCOMP_USER_NOTIF_FLAG_CONTINUE;
        ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND, &answer);
    }
    return unused;
}

/* Hands the reads and submissions of this thread, and of those that it starts, to `disturb`. */
static void start_disturbing(void) {
    struct sock_filter rules[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_enter, 4, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_pread64, 3, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_preadv, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_preadv2, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_USER_NOTIF),
    };
    struct sock_fprog program = {sizeof rules / sizeof *rules, rules};
    pthread_t thread;
    pthread_barrier_init(&listening, NULL, 2);
    CHECK(pthread_create(&thread, NULL, disturb, NULL) == 0 && prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) == 0);
    listener = (int)syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_NEW_LISTENER, &program);
    if (listener < 0) SKIP("seccomp cannot notify here");
    pthread_barrier_wait(&listening);
}

int main(void) {
    close_fixture(stocked_fixture());

    struct sigaction action;
    struct itimerval every_ms = {{0, 1000}, {0, 1000}}, never = {{0, 0}, {0, 0}};
    memset(&action, 0, sizeof action);
    action.sa_handler = tick;
    CHECK(sigaction(SIGALRM, &action, NULL) == 0 && setitimer(ITIMER_REAL, &every_ms, NULL) == 0);
    for (int round = 0; round < 3 || ticks < 100; round++) read_everything_cold();
    CHECK(setitimer(ITIMER_REAL, &never, NULL) == 0);

    start_disturbing();
    read_everything_cold();
    CHECK(__atomic_load_n(&shortened, __ATOMIC_RELAXED) > 0);
    _exit(0);
}
