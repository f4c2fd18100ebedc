/* A transaction over databases of one store is one commit. One that reaches outside it is refused. */
#include "sql.h"

#define WRITE_BOTH "BEGIN; UPDATE main.t SET k = k + 1; UPDATE other.t SET k = k + 1;"

static const char *const MEMORY_URIS[] = {":memory:", "", "file::memory:?cache=shared", "file:x?mode=memory",
                                          "file:ordinary?mode=memory", "file:/no/such?mode=memory&cache=shared",
                                          "file:/shared?vfs=memdb", URI("one") "&mode=memory"};

static sqlite3 *open_pair(const char *main_uri, const char *other_uri) {
    sqlite3 *db = open_db(main_uri);
    RUN(db, "ATTACH %Q AS other; DROP TABLE IF EXISTS main.t; DROP TABLE IF EXISTS other.t", other_uri);
    RUN(db, "CREATE TABLE main.t(k, v); CREATE TABLE other.t(k, v);" FILL("main.t", 30) FILL("other.t", 30));
    return db;
}

static uint64_t last_commit(const char *partition_name) {
    const char *dirs[] = {"a", "b"};
    bpl_store *store;
    bpl_partition *partition;
    bpl_view *view;
    CHECK_OK(bpl_store_open(dirs, 2, BPL_READ_ONLY, NULL, &store));
    CHECK_OK(bpl_partition_open(store, partition_name, 0, &partition));
    CHECK_OK(bpl_view_open(partition, &view));
    uint64_t sequence = bpl_view_sequence(view);
    bpl_view_close(view);
    bpl_partition_close(partition);
    CHECK_OK(bpl_store_close(store));
    return sequence;
}

static void commits_once(const char *journal, const char *sync) {
    sqlite3 *db = open_pair(URI("one"), URI("two"));
    RUN(db, "PRAGMA journal_mode=%s; PRAGMA synchronous=%s; PRAGMA other.synchronous=%s", journal, sync, sync);
    GIVES(db, "4", WRITE_BOTH "COMMIT; SELECT min(main.t.k) + min(other.t.k) FROM main.t, other.t");
    close_db(db);
    CHECK_EQ(last_commit("sqlite:one"), last_commit("sqlite:two"));
}

static void refuses_to_span(const char *main_uri, const char *other_uri) {
    sqlite3 *db = open_pair(main_uri, other_uri);
    GIVES_CODE(db, SQLITE_PERM, WRITE_BOTH "COMMIT");
    check_cause("not all in one store");
    CHECK(sqlite3_get_autocommit(db));
    GIVES(db, "465 465", "SELECT (SELECT sum(k) FROM main.t) || ' ' || (SELECT sum(k) FROM other.t)");
    GIVES(db, "60", "INSERT INTO other.t SELECT * FROM main.t; SELECT count(*) FROM other.t");
    IS_SOUND(db);
    close_db(db);
}

static void takes_a_memory_database_along(const char *uri) {
    sqlite3 *db = open_pair(URI("one"), URI("two"));
    RUN(db, "ATTACH %Q AS scratch; CREATE TABLE scratch.t(k)", uri);
    GIVES(db, "1", WRITE_BOTH "INSERT INTO scratch.t VALUES(1); COMMIT; SELECT k FROM scratch.t");
    close_db(db);
    CHECK_EQ(last_commit("sqlite:one"), last_commit("sqlite:two"));
}

static void the_main_database_is_in_memory(const char *uri) {
    sqlite3 *db = open_pair(uri, URI("two"));
    RUN(db, "ATTACH '" URI("one") "' AS third;" WRITE_BOTH "UPDATE third.t SET k = k + 1; COMMIT");
    close_db(db);
    CHECK_EQ(last_commit("sqlite:one"), last_commit("sqlite:two"));
}

static int refuse_write(sqlite3_file *file, const void *bytes, int len, sqlite3_int64 offset) {
    (void)file, (void)bytes, (void)len, (void)offset;
    return SQLITE_IOERR_WRITE;
}

