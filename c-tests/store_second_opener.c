/* A second opener is BPL_BUSY, and its attempt does not cost the first its lock. */
#include "fixture.h"

static void check_busy(const char *const *drives) {
    bpl_store *store;
    CHECK_STATUS(bpl_store_open(drives, 3, BPL_CREATE, NULL, &store), BPL_BUSY);
    CHECK_STATUS(bpl_store_open(drives, 3, BPL_READ_ONLY, NULL, &store), BPL_BUSY);
}

int main(int argc, char **argv) {
    if (argc > 1) return check_busy(DRIVES), 0;

    const char *linked[] = {"here/c", "here/a", "here/b"};
    fixture db = open_fixture(BPL_CREATE);
    CHECK(symlink(".", "here") == 0);
    check_busy(DRIVES);
    check_busy(linked);

    pid_t child = fork();
    if (child == 0) _exit(execl(argv[0], argv[0], "second", (char *)NULL));
    CHECK_CHILD(child);
    commit_text(db, 2, "kept", BPL_DURABLE);
    close_fixture(db);
    return 0;
}
