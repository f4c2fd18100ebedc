#include "errors.h"

#include <stdarg.h>
#include <stdio.h>

static __thread char cause[1024];

int fail(int code, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    sqlite3_log(code, "bedplate: %s", cause);
    return code;
}

int io_code(bpl_status status, int otherwise) {
    if (status == BPL_OK) return SQLITE_OK;
    if (status == MALFORMED_OBJECT)
        return fail(SQLITE_IOERR_CORRUPTFS, "the database is damaged: something else has written to its partition");
    int code = status == BPL_NO_SPACE    ? SQLITE_FULL
               : status == BPL_NO_MEMORY ? SQLITE_IOERR_NOMEM
               : status == BPL_CORRUPT   ? SQLITE_IOERR_CORRUPTFS
                                         : otherwise;
    return fail(code, "%s", bpl_last_error());
}

const char *last_failure(void) { return cause; }
