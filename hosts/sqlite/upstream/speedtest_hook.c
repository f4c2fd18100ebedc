/* Linked into speedtest1, this puts its database in ./store, and with USE_POOL its memory in a pool. */
#include <bedplate_sqlite.h>
#include <stdlib.h>

__attribute__((constructor)) static void use_bedplate(void) {
#ifdef USE_POOL
    bpl_pool *pool;
    bpl_pool_options options = BPL_POOL_OPTIONS_INIT;
    options.alignment = 16;
    if (bpl_pool_open(&options, &pool) != BPL_OK || bpl_sqlite_use_pool(pool) != SQLITE_OK) abort();
#endif
    if (bpl_sqlite_register() != SQLITE_OK || bpl_sqlite_set_default_store("store") != SQLITE_OK) abort();
}
