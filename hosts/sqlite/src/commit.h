/* Commits, over all the databases that a connection has written in one store.
 *
 * SQLite ends the first phase on every database (FCNTL_SYNC) before it starts the second on any. A file
 * between the two is "prepared", and the first to reach the second phase commits them all. Where SQLite
 * keeps a super-journal it ignores errors from the second phase, so the commit comes just before, when
 * that journal is deleted. A rollback prepares a file too, but one whose writes cancel out. */
#ifndef BEDPLATE_SQLITE_COMMIT_H
#define BEDPLATE_SQLITE_COMMIT_H

#include "database.h"

/* `super_journal` may be NULL. Refuses a transaction that SQLite wants atomic and that cannot be. */
int commit_prepare(database_file *file, const char *super_journal);
void commit_withdraw(database_file *file);
int commit_connection(database_file *file);

/* With a shared cache, another thread can use a prepared file while it is being committed. These go
 * around such a use, and cost a file that is not prepared nothing. */
int commit_pause(database_file *file);
void commit_resume(database_file *file, int was_paused);

/* What happens to a super-journal, which is only a name. */
void super_journal_opened(const char *path, int is_new);
int super_journal_add(const char *journal_path);
int super_journal_exists(const char *path);
int super_journal_deleted(void);

#endif
