/* Transactions larger than memory commit and roll back. A full store says so, loses nothing, and goes on. */
#include "sql.h"

#define SMALL(name) "file:" name "?vfs=bedplate&store=small&store_capacity=48MiB&store_memory=16M"

static void outgrows_memory(void) {
    sqlite3 *db = open_db("file:db?vfs=bedplate&store=large&store_memory=8m");
    RUN(db, "CREATE TABLE t(k, v);" FILL("t", 10000));
    /* Its journal outgrows memory too. */
    GIVES(db, "-50005000", "BEGIN; UPDATE t SET k = -k; SELECT sum(k) FROM t");
    GIVES(db, "50005000", "ROLLBACK; SELECT sum(k) FROM t");
    GIVES(db, "50005000", "BEGIN; SAVEPOINT s; UPDATE t SET k = 0; ROLLBACK TO s; COMMIT; SELECT sum(k) FROM t");
    IS_SOUND(db);
    close_db(db);
}

static void fills_the_store(const char *journal, const char *locking) {
    sqlite3 *db = open_db(SMALL("one"));
    RUN(db, "ATTACH '" SMALL("two") "' AS other; PRAGMA locking_mode=%s; PRAGMA journal_mode=%s", locking, journal);
    RUN(db, "CREATE TABLE main.t(k, v); CREATE TABLE other.t(k, v);" FILL("main.t", 100) FILL("other.t", 100));
    GIVES_CODE(db, SQLITE_FULL, "BEGIN; UPDATE main.t SET k = 0; UPDATE other.t SET k = 0;" FILL("other.t", 20000));
    check_cause("capacity");
    if (!sqlite3_get_autocommit(db)) RUN(db, "ROLLBACK");
    GIVES(db, "10100", "SELECT (SELECT sum(k) FROM main.t) + (SELECT sum(k) FROM other.t)");

    /* Small transactions meet the limit in the commit itself. */
    int commits = 0, code;
    while ((code = try_sql(db, "BEGIN;" FILL("main.t", 100) FILL("other.t", 100) "COMMIT")) == SQLITE_OK) commits++;
    CHECK_EQ(code, SQLITE_FULL);
    CHECK(commits > 0 && sqlite3_get_autocommit(db));
    for (int pass = 0; pass < 2; pass++) {
        GIVES(db, "1 1", "SELECT (SELECT count(*) / 100 - %d FROM main.t) || ' ' ||"
                         "(SELECT count(*) / 100 - %d FROM other.t)", commits, commits);
        IS_SOUND(db);
        close_db(db);
        db = open_db(SMALL("one"));
        RUN(db, "ATTACH '" SMALL("two") "' AS other");
    }
    GIVES(db, "1", "DETACH other; SELECT bedplate_drop('two')");
    RUN(db, "DROP TABLE t; VACUUM");
    close_db(db);
}

/* In these modes, SQLite does not tell the first database that the second has failed their commit. */
static void a_failed_commit_stays_out_of_the_next(void) {
    sqlite3 *db = open_db(SMALL("first"));
    RUN(db, "ATTACH '" SMALL("second") "' AS other; PRAGMA locking_mode=EXCLUSIVE; PRAGMA journal_mode=OFF");
    RUN(db, "PRAGMA other.cache_spill=OFF; CREATE TABLE main.t(k, v); CREATE TABLE other.t(k, v)");
    RUN(db, "BEGIN;" FILL("main.t", 1) FILL("other.t", 20000));
    GIVES_CODE(db, SQLITE_FULL, "COMMIT");
    GIVES(db, "0", FILL("other.t", 1) "SELECT count(*) FROM main.t");
    close_db(db);
}

int main(void) {
    CHECK_EQ(bpl_sqlite_register(), SQLITE_OK);
    outgrows_memory();
    fills_the_store("DELETE", "NORMAL");
    fills_the_store("PERSIST", "EXCLUSIVE");
    fills_the_store("MEMORY", "EXCLUSIVE");
    fills_the_store("OFF", "EXCLUSIVE");
    a_failed_commit_stays_out_of_the_next();
    return 0;
}
