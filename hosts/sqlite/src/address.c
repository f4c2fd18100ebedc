#include "address.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#define SCHEME "bedplate:"
/* SQLite's longest suffix, and the zeros that it keeps around a path. */
#define SUPER_JOURNAL_SUFFIX "-mjXXXXXXXXX......"

static char *default_store;

int address_set_default_store(const char *store) {
    char *copy = strdup(store);
    if (!copy) return SQLITE_NOMEM;
    free(default_store);
    default_store = copy;
    return SQLITE_OK;
}

static const char *store_of(const char *filename) {
    const char *store = sqlite3_uri_parameter(filename, "store");
    return store ? store : default_store;
}

static int split_dirs(const char *store, address *out) {
    size_t count = 1, len = strlen(store);
    for (const char *letter = store; *letter; letter++) count += *letter == ',';
    if (len == 0 || store[0] == ',' || store[len - 1] == ',' || strstr(store, ",,"))
        return fail(SQLITE_CANTOPEN, "store=%s has an empty directory name", store);
    out->dirs = (const char **)malloc(count * sizeof *out->dirs + len + 1);
    if (!out->dirs) return SQLITE_NOMEM;
    char *rest = strcpy((char *)(out->dirs + count), store);
    for (out->dir_count = 0; rest;) out->dirs[out->dir_count++] = strsep(&rest, ",");
    return SQLITE_OK;
}

/* Leaves no slash at the end, and no two together. */
static void squeeze_slashes(char *path) {
    char *end = path;
    for (; *path; path++)
        if (path[0] != '/' || (path[1] != '/' && path[1] != '\0')) *end++ = *path;
    *end = '\0';
}

int address_make_path(sqlite3_vfs *native, const char *filename, int capacity, char *path) {
    const char *store = store_of(filename);
    if (!store) {
        if (sqlite3_uri_parameter(filename, "vfs"))
            return fail(SQLITE_CANTOPEN, "the URI of %s needs store=DIRECTORY", filename);
        return native->xFullPathname(native, filename, capacity, path);
    }
    address place;
    char dir[MAX_PATH_BYTES];
    int code = split_dirs(store, &place);
    if (code != SQLITE_OK) return code;
    code = native->xFullPathname(native, place.dirs[0], sizeof dir, dir);
    free(place.dirs);
    if (code != SQLITE_OK && code != SQLITE_OK_SYMLINK) return fail(code, "store=%s is no usable path", store);
    squeeze_slashes(dir);
    while (strncmp(filename, "./", 2) == 0 && filename[2] != '/') filename += 2;
    int len = snprintf(path, (size_t)capacity, SCHEME "%s//%s", dir, filename);
    int excess = len + (int)strlen(SUPER_JOURNAL_SUFFIX) + 1 - capacity;
    if (excess > 0)
        return fail(SQLITE_CANTOPEN, "the store's path and the database's name are %d bytes too long", excess);
    return code;
}

int address_is_ours(const char *path) { return path && strncmp(path, SCHEME, strlen(SCHEME)) == 0; }

/* Takes 1073741824, 1G, 1GB and 1GiB alike. */
static int parse_bytes(const char *path, const char *parameter, uint64_t *bytes) {
    static const char units[] = "KMGT";
    const char *text = sqlite3_uri_parameter(path, parameter);
    if (!text) return SQLITE_OK;
    char *rest;
    errno = 0;
    uint64_t number = strtoull(text, &rest, 10);
    const char *unit = *rest ? strchr(units, toupper((unsigned char)*rest)) : NULL;
    int shift = unit ? 10 * (int)(unit - units + 1) : 0;
    if (unit) rest += strcasecmp(rest + 1, "iB") == 0 ? 2 : 1;
    if (!isdigit((unsigned char)*text) || errno || number > UINT64_MAX >> shift || (*rest && strcasecmp(rest, "B")))
        return fail(SQLITE_CANTOPEN, "%s=%s is not a size such as 65536, 512M or 2GiB", parameter, text);
    *bytes = number << shift;
    return SQLITE_OK;
}

int address_parse(const char *path, address *out) {
    const char *store = store_of(path), *separator = strstr(path, "//");
    if (!store || !separator) return fail(SQLITE_CANTOPEN, "%s names no store", path);
    memset(out, 0, sizeof *out);
    out->name = separator + 2;
    out->options.size = sizeof out->options;
    out->is_store_read_only = sqlite3_uri_boolean(path, "store_read_only", 0);
    int code = parse_bytes(path, "store_memory", &out->options.memory_bytes);
    if (code == SQLITE_OK) code = parse_bytes(path, "store_capacity", &out->options.capacity_bytes);
    return code == SQLITE_OK ? split_dirs(store, out) : code;
}
