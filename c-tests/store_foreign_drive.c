/* Another store's drive, one listed twice, and one from an older copy are each BPL_WRONG_DRIVE. */
#include "fixture.h"

static void check_refused(const char *third) {
    bpl_store *store;
    const char *drives[] = {"a", "b", third};
    CHECK_ERROR(bpl_store_open(drives, 3, BPL_CREATE, NULL, &store), BPL_WRONG_DRIVE, third);
}

int main(void) {
    const char *others[] = {"other-a", "other-b", "other-c"};
    close_fixture(open_fixture_on(others, 3, BPL_CREATE));
    close_fixture(open_fixture(BPL_CREATE));
    SHELL("cp -r c older-c");
    fixture db = open_fixture(0);
    commit_text(db, 2, "newer", BPL_DURABLE);
    close_fixture(db);
    SHELL("ln -s b link-to-b && cp -r b copy-of-b");

    check_refused("other-c");
    check_refused("b");
    check_refused("link-to-b");
    check_refused("copy-of-b");
    check_refused("older-c");

    db = open_fixture(0);
    CHECK(holds(db, 2, "newer"));
    close_fixture(db);
    return 0;
}
