/* A store goes on working where its writes are interrupted, refused for the moment or cut short, and
 * where O_DIRECT is granted at open and refused only at the first write. */
#include <fcntl.h>
#include <sys/uio.h>

#include "fixture.h"
#include "intercept.h"

enum { FILE_BYTES = 300001, BLOCK = 4096 };
static int refuses_direct, shortened, refused;

static long disturb(const struct seccomp_data *call) {
    static uint32_t turn;
    int file = (int)call->args[0];
    if (call->nr == SYS_fallocate) return 0;
    if (__atomic_load_n(&refuses_direct, __ATOMIC_RELAXED) && (fcntl(file, F_GETFL) & O_DIRECT))
        return __atomic_add_fetch(&refused, 1, __ATOMIC_RELAXED), -EINVAL;

    struct iovec part = {(void *)(uintptr_t)call->args[1], call->args[2]};
    if (call->nr != SYS_pwrite64) part = *(struct iovec *)part.iov_base;
    if (++turn % 4 < 2) return turn % 4 ? -EINTR : -EAGAIN;
    if (turn % 4 == 3 || part.iov_len <= BLOCK) return 0;
    CHECK_EQ(pwrite(file, part.iov_base, BLOCK, (off_t)call->args[3]), BLOCK);
    __atomic_add_fetch(&shortened, 1, __ATOMIC_RELAXED);
    return BLOCK;
}

/* Writes, reopens and reads back. Returns how many drives were direct after the writes. */
static uint64_t use_store(uint32_t seed, const char *text) {
    bpl_stats stats = BPL_STATS_INIT;
    fixture db = open_fixture(BPL_CREATE);
    commit_text(db, 2, text, BPL_DURABLE);
    CHECK_OK(bpl_file_publish(write_pattern(db, "file", seed, FILE_BYTES)));
    CHECK_OK(bpl_store_stats(db.store, &stats));
    db = reopen(db);
    CHECK(holds(db, 2, text) && has_pattern(open_file(db, "file"), seed, FILE_BYTES));
    close_fixture(db);
    return stats.direct_drives;
}

int main(void) {
    intercept_writes(disturb);
    uint64_t direct_drives = use_store(1, "first");
    CHECK(__atomic_load_n(&shortened, __ATOMIC_RELAXED) > 0);
    if (direct_drives == 0) _exit(77);

    __atomic_store_n(&refuses_direct, 1, __ATOMIC_RELAXED);
    CHECK_EQ(use_store(2, "second"), 0);
    CHECK(__atomic_load_n(&refused, __ATOMIC_RELAXED) >= 3);
    _exit(0);
}
