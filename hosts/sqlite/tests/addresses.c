/* URIs: other spellings reach the same database, names stay data, and mistakes are named. */
#include "sql.h"

static void spellings_agree(void) {
    static const char *const uris[] = {"file:db?vfs=bedplate&store=b,a", "file:db?vfs=bedplate&store=./a/,link//",
                                       URI("./db"), URI("db") "&mode=ro", URI("db") "&immutable=1", URI("db") "&cache=shared"};
    sqlite3 *db = open_db(URI("db"));
    RUN(db, "CREATE TABLE t AS SELECT 'first' AS k");
    CHECK(symlink("b", "link") == 0);
    for (size_t at = 0; at < COUNT_OF(uris); at++) {
        sqlite3 *again = open_db(uris[at]);
        GIVES(again, "first", "SELECT k FROM t");
        close_db(again);
    }
    check_refused("file:db?vfs=bedplate&store=a", SQLITE_CANTOPEN, "another set of directories");
    close_db(db);
    check_refused("file:db?vfs=bedplate&store=a", SQLITE_CANTOPEN, "drive");
}

static void shared_caches_keep_stores_apart(void) {
    sqlite3 *db = open_db(URI("db") "&cache=shared"), *other = open_db("file:db?vfs=bedplate&store=c&cache=shared");
    GIVES(other, "0", "SELECT count(*) FROM sqlite_master");
    close_db(db), close_db(other);
}

static void names_stay_data(void) {
    sqlite3 *db = open_db(URI("../x//%22y"));
    GIVES(db, "../x//\"y db", "CREATE TABLE t(k); SELECT group_concat(value, ' ') FROM json_each(bedplate_databases())");
    GIVES_CODE(db, SQLITE_BUSY, "SELECT bedplate_drop('../x//\"y')");
    GIVES_CODE(db, SQLITE_ERROR, "SELECT bedplate_drop('db' || char(0) || 'more')");
    GIVES_CODE(db, SQLITE_ERROR, "CREATE VIEW trap AS SELECT bedplate_drop('db'); SELECT * FROM trap");
    GIVES(db, "0", "SELECT bedplate_drop('absent')");
    close_db(db);
    CHECK(access("x", F_OK) != 0);
}

static void mistakes_are_named(void) {
    char uri[400];
    check_refused("file:db?vfs=bedplate", SQLITE_CANTOPEN, "needs store=");
    check_refused("file:db?vfs=bedplate&store=a,", SQLITE_CANTOPEN, "empty directory");
    check_refused("file:db?vfs=bedplate&store=no/parent", SQLITE_CANTOPEN, "no/parent");
    check_refused(URI("db") "&store_memory=lots", SQLITE_CANTOPEN, "not a size");
    check_refused(URI("db") "&store_memory=99999999999T", SQLITE_CANTOPEN, "not a size");
    check_refused(URI("db") "&store_memory=1K", SQLITE_CANTOPEN, "memory_bytes");
    check_refused(URI("db") "&nolock=1", SQLITE_CANTOPEN, "nolock");
    check_refused(URI("absent") "&mode=rw", SQLITE_CANTOPEN, "absent");
    check_refused("file:db?vfs=bedplate&store=absent&mode=ro", SQLITE_CANTOPEN, "absent");
    CHECK(access("absent", F_OK) != 0);
    snprintf(uri, sizeof uri, URI("%0249d"), 0);
    check_refused(uri, SQLITE_CANTOPEN, "at most 248 bytes");
}

static void processes_share_a_read_only_store(void) {
    sqlite3 *db = open_db(URI("db") "&store_read_only=1");
    GIVES_CODE(db, SQLITE_READONLY, "DELETE FROM t");
    check_refused(URI("db"), SQLITE_BUSY, "store_read_only");
    pid_t child = fork();
    if (child == 0) {
        GIVES(open_db(URI("db") "&store_read_only=1"), "first", "SELECT k FROM t");
        _exit(0);
    }
    CHECK_CHILD(child);
    close_db(db);
}

static void plain_names_go_to_the_default_store(void) {
    CHECK_EQ(bpl_sqlite_set_default_store("a,b"), SQLITE_OK);
    sqlite3 *db = open_db("db");
    GIVES(db, "first", "SELECT k FROM t");
    close_db(db);
    CHECK(access("db", F_OK) != 0);
}

int main(void) {
    CHECK_EQ(bpl_sqlite_set_default_store("a,b"), SQLITE_MISUSE);
    CHECK_EQ(bpl_sqlite_register(), SQLITE_OK);
    spellings_agree();
    shared_caches_keep_stores_apart();
    names_stay_data();
    mistakes_are_named();
    processes_share_a_read_only_store();
    plain_names_go_to_the_default_store();
    return 0;
}
