/* When the system refuses more space nothing is lost, and writing resumes with no reopen.
 * Reopened with no more to be had, the store deletes from its own reserve and writes again. */
#include <signal.h>
#include <sys/resource.h>

#include "store_bounded.h"

int main(void) {
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.segment_bytes = 128 << 10;
    fixture db = open_with(&options);
    struct rlimit limit;
    CHECK(getrlimit(RLIMIT_FSIZE, &limit) == 0 && signal(SIGXFSZ, SIG_IGN) != SIG_ERR);
    bpl_seid end = 1;
    for (limit.rlim_cur = 2 * MIB; limit.rlim_cur <= 5 * MIB; limit.rlim_cur += MIB / 2) {
        CHECK(setrlimit(RLIMIT_FSIZE, &limit) == 0);
        bpl_seid further = fill(db, end);
        CHECK(further > end && holds(db, further, NULL));
        CHECK_OK(bpl_store_sync(db.store));
        end = further;
    }
    close_fixture(db);

    db = open_with(&options);
    bpl_view *view = snapshot(db);
    check_objects(view, db, 1, end, 1, 0);
    bpl_view_close(view);

    bpl_txn *txn = begin(db);
    for (bpl_seid seid = 1; seid < end; seid += 2) CHECK_OK(bpl_txn_delete(txn, db.space, seid));
    CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));
    CHECK(fill(db, end) - end > end / 4);
    view = snapshot(db);
    check_objects(view, db, 2, end, 2, 0);
    bpl_view_close(view);
    close_fixture(db);
    return 0;
}
