/* Damage to an early synced commit is BPL_CORRUPT. A torn last one is dropped, and never comes back. */
#include "damage.h"
#include "fixture.h"

static const char EARLY[] = "an early commit", TORN[] = "the commit that is torn";

/* Makes two durable commits, in a process that ends without closing the store. */
static void commit_and_crash(bpl_seid seid, const char *text, const char *next_text) {
    pid_t child = fork();
    if (child == 0) {
        fixture db = open_fixture(0);
        commit_text(db, seid, text, BPL_DURABLE);
        commit_text(db, seid + 1, next_text, BPL_DURABLE);
        _exit(0);
    }
    CHECK_CHILD(child);
}

static void damage_text(const char *text) { CHECK_EQ(damage("[abc]/segments.*", text, strlen(text)), 1); }

int main(void) {
    close_fixture(open_fixture(BPL_CREATE));
    commit_and_crash(2, "kept", TORN);
    damage_text(TORN);
    commit_and_crash(4, "new", "newer");
    fixture db = open_fixture(0);
    CHECK(holds(db, 2, "kept") && holds(db, 3, NULL) && holds(db, 4, "new") && holds(db, 5, "newer"));
    close_fixture(db);

    bpl_store *store;
    commit_and_crash(6, EARLY, "its witness");
    damage_text(EARLY);
    CHECK_ERROR(bpl_store_open(DRIVES, 3, 0, NULL, &store), BPL_CORRUPT, "/segments.");
    CHECK_ERROR(bpl_store_open(DRIVES, 3, BPL_READ_ONLY, NULL, &store), BPL_CORRUPT, "offset");
    return 0;
}
