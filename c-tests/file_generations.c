/* An open file and an older view keep their generation through a replacement and a delete. */
#include "fixture.h"

static void check_generations(size_t len) {
    fixture db = open_fixture(BPL_CREATE);
    CHECK_OK(bpl_file_publish(write_pattern(db, "file", 1, len)));
    bpl_file *first = open_file(db, "file"), *second;
    CHECK_OK(bpl_file_publish(write_pattern(db, "file", 2, len + 1)));
    bpl_view *view = snapshot(db);

    bpl_txn *txn = begin(db);
    CHECK_OK(bpl_txn_delete_file(txn, "file", 4));
    CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));
    CHECK(!open_file(db, "file"));

    CHECK_OK(bpl_file_open(view, "file", 4, &second));
    bpl_view_close(view);
    CHECK(has_pattern(first, 1, len) && has_pattern(second, 2, len + 1));
    close_fixture(db);
}

int main(void) {
    check_generations(100);
    check_generations(500000);
    return 0;
}
