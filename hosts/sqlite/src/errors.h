/* A VFS can return only a code. The cause goes to SQLite's log, and is kept for bedplate_error(). */
#ifndef BEDPLATE_SQLITE_ERRORS_H
#define BEDPLATE_SQLITE_ERRORS_H

#include <bedplate.h>
#include <sqlite3ext.h>
SQLITE_EXTENSION_INIT3

/* Records the cause of a failure, and returns `code`. */
int fail(int code, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Beside Bedplate's statuses: an object has a good checksum, but not the form that this extension writes. */
#define MALFORMED_OBJECT ((bpl_status)-1)

/* The code for what a Bedplate call returned. A failure is always SQLITE_FULL or of the class
 * SQLITE_IOERR, which are the two that make the pager give up its transaction and its cache. */
int io_code(bpl_status status, int otherwise);

/* The cause of this thread's last failure, or "". */
const char *last_failure(void);

#endif
