/* Direct I/O has no read-ahead of its own. This notices reads that move forward in short steps, as a
 * scan of a b-tree's leaves does, and fetches a growing window in one batch. */
#ifndef BEDPLATE_SQLITE_READ_AHEAD_H
#define BEDPLATE_SQLITE_READ_AHEAD_H

#include <bedplate.h>

/* More than one, so that a join's other table or an interior page does not end a scan. */
enum { SCAN_COUNT = 4 };

typedef struct scan {
    bpl_seid last, fetched_end;
    uint32_t steps;
} scan;

/* Start it zeroed. The most recently used comes first. */
typedef struct read_ahead {
    scan recent[SCAN_COUNT];
} read_ahead;

/* Call it before reading `seid`. It fetches nothing from `end` on. */
void read_ahead_note(read_ahead *scans, bpl_view *view, bpl_space space, bpl_seid seid, bpl_seid end);

#endif
