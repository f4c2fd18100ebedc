/* Loaded into the TCL suite's fixture, this puts all its databases in the store that STORE names. */
#include <bedplate_sqlite.h>
#include <sqlite3ext.h>
#include <stdlib.h>

static SQLITE_EXTENSION_INIT1

static void database_bytes(sqlite3_context *context, int count, sqlite3_value **arguments) {
    sqlite3_file *file;
    sqlite3_int64 bytes = -1;
    (void)count, (void)arguments;
    if (sqlite3_file_control(sqlite3_context_db_handle(context), "main", SQLITE_FCNTL_FILE_POINTER, &file) == SQLITE_OK)
        file->pMethods->xFileSize(file, &bytes);
    sqlite3_result_int64(context, bytes);
}

static int add_function(sqlite3 *db) {
    return sqlite3_create_function(db, "database_bytes", 0, SQLITE_UTF8, NULL, database_bytes, NULL, NULL);
}

/* The suite closes every connection thousands of times, and counts what SQLite has allocated at the end.
 * So a file that SQLite knows nothing of keeps the store open. Its name has the zeros that SQLite's have. */
static int keep_store_open(void) {
    static const char path[] = "\0\0\0\0bedplate://.catalog\0\0\0";
    static sqlite3_file *file;
    sqlite3_vfs *vfs = sqlite3_vfs_find("bedplate");
    if (file) return SQLITE_OK;
    file = malloc((size_t)vfs->szOsFile);
    return vfs->xOpen(vfs, path + 4, file, SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE, NULL);
}

int sqlite3_extension_init(sqlite3 *db, char **message, const sqlite3_api_routines *api) {
    SQLITE_EXTENSION_INIT2(api)
    int code = sqlite3_bedplatesqlite_init(db, message, api);
    if (code == SQLITE_OK) code = bpl_sqlite_set_default_store(getenv("STORE"));
    if (code == SQLITE_OK) code = keep_store_open();
    return code == SQLITE_OK ? add_function(db) : code;
}
