/* The extension's entry point, and the VFS: it sends each file to a store, to memory, or to the VFS
 * that was the default before it. Lock order: registry, then a store's commit mutex, then Bedplate. */
#include "commit.h"
#include "functions.h"
#include "journal.h"

SQLITE_EXTENSION_INIT1

#define EXPORTED __attribute__((visibility("default")))

enum { OLDEST_SQLITE = 3039000 };

static sqlite3_vfs *native;
static sqlite3_vfs bedplate;

static int on_open(sqlite3_vfs *vfs, const char *path, sqlite3_file *file, int flags, int *out_flags) {
    (void)vfs;
    if (!address_is_ours(path)) return native->xOpen(native, path, file, flags, out_flags);
    if (flags & SQLITE_OPEN_MAIN_DB) return database_open(path, file, flags, out_flags);
    file->pMethods = NULL;
    if (!(flags & (SQLITE_OPEN_MAIN_JOURNAL | SQLITE_OPEN_SUPER_JOURNAL)))
        return fail(SQLITE_CANTOPEN, "%s is neither a database nor a rollback journal", path);
    journal_open(native, path, file, flags);
    if (out_flags) *out_flags = flags;
    return SQLITE_OK;
}

static int on_delete(sqlite3_vfs *vfs, const char *path, int sync_directory) {
    (void)vfs;
    if (!address_is_ours(path)) return native->xDelete(native, path, sync_directory);
    return super_journal_exists(path) ? super_journal_deleted() : SQLITE_OK;
}

/* No connection ever finds another's journal, so none is ever hot. */
static int on_access(sqlite3_vfs *vfs, const char *path, int flags, int *answer) {
    (void)vfs;
    if (!address_is_ours(path)) return native->xAccess(native, path, flags, answer);
    *answer = super_journal_exists(path);
    return SQLITE_OK;
}

static int on_full_pathname(sqlite3_vfs *vfs, const char *filename, int capacity, char *path) {
    (void)vfs;
    return address_make_path(native, filename, capacity, path);
}

static void *on_dl_open(sqlite3_vfs *vfs, const char *path) { return (void)vfs, native->xDlOpen(native, path); }
static void on_dl_error(sqlite3_vfs *vfs, int len, char *text) { (void)vfs, native->xDlError(native, len, text); }
static void (*on_dl_sym(sqlite3_vfs *vfs, void *library, const char *symbol))(void) {
    return (void)vfs, native->xDlSym(native, library, symbol);
}
static void on_dl_close(sqlite3_vfs *vfs, void *library) { (void)vfs, native->xDlClose(native, library); }
static int on_randomness(sqlite3_vfs *vfs, int len, char *out) {
    return (void)vfs, native->xRandomness(native, len, out);
}
static int on_sleep(sqlite3_vfs *vfs, int microseconds) { return (void)vfs, native->xSleep(native, microseconds); }
static int on_time(sqlite3_vfs *vfs, double *day) { return (void)vfs, native->xCurrentTime(native, day); }
static int on_last_error(sqlite3_vfs *vfs, int len, char *text) {
    return (void)vfs, native->xGetLastError ? native->xGetLastError(native, len, text) : 0;
}
static int on_time_ms(sqlite3_vfs *vfs, sqlite3_int64 *ms) { return (void)vfs, native->xCurrentTimeInt64(native, ms); }

static int larger(size_t one, size_t other) { return (int)(one > other ? one : other); }

static int start(void) {
    native = sqlite3_vfs_find(NULL);
    int code = native ? journal_start() : SQLITE_ERROR;
    if (code == SQLITE_OK) code = registry_start();
    if (code != SQLITE_OK) return code;
    int file_bytes = larger(larger(sizeof(database_file), sizeof(journal_file)), (size_t)native->szOsFile);
    int version = native->iVersion >= 2 && native->xCurrentTimeInt64 ? 2 : 1;
    sqlite3_vfs vfs = {version, file_bytes, MAX_PATH_BYTES, NULL, "bedplate", NULL, on_open, on_delete, on_access,
                       on_full_pathname, on_dl_open, on_dl_error, on_dl_sym, on_dl_close, on_randomness, on_sleep,
                       on_time, on_last_error, on_time_ms, NULL, NULL, NULL};
    bedplate = vfs;
    return sqlite3_vfs_register(&bedplate, 0);
}

static int refuse(const sqlite3_api_routines *api, char **message, const char *why) {
    *message = api->mprintf("%s", why);
    return SQLITE_ERROR;
}

static int add_to_connection(sqlite3 *db, char **message, const sqlite3_api_routines *api) {
    (void)message, (void)api;
    return functions_add(db);
}

#ifdef __cplusplus
extern "C" {
#endif

EXPORTED int sqlite3_bedplatesqlite_init(sqlite3 *db, char **message, const sqlite3_api_routines *api) {
    static pthread_mutex_t mutex = PTHREAD_MUTEX_INITIALIZER;
    if (!api) return SQLITE_MISUSE; /* SQLite was built with SQLITE_OMIT_LOAD_EXTENSION */
    if (api->libversion_number() < OLDEST_SQLITE) return refuse(api, message, "Bedplate needs SQLite 3.39 or later");
    pthread_mutex_lock(&mutex);
    if (!sqlite3_api) sqlite3_api = api;
    int code = sqlite3_api != api ? refuse(api, message, "another copy of SQLite in this process has loaded Bedplate")
               : bedplate.zName   ? SQLITE_OK
                                  : start();
    pthread_mutex_unlock(&mutex);
    /* Not SQLITE_OK_LOAD_PERMANENTLY, which fails an automatic extension: the linker keeps us loaded. */
    if (code == SQLITE_OK) code = sqlite3_auto_extension((void (*)(void))add_to_connection);
    return code == SQLITE_OK ? functions_add(db) : code;
}

EXPORTED int bpl_sqlite_set_default_store(const char *store) {
    if (!bedplate.zName || !store) return SQLITE_MISUSE;
    int code = address_set_default_store(store);
    return code == SQLITE_OK ? sqlite3_vfs_register(&bedplate, 1) : code;
}

#ifdef __cplusplus
}
#endif
