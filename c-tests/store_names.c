/* A name is any 1 to 255 bytes, and never a path. */
#include "fixture.h"

int main(void) {
    char longest[257] = {0};
    memset(longest, 'n', 256);
    const char *good[] = {"../escaped", "/", "\xff\xfe \n", longest + 1}, *bad[] = {"", longest};
    fixture db = open_fixture(BPL_CREATE);
    bpl_partition *partition;
    bpl_space space;

    for (int index = 0; index < 4; index++) {
        CHECK_STATUS(bpl_partition_open(db.store, good[index], 0, &partition), BPL_NOT_FOUND);
        CHECK_OK(bpl_partition_open(db.store, good[index], BPL_CREATE, &partition));
        bpl_partition_close(partition);
        bpl_txn *txn = begin(db);
        CHECK_STATUS(bpl_txn_open_space(txn, good[index], 0, &space), BPL_NOT_FOUND);
        CHECK_OK(bpl_txn_open_space(txn, good[index], BPL_CREATE, &space));
        CHECK_OK(bpl_txn_put(txn, space, BPL_ROOT, good[index], strlen(good[index])));
        CHECK_OK(bpl_txn_commit(txn, BPL_LAZY, NULL));
    }
    for (int index = 0; index < 2; index++) {
        bpl_status status = bpl_partition_open(db.store, bad[index], BPL_CREATE, &partition);
        CHECK((status == BPL_INVALID || status == BPL_LIMIT) && strstr(bpl_last_error(), "name"));
    }

    db = reopen(db);
    bpl_view *view = snapshot(db);
    for (int index = 0; index < 4; index++) {
        CHECK_OK(bpl_partition_open(db.store, good[index], 0, &partition));
        bpl_partition_close(partition);
        CHECK_OK(bpl_view_find_space(view, good[index], &space));
        CHECK(sees(view, space, BPL_ROOT, good[index]));
    }
    bpl_view_close(view);
    close_fixture(db);
    SHELL("test \"$(echo *)\" = 'a b c'");
    return 0;
}
