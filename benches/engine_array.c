/* The limit for reads: a flat array, with no index, snapshot or disk. */
#include "engine.h"

static unsigned char *objects;
static size_t stride;

void engine_open(engine_use use, uint32_t count, size_t object_bytes) {
    (void)use;
    stride = object_bytes;
    objects = (unsigned char *)calloc((size_t)count + FIRST_ID, stride);
    REQUIRE_SYSTEM(objects);
}

void engine_sync(void) {}
void engine_settle(void) {}
void engine_close(void) { free(objects); }

session *session_open(void) { return NULL; }
void session_close(session *self) { (void)self; }

void write_begin(session *self, uint32_t new_objects) { (void)self, (void)new_objects; }
void write_insert(session *self, uint32_t id, const void *data, size_t len) { write_update(self, id, data, len); }
void write_commit(session *self) { (void)self; }

void write_update(session *self, uint32_t id, const void *data, size_t len) {
    (void)self;
    memcpy(objects + id * stride, data, len);
}

void read_begin(session *self) { (void)self; }
void read_end(session *self) { (void)self; }

const void *read_get(session *self, uint32_t id, size_t *len) {
    (void)self;
    *len = stride;
    return objects + id * stride;
}
