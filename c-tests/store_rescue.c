/* A store goes through a backup, an export, an import and a salvage, and its Space's id still works. */
#include "damage.h"
#include "fixture.h"

static const char *const COPY[] = {"copy"}, *const IMPORTED[] = {"i", "j"}, *const SAVED[] = {"saved"};

static int stop(void *context, uint64_t done_bytes, uint64_t total_bytes) {
    (void)context;
    CHECK(done_bytes <= total_bytes);
    return 1;
}

static void count_damage(void *context, const bpl_damage *damage) {
    CHECK(damage->seid == 2 && damage->key.len == 0 && strstr(damage->message, "copy/"));
    CHECK(damage->partition.len == 4 && memcmp(damage->partition.data, "main", 4) == 0);
    CHECK(damage->space_name.len == 7 && memcmp(damage->space_name.data, "objects", 7) == 0);
    ++*(int *)context;
}

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    commit_text(db, 1, "kept", BPL_DURABLE);
    commit_text(db, 2, "to be damaged", BPL_LAZY);

    bpl_totals totals = BPL_TOTALS_INIT;
    bpl_observer observer = BPL_OBSERVER_INIT;
    CHECK_OK(bpl_store_check(db.store, NULL, NULL));
    CHECK_OK(bpl_store_backup(db.store, COPY, 1, NULL, &observer, &totals));
    CHECK(totals.objects == 2 && totals.bytes == 17);
    CHECK(bpl_store_backup(db.store, COPY, 1, NULL, NULL, NULL) == BPL_EXISTS);
    CHECK(bpl_store_export(db.store, NULL, NULL, NULL) == BPL_INVALID);
    CHECK_OK(bpl_store_export(db.store, "plain", NULL, NULL));
    observer.on_progress = stop;
    CHECK(bpl_store_check(db.store, &observer, NULL) == BPL_CANCELLED);
    bpl_space space = db.space;
    close_fixture(db);

    CHECK_OK(bpl_store_import("plain", IMPORTED, 2, NULL, NULL, NULL));
    db = open_fixture_on(IMPORTED, 2, 0);
    CHECK(db.space.id == space.id && holds(db, 2, "to be damaged"));
    close_fixture(db);

    int damaged = 0;
    CHECK_EQ(damage("copy/*", "to be damaged", 13), 1);
    observer.on_progress = NULL;
    observer.on_damage = count_damage;
    observer.context = &damaged;
    db = open_fixture_on(COPY, 1, BPL_READ_ONLY);
    CHECK(bpl_store_check(db.store, &observer, &totals) == BPL_CORRUPT && totals.damaged == 1);
    close_fixture(db);
    CHECK_OK(bpl_store_salvage(COPY, 1, NULL, SAVED, 1, NULL, &observer, &totals));
    CHECK(totals.damaged == 1 && damaged == 2);
    db = open_fixture_on(SAVED, 1, 0);
    CHECK(db.space.id == space.id && holds(db, 1, "kept") && holds(db, 2, NULL));
    close_fixture(db);
    return 0;
}
