/* What files.c asks of a place to keep files. */
#ifndef BEDPLATE_FILES_H
#define BEDPLATE_FILES_H

#include "bench.h"

void files_open(int on_slow_drives);
void files_close(void);

/* One file is written at a time. Once published it is durable, and whole or absent after a crash. */
void file_create(const char *name);
void file_append(const void *data, size_t len);
void file_publish(void);

/* One file is read at a time. A read is short only at the end. */
void file_open(const char *name);
size_t file_read(uint64_t offset, void *into, size_t len);
void file_close(void);

#endif
