/* Reads give the same bytes under a timer signal every millisecond, and when this process's own system
 * calls are interrupted, refused for the moment or cut short. */
#include <signal.h>
#include <sys/time.h>
#include <sys/uio.h>

#include "intercept.h"
#include "queue_check.h"

static volatile sig_atomic_t ticks;
static int shortened;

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

static long disturb(const struct seccomp_data *call) {
    static uint32_t random = 1;
    uint32_t choice = (random = random * 1664525u + 1013904223u) >> 29;
    if (choice < 2) return choice ? -EINTR : -EAGAIN;
    long done = choice < 5 ? do_part(call) : 0;
    if (done > 0) __atomic_add_fetch(&shortened, 1, __ATOMIC_RELAXED);
    return done > 0 ? done : 0;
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

    const uint32_t calls[] = {SYS_io_uring_enter, SYS_pread64, SYS_preadv, SYS_preadv2};
    intercept(calls, disturb);
    read_everything_cold();
    CHECK(__atomic_load_n(&shortened, __ATOMIC_RELAXED) > 0);
    _exit(0);
}
