/* SQL for what a user would do to ordinary files from outside SQLite: list them and delete them. */
#ifndef BEDPLATE_SQLITE_FUNCTIONS_H
#define BEDPLATE_SQLITE_FUNCTIONS_H

#include "errors.h"

int functions_add(sqlite3 *db);

#endif
