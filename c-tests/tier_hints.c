/* A range goes where it is placed, and a large object goes straight to the cold tier. */
#include "tier_fixture.h"

int main(void) {
    fixture db = open_tiers(tier_options());
    for (bpl_seid seid = 1; seid < 128; seid++) CHECK_OK(commit_pattern(db, seid, 1000));
    CHECK_OK(bpl_partition_place(db.partition, db.space, 1, 128, BPL_PLACE_COLD));
    CHECK_OK(bpl_partition_place(db.partition, db.space, 70, 71, BPL_PLACE_PINNED));
    close_fixture(db);

    db = open_tiers(tier_options());
    check_patterns(db, 1, 128, 1000);
    CHECK(tier_stats(db).cold_reads == 63);
    CHECK_OK(commit_pattern(db, 64, 600000));
    CHECK_OK(commit_pattern(db, 200, 512 << 10));
    CHECK(tier_stats(db).written_through_bytes == 0);
    CHECK_OK(bpl_partition_place(db.partition, db.space, 0, UINT32_MAX, BPL_PLACE_BY_HEAT));
    CHECK_OK(commit_pattern(db, 64, 600000));
    CHECK(tier_stats(db).written_through_bytes > 600000);
    check_patterns(db, 64, 65, 600000);

    CHECK_ERROR(bpl_partition_place(db.partition, db.space, 1, 2, 3), BPL_INVALID, "not a placement");
    CHECK_ERROR(bpl_partition_place(db.partition, db.space, 2, 1, BPL_PLACE_COLD), BPL_INVALID, "after its end");
    db.space.id += 1000;
    CHECK_ERROR(bpl_partition_place(db.partition, db.space, 1, 2, BPL_PLACE_COLD), BPL_INVALID, "not a Space");
    close_fixture(db);
    return 0;
}
