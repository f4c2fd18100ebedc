/* The disk fills up at each write in turn, and stays full for the rest of that round of work. Nothing
 * acknowledged is lost, nothing refused appears, and writing resumes with no reopen. */
#include <fcntl.h>

#include "intercept.h"
#include "store_bounded.h"

enum { OBJECTS = 40, FILE_BYTES = 100000, PLENTY = 1 << 30 };
static int writes_left = PLENTY;

static long refuse_when_full(const struct seccomp_data *call) {
    if (call->nr == SYS_fallocate && (call->args[1] & FALLOC_FL_PUNCH_HOLE)) return 0;
    return __atomic_sub_fetch(&writes_left, 1, __ATOMIC_RELAXED) < 0 ? -ENOSPC : 0;
}

static bpl_status publish(fixture db, uint32_t round) {
    bpl_file_writer *writer;
    unsigned char *bytes = pattern(round, FILE_BYTES);
    bpl_status status = bpl_file_create(db.partition, "file", 4, NULL, &writer);
    if (status == BPL_OK) {
        status = bpl_file_append(writer, bytes, FILE_BYTES);
        if (status == BPL_OK) status = bpl_file_publish(writer);
        else bpl_file_discard(writer);
    }
    free(bytes);
    return status;
}

/* A commit in doubt is visible, and the next sync that succeeds makes it durable. */
static int happened(bpl_status status) {
    if (status != BPL_NO_SPACE && status != BPL_IN_DOUBT) CHECK_OK(status);
    return status != BPL_NO_SPACE;
}

static void check_holds(fixture db, uint32_t objects_round, uint32_t file_round) {
    bpl_view *view = snapshot(db);
    check_objects(view, db, 1, OBJECTS, 1, objects_round);
    bpl_view_close(view);
    CHECK(has_pattern(open_file(db, "file"), file_round, FILE_BYTES));
}

int main(void) {
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.segment_bytes = 128 << 10;
    options.no_threads = 1;
    intercept_writes(refuse_when_full);
    fixture db = open_with(&options);
    uint32_t round = 0, objects_round = 0, file_round = 0;
    CHECK_OK(put_objects(db, 1, OBJECTS, 0));
    CHECK_OK(publish(db, 0));

    for (int was_full = 1; was_full;) {
        __atomic_store_n(&writes_left, (int)round++, __ATOMIC_RELAXED);
        if (happened(put_objects(db, 1, OBJECTS, round))) objects_round = round;
        if (happened(publish(db, round))) file_round = round;
        happened(bpl_store_checkpoint(db.store));
        was_full = __atomic_exchange_n(&writes_left, PLENTY, __ATOMIC_RELAXED) < 0;

        check_holds(db, objects_round, file_round);
        commit_text(db, OBJECTS, "there is room again", BPL_DURABLE);
        SHELL("rm -rf copy && mkdir copy && cp -r a b copy");
        const char *copies[] = {"copy/a", "copy/b"};
        fixture copy = open_fixture_on(copies, 2, BPL_READ_ONLY);
        check_holds(copy, objects_round, file_round);
        close_fixture(copy);
    }
    CHECK(round > 10 && objects_round == round && file_round == round);
    CHECK_OK(bpl_store_check(db.store, NULL, NULL));
    close_fixture(db);
    _exit(0);
}
