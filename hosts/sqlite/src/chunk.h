/* A chunk of a database file as an object, which leaves out its longest run of zeros. A b-tree page has
 * its free room in the middle, and without that a commit of one page mostly fits one block of the log. */
#ifndef BEDPLATE_SQLITE_CHUNK_H
#define BEDPLATE_SQLITE_CHUNK_H

#include <bedplate.h>

enum { CHUNK_BYTES = 4096 };

/* The object, which lies in `room` or is the chunk itself. */
bpl_slice chunk_pack(const unsigned char *chunk, unsigned char room[CHUNK_BYTES]);

/* Whether chunk_pack could have made it. An empty object will do too, and is all zeros. */
int chunk_is_well_formed(bpl_slice object);

/* Copies `len` bytes of the chunk, from `start` on. The object must be well formed. */
void chunk_read(bpl_slice object, size_t start, unsigned char *into, size_t len);

#endif
