/* Unprivileged, with `ulimit -l 64` and a timer signal every millisecond: 200 threads read one file,
 * and a writer and a reader each pass through threads that exit with their I/O in flight. */
#include <pthread.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/time.h>

#include "fixture.h"
#include "sandbox.h"

enum { THREADS = 200, SHARE = 60001, TURNS = 8, SIZE = THREADS * SHARE, TURN = SIZE / TURNS, NOBODY = 65534 };

static unsigned char *bytes;
static bpl_file_writer *writer;
static bpl_file *file;

static void on_signal(int number) { (void)number; }

static void check_range(size_t offset, size_t len) {
    unsigned char *into = (unsigned char *)malloc(len);
    size_t got;
    CHECK_OK(bpl_file_read(file, offset, into, len, &got));
    CHECK(got == len && memcmp(into, bytes + offset, len) == 0);
    free(into);
}

static void *append_turn(void *turn) {
    CHECK_OK(bpl_file_append(writer, bytes + (size_t)turn * TURN, TURN));
    return NULL;
}

static void *read_turn(void *turn) {
    check_range((size_t)turn * TURN, TURN);
    return NULL;
}

static void *read_share(void *number) {
    check_range((size_t)number * SHARE, SHARE);
    check_range((size_t)number * SHARE / 2, 2 * SHARE);
    return NULL;
}

static void take_turns(void *(*work)(void *)) {
    pthread_t thread;
    for (size_t turn = 0; turn < TURNS; turn++)
        CHECK(pthread_create(&thread, NULL, work, (void *)turn) == 0 && pthread_join(thread, NULL) == 0);
}

int main(void) {
    limit_locked_memory();
    /* The leak check cannot inspect a process that has changed its user. */
    if (geteuid() == 0 && !UNDER_CHECKER) CHECK(chmod(".", 0777) == 0 && setuid(NOBODY) == 0);
    struct sigaction action;
    memset(&action, 0, sizeof action);
    action.sa_handler = on_signal;
    struct itimerval often = {{0, 1000}, {0, 1000}}, never = {{0, 0}, {0, 0}};
    CHECK(sigaction(SIGALRM, &action, NULL) == 0 && setitimer(ITIMER_REAL, &often, NULL) == 0);

    fixture db = open_fixture(BPL_CREATE);
    bytes = pattern(1, SIZE);
    CHECK_OK(bpl_file_create(db.partition, "file", 4, NULL, &writer));
    take_turns(append_turn);
    CHECK_OK(bpl_file_publish(writer));
    file = open_file(db, "file");
    take_turns(read_turn);

    pthread_t threads[THREADS];
    for (size_t number = 0; number < THREADS; number++) CHECK(pthread_create(&threads[number], NULL, read_share, (void *)number) == 0);
    for (size_t number = 0; number < THREADS; number++) CHECK(pthread_join(threads[number], NULL) == 0);
    bpl_file_close(file);
    close_fixture(db);
    CHECK(setitimer(ITIMER_REAL, &never, NULL) == 0);
    free(bytes);
    return 0;
}
