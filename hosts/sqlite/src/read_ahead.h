/* Direct I/O has no read-ahead of its own. This notices reads that move in short steps, as a scan
 * of a b-tree's leaves does in either direction, and fetches a growing window in one batch. Once that
 * is full-grown, a queue fetches the next ones while SQLite works. */
#ifndef BEDPLATE_SQLITE_READ_AHEAD_H
#define BEDPLATE_SQLITE_READ_AHEAD_H

#include <bedplate.h>

/* More than one, so that a join's other table or an interior page does not end a scan. */
enum { SCAN_COUNT = 4 };

enum { WINDOWS_AHEAD = 4, MAX_QUEUED = 2 * WINDOWS_AHEAD };

/* The Seids from `first` to just before `end`. */
typedef struct window {
    bpl_seid first, end;
} window;

typedef struct scan {
    bpl_seid first, last;
    uint32_t steps;
    window fetched;        /* the last, and a step's worth behind it */
    uint32_t queued_count; /* how many of the windows that follow were given to the queue */
} scan;

typedef struct read_ahead {
    scan recent[SCAN_COUNT]; /* the most recently used first */
    uint32_t full_window;
    bpl_store *store;
    bpl_partition *partition;
    bpl_space space;
    bpl_queue *queue;          /* opened by the first long scan */
    window queued[MAX_QUEUED]; /* by tag, and empty once collected */
    int may_have_waiting;      /* something has been queued since the last pause */
} read_ahead;

/* `memory_bytes` is the store's option, or 0 for its default. */
read_ahead read_ahead_new(bpl_store *store, uint64_t memory_bytes, bpl_partition *partition, bpl_space space);
void read_ahead_close(read_ahead *scans);

/* Drops the windows that have not started. Only a later scan would start them, and until then each
 * holds a snapshot, which keeps every page that is overwritten on disk. It does not wait. */
void read_ahead_pause(read_ahead *scans);

/* Call it before reading `seid`. It fetches nothing from `end` on. Its failures are not reported:
 * if one matters, the read of that object meets it again. */
void read_ahead_note(read_ahead *scans, bpl_view *view, bpl_seid seid, bpl_seid end);

#endif
