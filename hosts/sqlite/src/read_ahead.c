#include "read_ahead.h"

#include <string.h>

enum { MAX_STEP = 8, STEPS_TO_START = 4, MAX_WINDOW = 256 };

/* A window that is too large for the cache pushes out its own start before that is read. */
enum { MEMORY_BYTES_FOR_EACH_CHUNK = 256 << 10 };

static uint32_t least(uint32_t one, uint32_t other) { return one < other ? one : other; }
static uint32_t distance(bpl_seid one, bpl_seid other) { return one < other ? other - one : one - other; }

read_ahead read_ahead_new(uint64_t memory_bytes) {
    read_ahead scans;
    uint64_t window = memory_bytes / MEMORY_BYTES_FOR_EACH_CHUNK;
    memset(&scans, 0, sizeof scans);
    scans.max_window = window > 0 && window < MAX_WINDOW ? (uint32_t)window : (uint32_t)MAX_WINDOW;
    return scans;
}

static scan *find_scan(read_ahead *scans, bpl_seid seid) {
    uint32_t at = 0;
    while (at < SCAN_COUNT && distance(seid, scans->recent[at].last) > MAX_STEP) at++;
    scan found = {seid, seid, 0, 0, 0};
    if (at < SCAN_COUNT) found = scans->recent[at];
    memmove(scans->recent + 1, scans->recent, least(at, SCAN_COUNT - 1) * sizeof found);
    scans->recent[0] = found;
    return scans->recent;
}

void read_ahead_note(read_ahead *scans, bpl_view *view, bpl_space space, bpl_seid seid, bpl_seid end) {
    scan *current = find_scan(scans, seid);
    if (seid != current->last && current->steps < MAX_WINDOW) current->steps++;
    current->last = seid;
    /* Reads that only mill about in one place are no scan. */
    uint32_t progress = least(current->steps, distance(seid, current->first));
    if (progress < STEPS_TO_START || seid - current->fetched_first < current->fetched_count || seid >= end) return;

    bpl_seid seids[MAX_WINDOW];
    int is_forward = seid > current->first;
    current->fetched_count = least(least(2 * progress, scans->max_window), is_forward ? end - seid : seid);
    current->fetched_first = is_forward ? seid : seid + 1 - current->fetched_count;
    for (uint32_t at = 0; at < current->fetched_count; at++) seids[at] = current->fetched_first + at;
    /* If a failure matters, the read of that object meets it again. */
    bpl_status ignored = bpl_view_prefetch(view, space, seids, current->fetched_count);
    (void)ignored;
}
