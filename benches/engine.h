/* What store.c asks of a storage engine. Each engine_*.c answers with that engine's best settings. */
#ifndef BEDPLATE_ENGINE_H
#define BEDPLATE_ENGINE_H

#include "bench.h"

/* Objects are numbered from here, as in a new Space. */
enum { FIRST_ID = 2 };
/* What each engine may use: Bedplate's default. */
#define MEMORY_BYTES ((size_t)1 << 30)

/* What is to be measured, so that an engine can be set up for it. */
typedef enum engine_use { FOR_READS, FOR_LAZY_COMMITS, FOR_DURABLE_COMMITS, FOR_LOAD, FOR_READERS_AND_WRITER } engine_use;

/* Before the open, for the engines that churn.c runs. A capacity of 0 is none; RocksDB takes none. */
void engine_limit(uint64_t memory_bytes, uint64_t capacity_bytes);

void engine_open(engine_use use, uint32_t count, size_t object_bytes);
void engine_sync(void);   /* makes every commit durable */
void engine_settle(void); /* after the untimed load: whatever makes the next phase fastest */
void engine_close(void);

/* One thread's connection. */
typedef struct session session;
session *session_open(void);
void session_close(session *self);

/* A write transaction, which first adds `new_objects` ids. Inserts come in order of id. */
void write_begin(session *self, uint32_t new_objects);
void write_insert(session *self, uint32_t id, const void *data, size_t len);
void write_update(session *self, uint32_t id, const void *data, size_t len);
void write_commit(session *self); /* durable only FOR_DURABLE_COMMITS */

/* A snapshot. The bytes are valid until the next get. */
void read_begin(session *self);
const void *read_get(session *self, uint32_t id, size_t *len);
void read_end(session *self);

#endif
