/* An empty mount point in place of a drive is BPL_WRONG_DRIVE, even with BPL_CREATE, and nothing is written. */
#include "fixture.h"

int main(void) {
    bpl_store *store;
    const char *unmounted[] = {"a", "mount-point", "c"};
    fixture db = open_fixture(BPL_CREATE);
    commit_text(db, 2, "kept", BPL_DURABLE);
    close_fixture(db);

    SHELL("mkdir mount-point before && cp -r a c mount-point before");
    CHECK_ERROR(bpl_store_open(unmounted, 3, 0, NULL, &store), BPL_WRONG_DRIVE, "mount-point");
    CHECK_ERROR(bpl_store_open(unmounted, 3, BPL_CREATE, NULL, &store), BPL_WRONG_DRIVE, "mount-point");
    CHECK_STATUS(bpl_store_open(DRIVES, 2, BPL_CREATE, NULL, &store), BPL_WRONG_DRIVE);
    SHELL("for drive in a c mount-point; do diff -r $drive before/$drive || exit; done");

    db = open_fixture(0);
    CHECK(holds(db, 2, "kept"));
    close_fixture(db);
    return 0;
}
