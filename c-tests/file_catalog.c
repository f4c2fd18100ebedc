/* Listing by prefix, from a key and while deleting; rename; stat; and the options that shape a file. */
#include "fixture.h"

enum { FILES = 200 };

typedef struct listing {
    bpl_txn *deleting;
    int next, stop_at;
} listing;

static int visit(void *context, const void *key, size_t key_len, const bpl_file_info *info) {
    listing *seen = (listing *)context;
    char expected[32];
    snprintf(expected, sizeof expected, "dir/%03d", seen->next);
    CHECK(key_len == strlen(expected) && memcmp(key, expected, key_len) == 0);
    CHECK(info->bytes == (uint64_t)seen->next && info->generation == 0);
    if (seen->deleting) CHECK_OK(bpl_txn_delete_file(seen->deleting, key, key_len));
    return ++seen->next == seen->stop_at;
}

static void check_listing(fixture db) {
    bpl_txn *txn = begin(db);
    for (int number = 0; number < FILES; number++) {
        char key[32];
        snprintf(key, sizeof key, "dir/%03d", number);
        CHECK_OK(bpl_txn_publish_file(txn, write_pattern(db, key, 1, number)));
    }
    CHECK_OK(bpl_txn_publish_file(txn, write_pattern(db, "dir", 1, 1)));
    CHECK_OK(bpl_txn_publish_file(txn, write_pattern(db, "dir0", 1, 1)));
    listing part = {NULL, 70, 150}, all = {txn, 0, -1}, none = {NULL, 0, -1};
    CHECK_OK(bpl_view_list_files(bpl_txn_view(txn), "dir/", 4, "dir/07", 6, visit, &part));
    CHECK_OK(bpl_view_list_files(bpl_txn_view(txn), "dir/", 4, NULL, 0, visit, &all));
    CHECK_OK(bpl_view_list_files(bpl_txn_view(txn), "dir/", 4, NULL, 0, visit, &none));
    CHECK(part.next == 150 && all.next == FILES && none.next == 0);
    bpl_txn_abort(txn);
}

static void check_rename(fixture db) {
    bpl_file_info info;
    CHECK_OK(bpl_file_publish(write_pattern(db, "old", 1, 100000)));
    CHECK_OK(bpl_file_publish(write_pattern(db, "new", 2, 100000)));
    bpl_txn *txn = begin(db);
    CHECK_STATUS(bpl_txn_rename_file(txn, "none", 4, "new", 3), BPL_NOT_FOUND);
    CHECK_STATUS(bpl_txn_rename_file(txn, "old", 3, "", 0), BPL_INVALID);
    CHECK_OK(bpl_txn_rename_file(txn, "old", 3, "new", 3));
    CHECK_STATUS(bpl_view_stat_file(bpl_txn_view(txn), "old", 3, &info), BPL_NOT_FOUND);
    CHECK_OK(bpl_view_stat_file(bpl_txn_view(txn), "new", 3, &info));
    CHECK(info.bytes == 100000 && info.generation == 1);
    CHECK_OK(bpl_txn_commit(txn, BPL_LAZY, NULL));
    CHECK(has_pattern(open_file(db, "new"), 1, 100000));
    CHECK_OK(bpl_store_compact(db.store));
    bpl_stats stats = BPL_STATS_INIT;
    CHECK_OK(bpl_store_stats(db.store, &stats));
    CHECK(stats.file_bytes == 102400 && stats.cold_file_bytes == 0);
    SHELL("test $(ls a b c | grep -c '[.]g1$') = 2 && ! ls a b c | grep -q '[.]g2$'");
}

static void check_options(void) {
    fixture db;
    bpl_store_options options = BPL_STORE_OPTIONS_INIT;
    const char *drive = "d";
    options.stripe_bytes = 5000;
    CHECK_ERROR(bpl_store_open(&drive, 1, BPL_CREATE, &options, &db.store), BPL_INVALID, "stripe unit");
    CHECK(access(drive, F_OK) != 0);

    options.stripe_bytes = 4096;
    options.small_file_bytes = 1;
    CHECK_OK(bpl_store_open(DRIVES, 3, 0, &options, &db.store));
    CHECK_OK(bpl_partition_open(db.store, "main", 0, &db.partition));
    CHECK_OK(bpl_file_publish(write_pattern(db, "fine", 1, 8193)));
    SHELL("test $(ls a b c | grep -c '[.]g3$') = 3");
    CHECK(has_pattern(open_file(db, "new"), 1, 100000));
    bpl_file_writer *writer;
    bpl_file_options hints = BPL_FILE_OPTIONS_INIT;
    hints.placement = 3;
    CHECK_ERROR(bpl_file_create(db.partition, "key", 3, &hints, &writer), BPL_INVALID, "placement");
    bpl_partition_close(db.partition);
    CHECK_OK(bpl_store_drop_partition(db.store, "main"));
    CHECK_OK(bpl_store_close(db.store));
    SHELL("! ls a b c | grep -q '[.]g[0-9]'");
}

int main(void) {
    fixture db = open_fixture(BPL_CREATE);
    check_listing(db);
    check_rename(db);
    close_fixture(db);
    check_options();
    return 0;
}
