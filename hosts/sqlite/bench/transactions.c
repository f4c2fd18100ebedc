/* One SQLite library on a store (USE_BEDPLATE) or on ordinary files (JOURNAL). See benches/sqlite.toml. */
#include <fcntl.h>
#include <pthread.h>
#include <sqlite3.h>

#include "../../../benches/bench.h"

#ifdef USE_BEDPLATE
#include <bedplate_sqlite.h>
#define URI "file:db%d?vfs=bedplate&store=store"
#define JOURNAL DELETE
#else
#define URI "file:db%d"
#endif
#define TEXT_OF(word) #word
#define TEXT(macro) TEXT_OF(macro)

enum { MAX_THREADS = 64 };

typedef struct worker {
    sqlite3 *db;
    uint64_t seed;
    bench_latencies latencies;
} worker;

static uint32_t rows, row_bytes, count;
static const char *statement;

static void run(sqlite3 *db, const char *sql) {
    REQUIRE(sqlite3_exec(db, sql, NULL, NULL, NULL) == SQLITE_OK, sqlite3_errmsg(db));
}

static sqlite3_stmt *prepare(sqlite3 *db, const char *sql) {
    sqlite3_stmt *prepared;
    REQUIRE(sqlite3_prepare_v2(db, sql, -1, &prepared, NULL) == SQLITE_OK, sqlite3_errmsg(db));
    return prepared;
}

static uint64_t number_from(sqlite3 *db, const char *sql) {
    sqlite3_stmt *query = prepare(db, sql);
    REQUIRE(sqlite3_step(query) == SQLITE_ROW, sqlite3_errmsg(db));
    uint64_t number = (uint64_t)sqlite3_column_int64(query, 0);
    sqlite3_finalize(query);
    return number;
}

static sqlite3 *open_db(int number) {
    char uri[64];
    sqlite3 *db;
    snprintf(uri, sizeof uri, URI, number);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI;
    REQUIRE(sqlite3_open_v2(uri, &db, flags, NULL) == SQLITE_OK, sqlite3_errmsg(db));
    run(db, "PRAGMA synchronous=FULL; PRAGMA journal_mode=" TEXT(JOURNAL));
    return db;
}

static void load(sqlite3 *db) {
    char *sql = sqlite3_mprintf("CREATE TABLE t(k INTEGER PRIMARY KEY, n, v);"
                                "WITH RECURSIVE s(i) AS (SELECT 0 UNION ALL SELECT i + 1 FROM s WHERE i + 1 < %u)"
                                "INSERT INTO t SELECT i, 2, randomblob(%u) FROM s; PRAGMA wal_checkpoint", rows, row_bytes);
    run(db, sql);
    sqlite3_free(sql);
}

static void *repeat_statement(void *argument) {
    worker *self = argument;
    sqlite3_stmt *prepared = prepare(self->db, statement);
    for (uint32_t done = 0; done < count; done++) {
        uint64_t started_ns = bench_now_ns();
        sqlite3_bind_int64(prepared, 1, bench_below(&self->seed, rows));
        int code = sqlite3_step(prepared);
        if (code == SQLITE_ROW) REQUIRE(sqlite3_column_bytes(prepared, 0) == (int)row_bytes, "a row is wrong");
        else REQUIRE(code == SQLITE_DONE && sqlite3_changes(self->db) == 1, sqlite3_errmsg(self->db));
        sqlite3_reset(prepared);
        bench_record(&self->latencies, started_ns);
    }
    sqlite3_finalize(prepared);
    return NULL;
}

/* Each thread has a database of its own. `gain` is what one statement adds to the sum of n. */
static void time_statements(char **argv, const char *sql, uint64_t gain) {
    static worker workers[MAX_THREADS];
    pthread_t threads[MAX_THREADS];
    int thread_count = (int)bench_parameter(argv, "threads");
    REQUIRE(thread_count <= MAX_THREADS, "too many threads");
    statement = sql;
    count = (uint32_t)bench_parameter(argv, "count");
    for (int at = 0; at < thread_count; at++) {
        workers[at].seed = bench_parameter(argv, "seed") * MAX_THREADS + (uint64_t)at;
        load(workers[at].db = open_db(at));
    }
    bench_timer timer = bench_start();
    for (int at = 0; at < thread_count; at++) pthread_create(&threads[at], NULL, repeat_statement, &workers[at]);
    for (int at = 0; at < thread_count; at++) pthread_join(threads[at], NULL);
    bench_stop(&timer);
    for (int at = 0; at < thread_count; at++) {
        REQUIRE(number_from(workers[at].db, "SELECT sum(n) FROM t") == 2ull * rows + gain * count, "a change is lost");
        if (at > 0) bench_merge(&workers[0].latencies, &workers[at].latencies);
        sqlite3_close(workers[at].db);
    }
    bench_report(timer, (uint64_t)count * (uint64_t)thread_count, 0, &workers[0].latencies);
}

/* Closing a store empties its cache. The kernel's has to be told. */
static sqlite3 *reopen_cold(sqlite3 *db) {
    sqlite3_close(db);
    int file = open("db0", O_RDONLY);
    if (file >= 0) REQUIRE_SYSTEM(posix_fadvise(file, 0, 0, POSIX_FADV_DONTNEED) == 0 && close(file) == 0);
    return open_db(0);
}

static void time_whole_table(int is_scan) {
    sqlite3 *db = open_db(0);
    bench_timer timer = bench_start();
    load(db);
    if (is_scan) db = reopen_cold(db), timer = bench_start();
    else bench_stop(&timer);
    REQUIRE(number_from(db, "SELECT sum(length(v)) FROM t") == (uint64_t)rows * row_bytes, "rows are lost");
    if (is_scan) bench_stop(&timer);
    sqlite3_close(db);
    bench_report(timer, rows, (uint64_t)rows * row_bytes, NULL);
}

int main(int argc, char **argv) {
    (void)argc;
#ifdef USE_BEDPLATE
    REQUIRE(bpl_sqlite_register() == SQLITE_OK, "the extension did not load");
#endif
    rows = (uint32_t)bench_parameter(argv, "rows");
    row_bytes = (uint32_t)bench_parameter(argv, "bytes");
    if (bench_is(argv, "update")) time_statements(argv, "UPDATE t SET n = n + 1 WHERE k = ?", 1);
    else if (bench_is(argv, "insert"))
        time_statements(argv, "INSERT INTO t(n, v) SELECT 1, v FROM t WHERE k = ?", 1);
    else if (bench_is(argv, "select")) time_statements(argv, "SELECT v FROM t WHERE k = ?", 0);
    else time_whole_table(bench_is(argv, "scan"));
    return 0;
}