/* With no journal and exclusive locking, SQLite tells `main` nothing of the failure. */
static void a_commit_that_failed_elsewhere_stays_out_of_the_next(const char *failing_uri, const char *locking) {
    sqlite3 *db = open_pair(URI("one"), URI("two"));
    RUN(db, "ATTACH %Q AS failing; PRAGMA locking_mode=%s; PRAGMA journal_mode=OFF", failing_uri, locking);
    RUN(db, "CREATE TABLE IF NOT EXISTS failing.rows(k)");
    sqlite3_file *file;
    CHECK_EQ(sqlite3_file_control(db, "failing", SQLITE_FCNTL_FILE_POINTER, &file), SQLITE_OK);
    sqlite3_io_methods broken = *file->pMethods;
    broken.xWrite = refuse_write;
    file->pMethods = &broken;
    GIVES_CODE(db, SQLITE_IOERR_WRITE, "BEGIN; DELETE FROM main.t; INSERT INTO failing.rows VALUES(1); COMMIT");
    GIVES(db, "30", "UPDATE other.t SET k = 0; SELECT count(*) FROM main.t");
    close_db(db);
    db = open_db(URI("one"));
    GIVES(db, "30", "SELECT count(*) FROM t");
    close_db(db);
}

/* SQLite would truncate these after the commit that they share, where a failure would come too late. */
static void both_shrink(const char *journal, int page_bytes) {
    sqlite3 *db = open_pair(URI("one"), URI("two"));
    RUN(db, "PRAGMA journal_mode=%s; PRAGMA other.page_size=%d", journal, page_bytes);
    RUN(db, "PRAGMA auto_vacuum=FULL; VACUUM; PRAGMA other.auto_vacuum=FULL; VACUUM other");
    RUN(db, "BEGIN; DELETE FROM main.t; DELETE FROM other.t; COMMIT");
    GIVES(db, "3", "PRAGMA other.page_count");
    IS_SOUND(db);
    close_db(db);
    CHECK_EQ(last_commit("sqlite:one"), last_commit("sqlite:two"));
}

/* In exclusive mode, one database's part of a commit can leave every byte as it was. */
static void one_is_unchanged(void) {
    sqlite3 *db = open_pair(URI("one"), URI("two"));
    RUN(db, "DELETE FROM other.t; PRAGMA other.page_size=1024; VACUUM other; PRAGMA locking_mode=EXCLUSIVE");
    RUN(db, "INSERT INTO other.t VALUES(5, 5)");
    RUN(db, WRITE_BOTH "UPDATE other.t SET k = k - 1; COMMIT; PRAGMA locking_mode=NORMAL; SELECT * FROM other.t");
    GIVES(db, "6", "UPDATE other.t SET k = k + 1; SELECT k FROM other.t");
    close_db(db);
}

int main(void) {
    CHECK_EQ(bpl_sqlite_register(), SQLITE_OK);
    for (size_t journal = 0; journal < COUNT_OF(JOURNAL_MODES); journal++) {
        commits_once(JOURNAL_MODES[journal], "FULL");
        commits_once(JOURNAL_MODES[journal], "OFF");
    }
    refuses_to_span(URI("one"), "ordinary");
    refuses_to_span("ordinary", URI("one"));
    refuses_to_span(URI("one"), "file:one?vfs=bedplate&store=elsewhere");
    for (size_t memory = 0; memory < COUNT_OF(MEMORY_URIS); memory++) takes_a_memory_database_along(MEMORY_URIS[memory]);
    the_main_database_is_in_memory(":memory:");
    the_main_database_is_in_memory("file:x?mode=memory&cache=shared&vfs=bedplate");
    a_commit_that_failed_elsewhere_stays_out_of_the_next("ordinary", "EXCLUSIVE");
    a_commit_that_failed_elsewhere_stays_out_of_the_next("ordinary", "NORMAL");
    a_commit_that_failed_elsewhere_stays_out_of_the_next("file:one?vfs=bedplate&store=elsewhere", "EXCLUSIVE");
    both_shrink("DELETE", 65536);
    both_shrink("OFF", 512);
    one_is_unchanged();
    return 0;
}
