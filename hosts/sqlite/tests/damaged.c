/* A damaged page is an error that names its place, never wrong rows. */
#include <glob.h>

#include "sql.h"

/* Flips a bit in each copy of the text, and returns how many there were. */
static int damage(const char *path, const char *text) {
    static char bytes[64 << 20];
    FILE *file = fopen(path, "r+");
    CHECK(file);
    size_t len = fread(bytes, 1, sizeof bytes, file);
    int count = 0;
    for (char *found; (found = memmem(bytes, len, text, strlen(text))); count++) {
        *found ^= 1;
        CHECK(fseek(file, found - bytes, SEEK_SET) == 0 && fputc(*found, file) != EOF);
    }
    CHECK(fclose(file) == 0);
    return count;
}

int main(void) {
    CHECK_EQ(bpl_sqlite_register(), SQLITE_OK);
    sqlite3 *db = open_db(URI("db"));
    RUN(db, "BEGIN; CREATE TABLE t(k, v);" FILL("t", 100) "UPDATE t SET k = 'a balance' WHERE k = 50; COMMIT");
    close_db(db);

    glob_t files;
    int copies = 0;
    CHECK(glob("[ab]/*", 0, NULL, &files) == 0);
    for (size_t at = 0; at < files.gl_pathc; at++) copies += damage(files.gl_pathv[at], "a balance");
    globfree(&files);
    CHECK(copies > 0);

    db = open_db(URI("db"));
    /* Reading ahead over the damage does not fail a scan that stops short of it. */
    GIVES(db, "1176", "SELECT sum(k) FROM t WHERE rowid < 49");
    CHECK_EQ(try_sql(db, "SELECT k FROM t") & 0xff, SQLITE_CORRUPT);
    check_cause("damaged");
    close_db(db);
    return 0;
}
