/* Cold scans in either direction give every row, and read ahead without reading pages twice. */
#include "sql.h"

#include "../src/database.h"

#define ASCENDING "SELECT sum(k) FROM (SELECT k FROM t WHERE rowid <= %d ORDER BY rowid LIMIT -1)"
#define DESCENDING "SELECT sum(k) FROM (SELECT k FROM t WHERE rowid <= %d ORDER BY rowid DESC LIMIT 9999)"

enum { ROWS = 4000 };

static uint64_t pages_read(sqlite3 *db) {
    sqlite3_file *file;
    bpl_stats stats = BPL_STATS_INIT;
    CHECK_EQ(sqlite3_file_control(db, "main", SQLITE_FCNTL_FILE_POINTER, &file), SQLITE_OK);
    CHECK_OK(bpl_store_stats(database_store(file)->handle, &stats));
    return stats.cache_misses;
}

static void check_reads(const char *scan, int rows, uint64_t least, uint64_t most) {
    sqlite3 *db = open_db(URI("db"));
    RUN(db, scan, rows);
    CHECK_EQ(atoi(last_value), rows * (rows + 1) / 2);
    uint64_t pages = pages_read(db);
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
    return 0;
}
