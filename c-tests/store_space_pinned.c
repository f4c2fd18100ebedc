/* A view held through 100 overwrites of everything stays right, and pins one copy. */
#include "store_bounded.h"

enum { END = 201, STORED_BYTES = (END - 1) * (OBJECT_BYTES + 12) };

int main(void) {
    fixture db = open_with(NULL);
    CHECK_OK(put_objects(db, 1, END, 0));
    CHECK_EQ(stats_of(db).oldest_view_age_ms, 0);
    bpl_view *view = snapshot(db);
    for (uint32_t round = 1; round <= 100; round++) CHECK_OK(put_objects(db, 1, END, round));
    check_objects(view, db, 1, END, 1, 0);

    bpl_stats stats = stats_of(db);
    CHECK_EQ(stats.pinned_bytes, STORED_BYTES);
    CHECK(stats.oldest_view_age_ms > 0 && stats.oldest_view_sequence == bpl_view_sequence(view));
    CHECK(stats.live_bytes < 2 * STORED_BYTES + (64 << 10));
    CHECK_OK(bpl_store_compact(db.store));
    CHECK(stats_of(db).used_bytes <= 8 * MIB);
    check_objects(view, db, 1, END, 1, 0);
    bpl_view_close(view);
    CHECK_OK(bpl_store_checkpoint(db.store));
    CHECK_EQ(stats_of(db).pinned_bytes, 0);
    close_fixture(db);
    return 0;
}
