/* A file with several keys stays whole until the last has gone, and then its room comes back. */
#include "fixture.h"

static void link_file(fixture db, const char *from, const char *to) {
    bpl_txn *txn = begin(db);
    CHECK_OK(bpl_txn_link_file(txn, from, strlen(from), to, strlen(to)));
    CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));
}

static void delete_file(fixture db, const char *key) {
    bpl_txn *txn = begin(db);
    CHECK_OK(bpl_txn_delete_file(txn, key, strlen(key)));
    CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));
}

static void check_links(size_t len) {
    fixture db = open_fixture(BPL_CREATE);
    CHECK_OK(bpl_file_publish(write_pattern(db, "1", 1, len)));
    CHECK_OK(bpl_file_publish(write_pattern(db, "2", 2, len)));
    link_file(db, "1", "1");
    link_file(db, "1", "2");
    link_file(db, "1", "2");
    link_file(db, "2", "3");

    bpl_txn *txn = begin(db);
    CHECK_ERROR(bpl_txn_link_file(txn, "4", 1, "1", 1), BPL_NOT_FOUND, "no file");
    CHECK_OK(bpl_txn_link_file(txn, "1", 1, "4", 1));
    bpl_txn_abort(txn);
    txn = begin(db);
    CHECK_OK(bpl_txn_rename_file(txn, "3", 1, "2", 1));
    CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));

    delete_file(db, "1");
    db = reopen(db);
    CHECK(!open_file(db, "1") && !open_file(db, "3") && !open_file(db, "4"));
    CHECK(has_pattern(open_file(db, "2"), 1, len));
    delete_file(db, "2");
    db = reopen(db);
    SHELL("test -z \"$(find . -name '*.g[0-9]*')\"");

    CHECK_OK(bpl_file_publish(write_pattern(db, "1", 3, len)));
    link_file(db, "1", "2");
    bpl_partition_close(db.partition);
    CHECK_OK(bpl_store_drop_partition(db.store, "main"));
    CHECK_OK(bpl_store_close(db.store));
    SHELL("test -z \"$(find . -name '*.g[0-9]*')\"");
}

int main(void) {
    check_links(100);
    check_links(500000);
    return 0;
}
