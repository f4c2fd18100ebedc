/* A thread submits and exits, and another collects. Then 200 threads each use a queue of their own,
 * with 64 KiB of lockable memory and no privilege to exceed it. */
#include <linux/capability.h>
#include <sys/syscall.h>

#include "queue_check.h"
#include "sandbox.h"

enum { THREADS = 200 };

static fixture db;
static bpl_queue *shared;
static uint32_t first;
static pthread_barrier_t all_open;

static void *submit_and_exit(void *into) {
    submit_batch(db, shared, first, (unsigned char *)into);
    /* The last batch is left for the collector to flush. */
    if (first + BATCH < BLOCKS) CHECK_OK(bpl_queue_flush(shared));
    return NULL;
}

static void *read_with_own_queue(void *expected) {
    bpl_queue *queue = open_queue(db, 2);
    bpl_file *file = open_file(db, "file");
    unsigned char *into = aligned_bytes(BLOCK);
    pthread_barrier_wait(&all_open);
    for (uint32_t number = 0; number < BLOCKS; number += 10) {
        CHECK_OK(bpl_queue_read_file(queue, file, number * BLOCK, into, BLOCK, number));
        bpl_completion done = next_completion(queue);
        CHECK_DONE(done);
        CHECK(memcmp(into, (unsigned char *)expected + number * BLOCK, BLOCK) == 0);
    }
    free(into);
    bpl_file_close(file);
    bpl_queue_close(queue);
    return NULL;
}

static void give_up_locking_privilege(void) {
    struct __user_cap_header_struct header = {_LINUX_CAPABILITY_VERSION_3, 0};
    struct __user_cap_data_struct held[2];
    CHECK(syscall(SYS_capget, &header, held) == 0);
    held[0].effective &= ~(1u << CAP_IPC_LOCK);
    CHECK(syscall(SYS_capset, &header, held) == 0);
}

int main(void) {
    pthread_t threads[THREADS];
    db = stocked_fixture();
    shared = open_queue(db, BATCH);
    for (int round = 0; round < 12; round++, first = (first + BATCH) % BLOCKS) {
        unsigned char *into = aligned_bytes(BATCH * BLOCK);
        CHECK(pthread_create(threads, NULL, submit_and_exit, into) == 0 && pthread_join(threads[0], NULL) == 0);
        collect_batch(shared, first, into, BPL_OK);
        free(into);
    }
    bpl_queue_close(shared);
    close_fixture(db);

    limit_locked_memory();
    give_up_locking_privilege();
    db = open_fixture(0);
    unsigned char *expected = pattern(SEED, FILE_BYTES);
    pthread_barrier_init(&all_open, NULL, THREADS);
    for (int at = 0; at < THREADS; at++) CHECK(pthread_create(threads + at, NULL, read_with_own_queue, expected) == 0);
    for (int at = 0; at < THREADS; at++) CHECK(pthread_join(threads[at], NULL) == 0);
    free(expected);
    close_fixture(db);
    return 0;
}
