/* Direct I/O has no read-ahead of its own. This notices reads that move in short steps, as a scan
 * of a b-tree's leaves does in either direction, and fetches a growing window in one batch. */
#ifndef BEDPLATE_SQLITE_READ_AHEAD_H
#define BEDPLATE_SQLITE_READ_AHEAD_H

#include <bedplate.h>

/* More than one, so that a join's other table or an interior page does not end a scan. */
enum { SCAN_COUNT = 4 };

typedef struct scan {
    bpl_seid first, last;
    bpl_seid fetched_first;
    uint32_t fetched_count, steps;
} scan;

typedef struct read_ahead {
    scan recent[SCAN_COUNT]; /* the most recently used first */
    uint32_t max_window;
} read_ahead;

/* `memory_bytes` is the store's option, or 0 for its default. */
read_ahead read_ahead_new(uint64_t memory_bytes);

/* Call it before reading `seid`. It fetches nothing from `end` on. */
void read_ahead_note(read_ahead *scans, bpl_view *view, bpl_space space, bpl_seid seid, bpl_seid end);

#endif
