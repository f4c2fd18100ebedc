/* Readers keep their snapshot and never block the writer. Writers take turns, from any thread. */
#include <pthread.h>

#include "sql.h"

enum { THREADS = 4, TRANSFERS = 150 };

static void readers_keep_their_snapshot(void) {
    sqlite3 *writer = open_db(URI("one")), *reader = open_db(URI("one"));
    RUN(writer, "PRAGMA cache_size=5; CREATE TABLE t(k, v);" FILL("t", 200));
    GIVES(reader, "200", "PRAGMA cache_size=5; BEGIN; SELECT count(*) FROM t");
    RUN(writer, "BEGIN EXCLUSIVE; DELETE FROM t WHERE k > 10");
    GIVES(reader, "20100", "SELECT sum(k) FROM t");
    GIVES_CODE(reader, SQLITE_BUSY, "DELETE FROM t");
    RUN(writer, "COMMIT; VACUUM");
    GIVES(reader, "20100", "SELECT sum(k) FROM t");
    IS_SOUND(reader);
    GIVES_CODE(reader, SQLITE_BUSY_SNAPSHOT, "DELETE FROM t");
    GIVES(reader, "55", "ROLLBACK; SELECT sum(k) FROM t");

    /* A statement that runs across its own connection's commit sees that commit, and no later one. */
    sqlite3_stmt *scan;
    CHECK_EQ(sqlite3_prepare_v2(reader, "SELECT k FROM t", -1, &scan, NULL), SQLITE_OK);
    CHECK_EQ(sqlite3_step(scan), SQLITE_ROW);
    RUN(reader, "DELETE FROM t WHERE k = 10");
    RUN(writer, "DELETE FROM t");
    int rows = 1;
    while (sqlite3_step(scan) == SQLITE_ROW) rows++;
    CHECK_EQ(rows, 9);
    CHECK_EQ(sqlite3_finalize(scan), SQLITE_OK);
    close_db(writer), close_db(reader);
}

static void data_version_follows_other_connections(void) {
    sqlite3 *db = open_db(URI("two")), *other = open_db(URI("two"));
    char version[sizeof last_value];
    RUN(db, "CREATE TABLE t(k); PRAGMA data_version");
    strcpy(version, last_value);
    GIVES(db, version, "INSERT INTO t VALUES(1); PRAGMA data_version");
    RUN(other, "INSERT INTO t VALUES(2)");
    RUN(db, "PRAGMA data_version");
    CHECK(strcmp(version, last_value) != 0);
    close_db(db), close_db(other);
}

static void *transfer(void *unused) {
    sqlite3 *db = open_db(URI("bank"));
    sqlite3_busy_timeout(db, 60000);
    for (int round = 0; round < TRANSFERS; round++) {
        RUN(db, "BEGIN IMMEDIATE; UPDATE t SET k = k + 1 WHERE rowid = 1;"
                "UPDATE t SET k = k - 1 WHERE rowid = %d; COMMIT", 2 + round % 49);
        GIVES(db, "1275", "SELECT sum(k) FROM t");
    }
    close_db(db);
    return unused;
}

static void threads_lose_no_update(void) {
    pthread_t threads[THREADS];
    sqlite3 *db = open_db(URI("bank"));
    RUN(db, "CREATE TABLE t(k, v);" FILL("t", 50));
    for (int at = 0; at < THREADS; at++) CHECK(pthread_create(&threads[at], NULL, transfer, NULL) == 0);
    for (int at = 0; at < THREADS; at++) pthread_join(threads[at], NULL);
    GIVES(db, "1", "SELECT k - %d FROM t WHERE rowid = 1", THREADS * TRANSFERS);
    close_db(db);
}

int main(void) {
    CHECK_EQ(bpl_sqlite_register(), SQLITE_OK);
    readers_keep_their_snapshot();
    data_version_follows_other_connections();
    threads_lose_no_update();
    return 0;
}
