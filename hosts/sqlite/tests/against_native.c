/* Random statements go to a store and to an ordinary file, in every journal, sync and locking mode.
 * The writer, and a second connection, must always see what the ordinary file has. */
#include "sql.h"

#define SUMMARY "SELECT count(*) || ' ' || total(k) || ' ' || total(k * length(v)) || ' ' || total(unicode(v)) FROM t"

static sqlite3 *ours, *native, *watcher;
static unsigned seed;

static int below(int bound) { return rand_r(&seed) % bound; }

#define BOTH(...)                 \
    do {                          \
        RUN(native, __VA_ARGS__); \
        RUN(ours, __VA_ARGS__);   \
    } while (0)

static void compare(sqlite3 *db) {
    char expected[sizeof last_value];
    RUN(native, SUMMARY);
    strcpy(expected, last_value);
    GIVES(db, expected, SUMMARY);
}

static void change_rows(void) {
    int first = below(400), last = first + below(120), len = 1 + below(below(4) ? 900 : 9000), letter = 'a' + below(26);
    if (below(3) == 0) BOTH("DELETE FROM t WHERE k BETWEEN %d AND %d", first, last);
    else if (below(3) == 0) BOTH("UPDATE t SET v = char(%d) || substr(v, 2) WHERE k = %d", letter, first);
    else
        BOTH("WITH RECURSIVE n(i) AS (SELECT %d UNION ALL SELECT i+1 FROM n WHERE i<%d) "
             "REPLACE INTO t SELECT i, printf('%%.%dc', char(%d)) FROM n", first, last, len, letter);
}

static void transaction(int can_roll_back) {
    BOTH("BEGIN");
    change_rows();
    BOTH("SAVEPOINT inner");
    change_rows();
    if (can_roll_back && below(2)) BOTH("ROLLBACK TO inner");
    compare(ours);
    change_rows();
    int rolls_back = can_roll_back && below(3) == 0;
    BOTH(rolls_back ? "ROLLBACK" : "COMMIT");
}

static void try_modes(const char *journal, const char *sync, const char *locking) {
    static int round;
    char uri[100];
    int page_bytes = 512 << below(8), auto_vacuum = below(3);
    snprintf(uri, sizeof uri, URI("db%d"), round++);
    unlink("native");
    native = open_db("native"), ours = open_db(uri), watcher = open_db(uri);
    RUN(native, "PRAGMA synchronous=OFF");
    RUN(ours, "PRAGMA page_size=%d; PRAGMA auto_vacuum=%d; PRAGMA cache_size=5", page_bytes, auto_vacuum);
    RUN(ours, "PRAGMA locking_mode=%s; PRAGMA synchronous=%s; PRAGMA journal_mode=%s", locking, sync, journal);
    CHECK(sqlite3_stricmp(last_value, journal) == 0);
    BOTH("CREATE TABLE t(k INTEGER PRIMARY KEY, v); CREATE INDEX by_len ON t(length(v))");
    for (int step = 0; step < 16; step++) {
        int choice = below(12);
        if (choice == 0) RUN(ours, "PRAGMA page_size=%d; VACUUM", 512 << below(8));
        else if (choice == 1) RUN(ours, "PRAGMA incremental_vacuum");
        else if (choice < 6) change_rows();
        else transaction(strcmp(journal, "OFF") != 0);
        compare(ours);
        compare(watcher);
    }
    IS_SOUND(ours);
    close_db(ours), close_db(watcher);
    ours = open_db(uri);
    compare(ours);
    IS_SOUND(ours);
    close_db(ours), close_db(native);
}

int main(int argc, char **argv) {
    static const char *const syncs[] = {"OFF", "NORMAL", "FULL", "EXTRA"};
    seed = argc > 1 ? (unsigned)atoi(argv[1]) : 1;
    CHECK_EQ(bpl_sqlite_register(), SQLITE_OK);
    for (size_t journal = 0; journal < COUNT_OF(JOURNAL_MODES); journal++)
        for (size_t sync = 0; sync < COUNT_OF(syncs); sync++) {
            try_modes(JOURNAL_MODES[journal], syncs[sync], "NORMAL");
            try_modes(JOURNAL_MODES[journal], syncs[sync], "EXCLUSIVE");
        }
    return 0;
}
