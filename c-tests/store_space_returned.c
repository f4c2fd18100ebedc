/* Deleting nine objects in ten gives the disk back while the store is open, with or without threads. */
#include "store_bounded.h"

enum { COUNT = 24000 };

int main(void) {
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    options.memory_bytes = 16 * MIB;
    for (options.no_threads = 0; options.no_threads <= 1; options.no_threads++) {
        fixture db = open_with(&options);
        CHECK_OK(put_objects(db, 1, COUNT, 0));
        CHECK(stats_of(db).memory_bytes <= options.memory_bytes && disk_bytes() > (uint64_t)COUNT * OBJECT_BYTES);
        bpl_txn *txn = begin(db);
        for (bpl_seid seid = 1; seid < COUNT; seid += 10) CHECK_OK(bpl_txn_delete_range(txn, db.space, seid, seid + 9, NULL));
        CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));

        while (disk_bytes() > (uint64_t)COUNT / 10 * OBJECT_BYTES * 3 / 2 + 64 * MIB) {
            if (options.no_threads) CHECK_OK(bpl_store_maintain(db.store, 1000, NULL));
            usleep(1000);
        }
        CHECK_OK(bpl_store_compact(db.store));
        bpl_stats stats = stats_of(db);
        CHECK(stats.cleaned_segments > 0 && stats.cleaner_written_bytes > 0 && disk_bytes() < stats.live_bytes + 24 * MIB);
        bpl_view *view = snapshot(db);
        check_objects(view, db, 10, COUNT, 10, 0);
        bpl_view_close(view);
        close_fixture(db);
    }
    return 0;
}
