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

/* An object that something else wrote has a good checksum. */
static void replace_object(bpl_seid seid, size_t len, unsigned char last_byte) {
    static unsigned char bytes[5000];
    const char *dir = "foreign";
    bpl_store *store;
    bpl_partition *partition;
    bpl_txn *txn;
    bpl_space space;
    bytes[len - 1] = last_byte;
    CHECK_OK(bpl_store_open(&dir, 1, 0, NULL, &store));
    CHECK_OK(bpl_partition_open(store, "sqlite:db", 0, &partition));
    CHECK_OK(bpl_txn_begin(partition, BPL_WAIT, &txn));
    CHECK_OK(bpl_txn_open_space(txn, "pages", 0, &space));
    CHECK_OK(bpl_txn_put(txn, space, seid, bytes, len));
    CHECK_OK(bpl_txn_commit(txn, BPL_LAZY, NULL));
    bpl_partition_close(partition);
    CHECK_OK(bpl_store_close(store));
}

static void refuses_objects_of_another_form(void) {
    static const struct {
        size_t len;
        unsigned char gap_unit;
    } forms[] = {{4097, 0}, {4065, 0}, {100, 0}, {65, 3}, {1, 1}};
    const char *uri = "file:db?vfs=bedplate&store=foreign";
    /* The fourth page is the end of a blob, where SQLite would take any bytes. */
    sqlite3 *db = open_db(uri);
    RUN(db, "CREATE TABLE t AS SELECT randomblob(10000) AS v");
    GIVES(db, "4", "PRAGMA page_count");
    close_db(db);
    for (size_t at = 0; at < COUNT_OF(forms); at++) {
        replace_object(BPL_ROOT + 4, forms[at].len, forms[at].gap_unit);
        db = open_db(uri);
        CHECK_EQ(try_sql(db, "SELECT v FROM t") & 0xff, SQLITE_CORRUPT);
        check_cause("damaged");
        close_db(db);
    }
    replace_object(BPL_ROOT, 4, 0);
    check_refused(uri, SQLITE_IOERR, "damaged");
}

static void refuses_a_flipped_bit(void) {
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
}

int main(void) {
    CHECK_EQ(bpl_sqlite_register(), SQLITE_OK);
    refuses_a_flipped_bit();
    refuses_objects_of_another_form();
    return 0;
}
