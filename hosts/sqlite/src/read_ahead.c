#include "read_ahead.h"

#include <string.h>

enum { MAX_STEP = 8, STEPS_TO_START = 4, MAX_WINDOW = 256 };

static scan *find_scan(read_ahead *scans, bpl_seid seid) {
    size_t at = 0;
    while (at < SCAN_COUNT && seid - scans->recent[at].last > MAX_STEP) at++;
    scan found = {seid, 0, 0};
    if (at < SCAN_COUNT) found = scans->recent[at];
    memmove(scans->recent + 1, scans->recent, (at < SCAN_COUNT ? at : SCAN_COUNT - 1) * sizeof found);
    scans->recent[0] = found;
    return scans->recent;
}

void read_ahead_note(read_ahead *scans, bpl_view *view, bpl_space space, bpl_seid seid, bpl_seid end) {
    scan *current = find_scan(scans, seid);
    if (seid != current->last && current->steps < MAX_WINDOW) current->steps++;
    current->last = seid;
    if (current->steps < STEPS_TO_START || seid < current->fetched_end || seid >= end) return;

    bpl_seid seids[MAX_WINDOW];
    uint32_t count = 0;
    for (; count < 2 * current->steps && count < MAX_WINDOW && count < end - seid; count++) seids[count] = seid + count;
    current->fetched_end = seid + count;
    /* If a failure matters, the read of that object meets it again. */
    bpl_status ignored = bpl_view_prefetch(view, space, seids, count);
    (void)ignored;
}
