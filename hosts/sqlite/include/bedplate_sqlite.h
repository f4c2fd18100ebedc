/* SQLite on Bedplate, for C and C++ programs. Link -lbedplate_sqlite -lbedplate and your own SQLite.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * The library is a loadable extension and links no SQLite. The calls that an extension may not make
 * are inline here, so that they reach whichever SQLite the program has. */
#ifndef BEDPLATE_SQLITE_H
#define BEDPLATE_SQLITE_H

#include <bedplate.h>
#include <sqlite3.h>

#ifdef __cplusplus
extern "C" {
#endif

/** The extension's entry point. It adds the VFS "bedplate", and SQL functions to each new connection. */
int sqlite3_bedplatesqlite_init(sqlite3 *db, char **message, const sqlite3_api_routines *api);

/**
 * Makes "bedplate" the default VFS, and puts databases that name no store in `store`: directories
 * with commas between them. The text is copied. Call it once the extension is loaded, and while no
 * other thread is opening a database. `SQLITE_MISUSE` if it is not loaded. After `sqlite3_shutdown`,
 * SQLite makes its own VFS the default again, so repeat both calls.
 */
int bpl_sqlite_set_default_store(const char *store);

/** Loads the extension into the program's SQLite, starting that if need be. Returns an SQLite code. */
static inline int bpl_sqlite_register(void) {
    sqlite3 *db = NULL;
    int code = sqlite3_auto_extension((void (*)(void))sqlite3_bedplatesqlite_init);
    if (code == SQLITE_OK) code = sqlite3_open(":memory:", &db);
    sqlite3_close(db);
    return code;
}

/* Private to bpl_sqlite_use_pool. */
static inline bpl_pool **bpl_sqlite_pool_(void) {
    static bpl_pool *pool;
    return &pool;
}
static inline void *bpl_sqlite_malloc_(int bytes) { return bpl_alloc(*bpl_sqlite_pool_(), (size_t)bytes); }
static inline void *bpl_sqlite_realloc_(void *memory, int bytes) {
    return bpl_realloc(*bpl_sqlite_pool_(), memory, (size_t)bytes);
}
static inline int bpl_sqlite_size_(void *memory) {
    size_t bytes = bpl_usable_size(memory);
    return bytes > 0x7ffffff8 ? 0x7ffffff8 : (int)bytes;
}
static inline int bpl_sqlite_roundup_(int bytes) { return (bytes + 7) & ~7; }
static inline int bpl_sqlite_start_(void *pool) {
    *bpl_sqlite_pool_() = (bpl_pool *)pool;
    return SQLITE_OK;
}
static inline void bpl_sqlite_stop_(void *pool) { (void)pool; }

/**
 * Has SQLite take all its memory from `pool`, its page cache included. Open the pool with an
 * `alignment` of 16, and keep it open until `sqlite3_shutdown`. `SQLITE_MISUSE` for NULL, or if SQLite
 * has started already: this comes before `bpl_sqlite_register`, and does not need it.
 */
static inline int bpl_sqlite_use_pool(bpl_pool *pool) {
    sqlite3_mem_methods methods = {bpl_sqlite_malloc_,  bpl_free,          bpl_sqlite_realloc_, bpl_sqlite_size_,
                                   bpl_sqlite_roundup_, bpl_sqlite_start_, bpl_sqlite_stop_,    pool};
    return pool ? sqlite3_config(SQLITE_CONFIG_MALLOC, &methods) : SQLITE_MISUSE;
}

#ifdef __cplusplus
}
#endif

#endif
