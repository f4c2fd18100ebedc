/* Cold scans in either direction give every row, and read ahead without reading pages twice. */
#include "sql.h"

#include "../src/database.h"

#define ASCENDING "SELECT sum(k) FROM (SELECT k FROM t WHERE rowid <= %d ORDER BY rowid LIMIT -1)"
#define DESCENDING "SELECT sum(k) FROM (SELECT k FROM t WHERE rowid <= %d ORDER BY rowid DESC LIMIT 9999)"

enum { ROWS = 4000 };

static bpl_stats stats_of(sqlite3 *db) {
    sqlite3_file *file;
    bpl_stats stats = BPL_STATS_INIT;
    CHECK_EQ(sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, &file), SQLITE_OK);
    CHECK_OK(bpl_store_stats(database_store(file)->handle, &stats));
    return stats;
}

static void check_reads(const char *scan, int rows, uint64_t least, uint64_t most) {
    sqlite3 *db = open_db(URI("db"));
    RUN(db, scan, rows);
    CHECK_EQ(atoi(last_value), rows * (rows + 1) / 2);
    uint64_t pages = stats_of(db).cache_misses;
    if (pages < least || pages > most) FAIL("%s read %d pages for %d rows", scan, (int)pages, rows);
    close_db(db);
}

/* What is queued is the latest commit's, which is neither what the reader sees nor what the writer does. */
static void others_write_meanwhile(void) {
    sqlite3 *reader = open_db(URI("db") "&store_memory=8M"), *writer = open_db(URI("db"));
    RUN(reader, "BEGIN; SELECT k FROM t LIMIT 1");
    RUN(writer, "UPDATE t SET k = -k; BEGIN; UPDATE t SET k = 1");
    GIVES(reader, "8002000", ASCENDING, ROWS);
    GIVES(reader, "8002000", DESCENDING, ROWS);
    GIVES(writer, "4000", DESCENDING, ROWS);
    GIVES(writer, "-8002000", "ROLLBACK;" ASCENDING, ROWS);
    close_db(reader), close_db(writer);
}

/* With so little memory, windows wait for their turn, each with a snapshot that keeps old pages on disk. */
static void a_scan_that_stops_short_leaves_no_snapshot(const char *scan) {
    sqlite3 *db = open_db(URI("db") "&store_memory=8M");
    RUN(db, "%s", scan);
    /* Those that have started end by themselves. Without that, this test runs out of time. */
    while (stats_of(db).oldest_view_age_ms > 0) usleep(1000);
    GIVES(db, "-8002000", ASCENDING, ROWS);
    close_db(db);
}

int main(void) {
    CHECK_EQ(bpl_sqlite_register(), SQLITE_OK);
    sqlite3 *db = open_db(URI("db"));
    RUN(db, "CREATE TABLE t(k, v);" FILL("t", 4000));
    close_db(db);
    check_reads(ASCENDING, ROWS, ROWS, ROWS + 100);
    check_reads(DESCENDING, ROWS, ROWS, ROWS + 100);
    check_reads(ASCENDING, 40, 50, 150);
    check_reads(ASCENDING, 600, 700, 1500);
    others_write_meanwhile();
    a_scan_that_stops_short_leaves_no_snapshot("SELECT k FROM t LIMIT 130");
    a_scan_that_stops_short_leaves_no_snapshot("SELECT k FROM t LIMIT 1000");
    a_scan_that_stops_short_leaves_no_snapshot("UPDATE t SET v = 0 WHERE rowid < 1000 AND k = -999");
    return 0;
}
