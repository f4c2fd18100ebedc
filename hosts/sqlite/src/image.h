/* The bytes of a database file, as objects in one Space (docs/format/sqlite.md). Chunks have one size
 * whatever the page size, because SQLite writes a new page size in units of the old. */
#ifndef BEDPLATE_SQLITE_IMAGE_H
#define BEDPLATE_SQLITE_IMAGE_H

#include "chunk.h"
#include "read_ahead.h"

enum { HEADER_BYTES = 100 };

/* Places in SQLite's header. */
enum { PAGE_SIZE_FIELD = 16, WRITE_VERSION = 18, READ_VERSION = 19, CHANGE_COUNTER = 24, PAGE_COUNT = 28, VALID_FOR = 92 };

/* False for one that a layer above has encrypted. */
int is_plain_header(const unsigned char *header);

/* Nearly every commit changes SQLite's header and nothing else of its first page, so it is kept apart. */
typedef struct image_root {
    uint64_t length;
    unsigned char header[HEADER_BYTES];
    uint32_t zero;
} image_root;

/* One connection's sight of the file: a snapshot, a transaction, or neither. */
typedef struct image {
    bpl_partition *partition;
    bpl_space space;
    bpl_view *view;
    bpl_txn *txn;
    image_root root;
    read_ahead scans;
    int is_changed;
    int is_committed; /* it has no view, but `root` is still what it committed */
} image;

bpl_status image_find_space(bpl_partition *partition, int may_create, bpl_space *out);

/* Each of these three first ends what the image had, and forgets its writes. */
bpl_status image_snapshot(image *file);
bpl_status image_begin(image *file);
void image_end(image *file);

/* What lies past the end reads as zeros. */
bpl_status image_read(image *file, void *into, size_t len, uint64_t offset);
bpl_status image_write(image *file, const void *bytes, size_t len, uint64_t offset);
bpl_status image_truncate(image *file, uint64_t length);

/* SQLite attaches at most 125 databases to the main one. */
enum { MAX_IMAGES_IN_COMMIT = 126 };

/* Commits the transactions lazily, all or none, and ends them whatever it returns. */
bpl_status image_commit(image *const *files, size_t count, uint64_t *sequence);

#endif
