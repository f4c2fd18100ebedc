#include "functions.h"

#include <string.h>

#include "database.h"

static void report(sqlite3_context *context, int code) {
    sqlite3_result_error(context, last_failure(), -1);
    sqlite3_result_error_code(context, code);
}

/* Reports an error, and gives NULL, if the main database is in no store. */
static open_store *main_store(sqlite3_context *context) {
    sqlite3_file *file = NULL;
    sqlite3_file_control(sqlite3_context_db_handle(context), "main", SQLITE_FCNTL_FILE_POINTER, &file);
    open_store *store = database_store(file);
    if (!store) report(context, fail(SQLITE_ERROR, "the main database is not in a Bedplate store"));
    return store;
}

static void append_json_string(void *context, const char *name) {
    sqlite3_str *json = (sqlite3_str *)context;
    sqlite3_str_appendall(json, sqlite3_str_length(json) > 1 ? ",\"" : "\"");
    for (; *name; name++) {
        int needs_escape = (unsigned char)*name < ' ' || *name == '"' || *name == '\\';
        if (needs_escape) sqlite3_str_appendf(json, "\\u%04x", *name);
        else sqlite3_str_appendchar(json, 1, *name);
    }
    sqlite3_str_appendall(json, "\"");
}

static void list_databases(sqlite3_context *context, int count, sqlite3_value **arguments) {
    open_store *store = main_store(context);
    (void)count, (void)arguments;
    if (!store) return;
    sqlite3_str *json = sqlite3_str_new(NULL);
    sqlite3_str_appendall(json, "[");
    int code = registry_list(store, append_json_string, json);
    sqlite3_str_appendall(json, "]");
    char *text = sqlite3_str_finish(json);
    if (code != SQLITE_OK) report(context, code);
    else if (!text) sqlite3_result_error_nomem(context);
    else sqlite3_result_text(context, text, -1, SQLITE_TRANSIENT);
    sqlite3_free(text);
}

static void drop_database(sqlite3_context *context, int count, sqlite3_value **arguments) {
    open_store *store = main_store(context);
    (void)count;
    if (!store) return;
    const char *name = (const char *)sqlite3_value_text(arguments[0]);
    int is_name = name && strlen(name) == (size_t)sqlite3_value_bytes(arguments[0]);
    int code = is_name ? registry_drop(store, name) : fail(SQLITE_ERROR, "bedplate_drop takes a database's name");
    if (code == SQLITE_OK || code == SQLITE_NOTFOUND) sqlite3_result_int(context, code == SQLITE_OK);
    else report(context, code);
}

static void show_error(sqlite3_context *context, int count, sqlite3_value **arguments) {
    (void)count, (void)arguments;
    if (*last_failure()) sqlite3_result_text(context, last_failure(), -1, SQLITE_TRANSIENT);
}

int functions_add(sqlite3 *db) {
    static const struct {
        const char *name;
        int argument_count;
        void (*call)(sqlite3_context *, int, sqlite3_value **);
    } functions[] = {{"bedplate_databases", 0, list_databases},
                     {"bedplate_drop", 1, drop_database},
                     {"bedplate_error", 0, show_error}};
    for (size_t at = 0; at < sizeof functions / sizeof *functions; at++) {
        /* Direct only: a trigger or view in someone else's database must not reach the rest of the store. */
        int code = sqlite3_create_function(db, functions[at].name, functions[at].argument_count,
                                           SQLITE_UTF8 | SQLITE_DIRECTONLY, NULL, functions[at].call, NULL, NULL);
        /* Busy means that it is there already: SELECT load_extension() is loading us a second time. */
        if (code != SQLITE_OK && code != SQLITE_BUSY) return code;
    }
    return SQLITE_OK;
}
