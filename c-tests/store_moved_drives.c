/* Drives may be renamed, listed in another order, or all copied. */
#include "fixture.h"

static void check_opens(const char *first, const char *second, const char *third) {
    const char *drives[] = {first, second, third};
    fixture db = open_fixture_on(drives, 3, 0);
    CHECK(holds(db, 2, "kept") && has_pattern(open_file(db, "file"), 1, 1000000));
    commit_text(db, 3, first, BPL_DURABLE);
    close_fixture(db);
}

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    commit_text(db, 2, "kept", BPL_DURABLE);
    CHECK_OK(bpl_file_publish(write_pattern(db, "file", 1, 1000000)));
    close_fixture(db);

    check_opens("c", "a", "b");
    SHELL("mv a x && mv b a && mkdir copy && cp -r x a c copy");
    check_opens("a", "c", "x");
    check_opens("copy/x", "copy/c", "copy/a");
    return 0;
}
