/* From a URI to a store and a database in it, and the path by which SQLite then knows that database:
 * "bedplate:FIRST_DIRECTORY//NAME". No file has that path. It tells our databases and journals from
 * ordinary ones, and keeps a shared cache from confusing two stores' databases of one name. */
#ifndef BEDPLATE_SQLITE_ADDRESS_H
#define BEDPLATE_SQLITE_ADDRESS_H

#include "errors.h"

/* The pager reads a super-journal's path into a buffer of one page, which may be this small. */
enum { MAX_PATH_BYTES = 512 };

typedef struct address {
    const char *name;
    const char **dirs; /* one allocation, which the caller frees */
    size_t dir_count;
    bpl_store_options options;
    int is_store_read_only;
} address;

int address_set_default_store(const char *store);

/* SQLite's xFullPathname. A name with no store gets the path of an ordinary file. */
int address_make_path(sqlite3_vfs *native, const char *filename, int capacity, char *path);

int address_is_ours(const char *path);

/* Reads a path of ours, and the URI parameters that SQLite keeps after it. */
int address_parse(const char *path, address *out);

#endif
