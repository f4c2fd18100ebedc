/* The backup API copies both ways, between any page sizes, and from a database that is in WAL mode. */
#include "sql.h"

#define CONTENTS "SELECT count(*) || ' ' || hex(max(v)) FROM (SELECT substr(v, -20) AS v FROM t)"

static void copy_in_and_out(int file_page_bytes, int store_page_bytes, const char *locking) {
    char expected[sizeof last_value];
    unlink("in"), unlink("out");
    sqlite3 *in = open_db("in"), *ours = open_db(URI("db")), *out = open_db("out");
    RUN(in, "PRAGMA synchronous=OFF; PRAGMA page_size=%d; PRAGMA journal_mode=WAL;"
            "CREATE TABLE t(k, v);" FILL("t", 41) CONTENTS, file_page_bytes);
    strcpy(expected, last_value);
    RUN(ours, "PRAGMA locking_mode=%s; CREATE TABLE old(k, v);" FILL("old", 99) "PRAGMA page_size=%d; VACUUM", locking,
        store_page_bytes);
    back_up(ours, in);
    GIVES(ours, expected, CONTENTS);
    RUN(ours, "CREATE TABLE later(k); INSERT INTO later VALUES(7)");
    close_db(ours);

    ours = open_db(URI("db"));
    IS_SOUND(ours);
    RUN(out, "PRAGMA synchronous=OFF");
    back_up(out, ours);
    GIVES(out, expected, CONTENTS);
    GIVES(out, "7", "SELECT k FROM later");
    IS_SOUND(out);
    close_db(in), close_db(ours), close_db(out);
}

int main(void) {
    static const int page_sizes[] = {512, 4096, 32768};
    CHECK_EQ(bpl_sqlite_register(), SQLITE_OK);
    for (size_t from = 0; from < COUNT_OF(page_sizes); from++)
        for (size_t to = 0; to < COUNT_OF(page_sizes); to++) {
            copy_in_and_out(page_sizes[from], page_sizes[to], "NORMAL");
            copy_in_and_out(page_sizes[from], page_sizes[to], "EXCLUSIVE");
        }

    sqlite3 *ours = open_db(URI("db"));
    RUN(ours, "VACUUM INTO 'exported'; VACUUM INTO '" URI("copy") "'");
    close_db(ours);
    const char *copies[] = {"exported", URI("copy")};
    for (size_t at = 0; at < COUNT_OF(copies); at++) {
        sqlite3 *copy = open_db(copies[at]);
        GIVES(copy, "41", "SELECT count(*) FROM t");
        close_db(copy);
    }
    return 0;
}
