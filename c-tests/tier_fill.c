/* Objects overflow into the cold tier until both are full, and then nothing is lost. */
#include "tier_fixture.h"

int main(void) {
    bpl_store_options options = tier_options();
    options.cold_capacity_bytes = 12 << 20;
    fixture db = open_tiers(options);
    bpl_seid end = 1;
    while (commit_pattern(db, end, 4000) == BPL_OK) end++;
    CHECK(strstr(bpl_last_error(), "the store is full"));
    bpl_tier_stats stats = tier_stats(db);
    CHECK(end * 4000 > 15 << 20);
    CHECK(stats.hot_disk_bytes <= options.capacity_bytes && stats.cold_disk_bytes <= options.cold_capacity_bytes);
    close_fixture(db);

    db = open_tiers(options);
    check_patterns(db, 1, end, 4000);
    stats = tier_stats(db);
    CHECK(stats.cold_reads > stats.hot_reads && stats.hot_reads > 0 && stats.promoted_bytes == 0);
    close_fixture(db);
    return 0;
}
