/* A store goes on working where io_uring or O_DIRECT is refused, and where only whole 4,096-byte
 * sectors can be read. Its stats say what it fell back to. */
#include <fcntl.h>
#include <pthread.h>

#include "fixture.h"
#include "sandbox.h"

enum { FILE_BYTES = 300001 };

/* Reads what the last user left, from the disk, and leaves the same for the next. */
static bpl_stats use_store(uint32_t flags) {
    bpl_stats stats = BPL_STATS_INIT;
    fixture db = open_fixture(flags);
    CHECK(flags || (holds(db, 2, "text") && has_pattern(open_file(db, "file"), 1, FILE_BYTES)));
    commit_text(db, 2, "text", BPL_DURABLE);
    bpl_txn *txn = begin(db);
    CHECK_OK(bpl_txn_publish_file(txn, write_pattern(db, "file", 1, FILE_BYTES)));
    CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));
    CHECK_OK(bpl_store_stats(db.store, &stats));
    close_fixture(db);
    return stats;
}

static void *without_io_uring(void *error) {
    refuse_call(SYS_io_uring_setup, *(int *)error);
    bpl_stats stats = use_store(0);
    CHECK(!stats.uses_io_uring && strstr(stats.fallback_reason, "io_uring was refused"));
    return NULL;
}

static void *without_direct_io(void *error) {
    refuse_call_with(SYS_fcntl, 2, O_DIRECT, *(int *)error);
    bpl_stats stats = use_store(0);
    CHECK(stats.direct_drives == 0 && strstr(stats.fallback_reason, "O_DIRECT"));
    return NULL;
}

/* As on a kernel that does not say what a device needs. */
static void *with_large_sectors(void *error) {
    refuse_call(SYS_statx, ENOSYS);
    refuse_call(SYS_io_uring_setup, ENOSYS);
    const long calls[] = {SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev, SYS_pwritev2};
    for (int at = 0; at < 5; at++) refuse_call_with(calls[at], 3, 4095, *(int *)error);
    for (int at = 0; at < 2; at++) refuse_call_with(calls[at], 2, 4095, *(int *)error);
    use_store(0);
    return NULL;
}

static void in_a_thread(void *(*run)(void *), int error) {
    pthread_t thread;
    CHECK(pthread_create(&thread, NULL, run, &error) == 0 && pthread_join(thread, NULL) == 0);
}

int main(void) {
    use_store(BPL_CREATE);
    in_a_thread(without_direct_io, EINVAL);
    CHECK(unsetenv("BEDPLATE_IO") == 0);
    in_a_thread(without_io_uring, EPERM);
    in_a_thread(without_io_uring, ENOSYS);
    in_a_thread(with_large_sectors, EINVAL);
    use_store(0);
    return 0;
}
