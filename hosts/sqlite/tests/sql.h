/* Short ways to run SQL and check what it gives. */
#ifndef BEDPLATE_SQL_H
#define BEDPLATE_SQL_H

#include <bedplate_sqlite.h>

#include "check.h"

#define URI(name) "file:" name "?vfs=bedplate&store=a,b"
#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

/* About one page for each row. */
#define FILL(table, rows) \
    "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i<" #rows ") " \
    "INSERT INTO " table " SELECT i, randomblob(3000) FROM n;"

enum { READ_WRITE = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_URI };

static __thread char last_value[1024];

static inline int keep_value(void *unused, int count, char **values, char **names) {
    (void)unused, (void)count, (void)names;
    snprintf(last_value, sizeof last_value, "%s", values[0] ? values[0] : "NULL");
    return 0;
}

/* Runs statements, and leaves the first column of their last row in last_value. */
static inline int try_sql(sqlite3 *db, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    char *sql = sqlite3_vmprintf(format, arguments);
    va_end(arguments);
    last_value[0] = '\0';
    int code = sqlite3_exec(db, sql, keep_value, NULL, NULL);
    sqlite3_free(sql);
    return code;
}

#define GIVES_CODE(db, expected, ...)                                                                  \
    do {                                                                                               \
        int code_ = try_sql(db, __VA_ARGS__);                                                          \
        if (code_ != (expected)) FAIL("gave %d, not %s: %s", code_, #expected, sqlite3_errmsg(db));    \
    } while (0)

#define RUN(db, ...) GIVES_CODE(db, SQLITE_OK, __VA_ARGS__)

#define GIVES(db, expected, ...)                                                                       \
    do {                                                                                               \
        RUN(db, __VA_ARGS__);                                                                          \
        if (strcmp(last_value, expected) != 0) FAIL("gave \"%s\", not \"%s\"", last_value, expected);  \
    } while (0)

#define IS_SOUND(db) GIVES(db, "ok", "PRAGMA integrity_check")

static inline sqlite3 *open_db(const char *uri) {
    sqlite3 *db;
    if (sqlite3_open_v2(uri, &db, READ_WRITE, NULL) != SQLITE_OK) FAIL("%s: %s", uri, sqlite3_errmsg(db));
    sqlite3_extended_result_codes(db, 1);
    return db;
}

static inline void close_db(sqlite3 *db) { CHECK_EQ(sqlite3_close(db), SQLITE_OK); }

static inline void check_cause(const char *words) {
    sqlite3 *db = open_db(":memory:");
    RUN(db, "SELECT bedplate_error()");
    if (!strstr(last_value, words)) FAIL("\"%s\" does not say \"%s\"", last_value, words);
    close_db(db);
}

static inline void check_refused(const char *uri, int expected, const char *words) {
    sqlite3 *db;
    int code = sqlite3_open_v2(uri, &db, READ_WRITE, NULL);
    if (code != expected) FAIL("%s gave %d, not %d", uri, code, expected);
    close_db(db);
    check_cause(words);
}

static inline void back_up(sqlite3 *into, sqlite3 *from) {
    sqlite3_backup *backup = sqlite3_backup_init(into, "main", from, "main");
    CHECK(backup);
    while (sqlite3_backup_step(backup, 7) == SQLITE_OK) {}
    CHECK_EQ(sqlite3_backup_finish(backup), SQLITE_OK);
}

static const char *const JOURNAL_MODES[] = {"DELETE", "TRUNCATE", "PERSIST", "MEMORY", "WAL", "OFF"};

#endif
