/* One call moves SQLite's memory, its page cache included, onto a pool, whose limit then binds it. */
#include "sql.h"

static uint64_t held_bytes(bpl_pool *pool) {
    bpl_pool_stats stats = BPL_POOL_STATS_INIT;
    CHECK_OK(bpl_pool_get_stats(pool, &stats));
    CHECK_EQ(stats.bad_return_count + stats.foreign_return_count, 0);
    return stats.held_bytes;
}

int main(void) {
    bpl_pool *pool;
    bpl_pool_options options = BPL_POOL_OPTIONS_INIT;
    options.alignment = 16;
    options.limit_bytes = 64 << 20;
    CHECK_OK(bpl_pool_open(&options, &pool));
    CHECK_EQ(bpl_sqlite_use_pool(NULL), SQLITE_MISUSE);
    CHECK_EQ(bpl_sqlite_use_pool(pool), SQLITE_OK);
    CHECK_EQ(bpl_sqlite_register(), SQLITE_OK);
    CHECK_EQ(bpl_sqlite_use_pool(pool), SQLITE_MISUSE);

    sqlite3 *db = open_db(URI("db"));
    RUN(db, "PRAGMA cache_size=5000; CREATE TABLE t(k, v);" FILL("t", 2000));
    CHECK(held_bytes(pool) > 2000 * 4096);
    GIVES(db, "12001999", "SELECT length(group_concat(hex(v))) FROM t");
    GIVES_CODE(db, SQLITE_NOMEM, "SELECT randomblob(100000000)");
    IS_SOUND(db);
    close_db(db);
    CHECK_EQ(sqlite3_shutdown(), SQLITE_OK);
    CHECK_EQ(held_bytes(pool), 0);
    bpl_pool_close(pool);
    return 0;
}
