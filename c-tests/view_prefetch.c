/* After a prefetch, gets read nothing from disk. */
#include "fixture.h"

static uint64_t disk_reads(fixture db) {
    bpl_stats stats = BPL_STATS_INIT;
    CHECK_OK(bpl_store_stats(db.store, &stats));
    return stats.cache_misses;
}

int main(void) {
    const bpl_seid seids[] = {4, 2, 50, 3, 4000};
    fixture db = open_fixture(BPL_CREATE);
    for (bpl_seid seid = 2; seid <= 4; seid++) commit_text(db, seid, "on disk", BPL_LAZY);
    db = reopen(db);

    bpl_view *view = snapshot(db);
    uint64_t before = disk_reads(db);
    CHECK_OK(bpl_view_prefetch(view, db.space, seids, 5));
    CHECK_EQ(disk_reads(db), before + 3);
    for (bpl_seid seid = 2; seid <= 4; seid++) CHECK(sees(view, db.space, seid, "on disk"));
    CHECK_EQ(disk_reads(db), before + 3);

    CHECK_OK(bpl_view_prefetch(view, db.space, NULL, 0));
    CHECK_STATUS(bpl_view_prefetch(view, db.space, NULL, 1), BPL_INVALID);
    bpl_view_close(view);
    close_fixture(db);
    return 0;
}
