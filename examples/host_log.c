/* A host's own log on bpl_sut. Each event is durable when it is acknowledged, the newest few segments
 * of history are kept, and the log carries on from where it was after any crash.
 *
 *     host_log DIRECTORY [EVENTS]
 */
#include <bedplate.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SEGMENT_BYTES = 64 << 10, KEPT_SEGMENTS = 4, EVENTS_PER_CHECKPOINT = 50 };

/* One to a block, so that a torn write cannot harm an earlier event. The last event in a segment
 * names the next segment, which is how recovery finds those that no checkpoint knows of. */
typedef struct frame {
    uint64_t number;
    uint64_t next_incarnation;
    bpl_segment next_segment;
    char text[40];
    uint32_t checksum;
} frame;

/* All of the host's state. It is also the root record. */
typedef struct log_state {
    uint64_t events;
    uint64_t incarnation; /* of the tail, which stays reserved */
    bpl_segment tail;
    uint32_t offset;
    uint64_t sealed;
    bpl_segment kept[KEPT_SEGMENTS];
} log_state;

static void must(bpl_status status) {
    if (status == BPL_OK) return;
    fprintf(stderr, "%s: %s\n", bpl_status_name(status), bpl_last_error());
    exit(1);
}

static uint32_t checksum_at_tail(const log_state *log, const frame *event) {
    return bpl_sut_checksum(log->tail, log->offset, log->incarnation, event, offsetof(frame, checksum));
}

static int is_last_in_segment(const log_state *log) {
    return log->offset + BPL_SUT_BLOCK_BYTES == SEGMENT_BYTES;
}

/* What an event does to the state and the table, whether it is new or replayed. */
static void apply(bpl_sut *sut, log_state *log, const frame *event) {
    log->events++;
    if (!is_last_in_segment(log)) {
        log->offset += BPL_SUT_BLOCK_BYTES;
        return;
    }
    /* Live bytes keep the full segment from now on. The oldest is free after the next checkpoint. */
    bpl_segment *oldest = &log->kept[log->sealed % KEPT_SEGMENTS];
    bpl_sut_change changes[2] = {{log->tail, SEGMENT_BYTES}, {*oldest, -SEGMENT_BYTES}};
    must(bpl_sut_adjust(sut, changes, log->sealed++ < KEPT_SEGMENTS ? 1 : 2));
    must(bpl_sut_release(sut, log->tail));
    *oldest = log->tail;
    log->tail = event->next_segment;
    log->incarnation = event->next_incarnation;
    log->offset = 0;
}

static void append(bpl_sut *sut, log_state *log, const char *text) {
    frame event;
    memset(&event, 0, sizeof event);
    event.number = log->events;
    snprintf(event.text, sizeof event.text, "%s", text);
    if (is_last_in_segment(log)) {
        bpl_segment_info next;
        must(bpl_sut_allocate(sut, NULL, &next));
        event.next_segment = next.segment;
        event.next_incarnation = next.incarnation;
    }
    event.checksum = checksum_at_tail(log, &event);
    must(bpl_sut_write(sut, log->tail, log->offset, &event, sizeof event, BPL_DURABLE));
    apply(sut, log, &event);
    if (log->events % EVENTS_PER_CHECKPOINT == 0) must(bpl_sut_checkpoint(sut, log, sizeof *log));
}

static void start(bpl_sut *sut, log_state *log) {
    bpl_segment_info first;
    must(bpl_sut_allocate(sut, NULL, &first));
    memset(log, 0, sizeof *log);
    log->tail = first.segment;
    log->incarnation = first.incarnation;
    must(bpl_sut_checkpoint(sut, log, sizeof *log));
}

/* Replays what follows the checkpoint. This log takes the first bad checksum as its end; one that must
 * tell damage from a torn write would also look for a sound frame beyond it. */
static void recover(bpl_sut *sut, log_state *log) {
    must(bpl_sut_adopt(sut, log->tail, 0, log->incarnation));
    for (;;) {
        frame event;
        must(bpl_sut_read(sut, log->tail, log->offset, &event, sizeof event));
        if (event.checksum != checksum_at_tail(log, &event) || event.number != log->events) break;
        if (is_last_in_segment(log)) must(bpl_sut_adopt(sut, event.next_segment, 0, event.next_incarnation));
        apply(sut, log, &event);
    }
    must(bpl_sut_sync(sut)); /* a killed process may have left its last event unsynced */
}

int main(int argc, char **argv) {
    if (argc < 2) {
        fputs("usage: host_log DIRECTORY [EVENTS]\n", stderr);
        return 2;
    }
    const char *dirs[] = {argv[1]};
    bpl_sut_options options = BPL_SUT_OPTIONS_INIT;
    options.segment_bytes = SEGMENT_BYTES;
    options.capacity_bytes = 16 * SEGMENT_BYTES;
    bpl_sut *sut;
    must(bpl_sut_open(dirs, 1, BPL_CREATE, &options, &sut));

    log_state log;
    bpl_slice record;
    must(bpl_sut_root_record(sut, &record));
    if (record.len == sizeof log) {
        memcpy(&log, record.data, sizeof log);
        recover(sut, &log);
    } else {
        start(sut, &log);
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    printf("recovered %llu\n", (unsigned long long)log.events);

    for (long left = argc > 2 ? atol(argv[2]) : 100; left > 0; left--) {
        append(sut, &log, "something happened");
        printf("acknowledged %llu\n", (unsigned long long)log.events);
    }
    bpl_sut_close(sut);
    return 0;
}
