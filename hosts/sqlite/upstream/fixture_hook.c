/* Loaded into the TCL suite's fixture, this puts all its databases in the store that STORE names. */
#include <bedplate_sqlite.h>
#include <stdlib.h>

int sqlite3_extension_init(sqlite3 *db, char **message, const sqlite3_api_routines *api) {
    int code = sqlite3_bedplatesqlite_init(db, message, api);
    return code == SQLITE_OK ? bpl_sqlite_set_default_store(getenv("STORE")) : code;
}
