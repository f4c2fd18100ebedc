#include "read_ahead.h"

#include <string.h>

enum { MAX_STEP = 8, STEPS_TO_START = 4, MAX_WINDOW = 256 };

/* Windows that are too large for the cache push out their own start before that is read. */
enum { MEMORY_BYTES_FOR_EACH_CHUNK = 256 << 10 };

static uint32_t least(uint64_t one, uint64_t other) { return (uint32_t)(one < other ? one : other); }
static uint32_t distance(bpl_seid one, bpl_seid other) { return one < other ? other - one : one - other; }
static int is_empty(window range) { return range.first >= range.end; }

read_ahead read_ahead_new(bpl_store *store, uint64_t memory_bytes, bpl_partition *partition, bpl_space space) {
    read_ahead scans;
    uint64_t chunks = memory_bytes / MEMORY_BYTES_FOR_EACH_CHUNK;
    memset(&scans, 0, sizeof scans);
    scans.full_window = chunks > 0 ? least(chunks, MAX_WINDOW) : (uint32_t)MAX_WINDOW;
    scans.store = store;
    scans.partition = partition;
    scans.space = space;
    return scans;
}

void read_ahead_close(read_ahead *scans) {
    bpl_queue_close(scans->queue);
    scans->queue = NULL;
    memset(scans->queued, 0, sizeof scans->queued);
}

void read_ahead_pause(read_ahead *scans) {
    if (!scans->may_have_waiting) return;
    scans->may_have_waiting = 0;
    for (size_t tag = 0; tag < MAX_QUEUED; tag++)
        if (!is_empty(scans->queued[tag]) && bpl_queue_cancel(scans->queue, tag) != BPL_OK) read_ahead_close(scans);
}

static scan scan_from(bpl_seid seid) {
    scan fresh = {seid, seid, 0, {0, 0}, 0};
    return fresh;
}

static scan *find_scan(read_ahead *scans, bpl_seid seid) {
    uint32_t at = 0;
    while (at < SCAN_COUNT && distance(seid, scans->recent[at].last) > MAX_STEP) at++;
    if (at == 0) return scans->recent;
    scan found = at < SCAN_COUNT ? scans->recent[at] : scan_from(seid);
    memmove(scans->recent + 1, scans->recent, least(at, SCAN_COUNT - 1) * sizeof found);
    scans->recent[0] = found;
    return scans->recent;
}

static size_t list_seids(window range, bpl_seid seids[MAX_WINDOW]) {
    size_t count = 0;
    for (bpl_seid seid = range.first; seid < range.end; seid++) seids[count++] = seid;
    return count;
}

/* Full-grown windows lie on a grid, so that a scan that skips pages still meets those that were queued. */
static window full_window(const read_ahead *scans, int64_t number, bpl_seid end) {
    uint64_t first = number < 0 ? end : (uint64_t)number * scans->full_window;
    window range = {least(first, end), least(first + scans->full_window, end)};
    return range;
}

static void collect(read_ahead *scans, size_t least_count) {
    bpl_completion ended[MAX_QUEUED];
    size_t count;
    if (bpl_queue_collect(scans->queue, ended, MAX_QUEUED, least_count, BPL_WAIT, &count) != BPL_OK)
        read_ahead_close(scans);
    else
        for (size_t at = 0; at < count; at++) scans->queued[ended[at].tag].end = 0;
}

static void wait_for(read_ahead *scans, window range) {
    for (size_t tag = 0; tag < MAX_QUEUED; tag++)
        while (scans->queued[tag].first < range.end && range.first < scans->queued[tag].end) collect(scans, 1);
}

/* It takes a view of its own, since a queue refuses a transaction's. The two differ only in pages that
 * were written lately. */
static int enqueue(read_ahead *scans, window range) {
    size_t tag = 0;
    while (tag < MAX_QUEUED && !is_empty(scans->queued[tag])) tag++;
    bpl_view *view;
    if (tag == MAX_QUEUED || bpl_view_open(scans->partition, &view) != BPL_OK) return 0;
    bpl_seid seids[MAX_WINDOW];
    int is_queued = bpl_queue_prefetch(scans->queue, view, scans->space, seids, list_seids(range, seids), tag) == BPL_OK;
    bpl_view_close(view);
    if (is_queued) scans->queued[tag] = range;
    scans->may_have_waiting |= is_queued;
    return is_queued;
}

/* A scan earns one more window ahead for each that it has read. */
static void queue_ahead(read_ahead *scans, scan *current, uint32_t progress, int direction, bpl_seid end) {
    if (!scans->queue && bpl_queue_open(scans->store, MAX_QUEUED, &scans->queue) != BPL_OK) return;
    collect(scans, 0);
    if (current->queued_count > 0) current->queued_count--;
    while (scans->queue && current->queued_count < least(progress / scans->full_window, WINDOWS_AHEAD)) {
        int64_t number = current->last / scans->full_window + direction * (int64_t)(current->queued_count + 1);
        window range = full_window(scans, number, end);
        if (is_empty(range) || !enqueue(scans, range)) break;
        current->queued_count++;
    }
    if (scans->queue) collect(scans, 0);
}

static window window_at(const read_ahead *scans, bpl_seid seid, uint32_t count, int is_forward, bpl_seid end) {
    if (count >= scans->full_window) return full_window(scans, seid / scans->full_window, end);
    window forward = {seid, least((uint64_t)seid + count, end)}, backward = {seid + 1 - least(count, seid), seid + 1};
    return is_forward ? forward : backward;
}

void read_ahead_note(read_ahead *scans, bpl_view *view, bpl_seid seid, bpl_seid end) {
    scan *current = find_scan(scans, seid);
    if (seid != current->last && current->steps < WINDOWS_AHEAD * MAX_WINDOW) current->steps++;
    current->last = seid;
    if (seid >= end || (seid >= current->fetched.first && seid < current->fetched.end)) return;
    int is_forward = seid > current->first;
    /* One that has turned round is a new scan. */
    if (!is_empty(current->fetched) && is_forward != (seid >= current->fetched.end)) *current = scan_from(seid);
    /* Reads that only mill about in one place are no scan. */
    uint32_t progress = least(current->steps, distance(seid, current->first));
    if (progress < STEPS_TO_START) return;

    window range = window_at(scans, seid, 2 * progress, is_forward, end);
    if (progress >= scans->full_window) queue_ahead(scans, current, progress, is_forward ? 1 : -1, end);
    wait_for(scans, range);
    bpl_seid seids[MAX_WINDOW];
    bpl_status ignored = bpl_view_prefetch(view, scans->space, seids, list_seids(range, seids));
    (void)ignored;
    current->fetched.first = range.first - (is_forward ? least(MAX_STEP, range.first) : 0);
    current->fetched.end = least((uint64_t)range.end + (is_forward ? 0 : MAX_STEP), end);
}
