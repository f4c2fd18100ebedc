/* An event loop that never waits in Bedplate. It commits lazily and hears when that is durable, opens a
 * file, and reads all its pages, DEPTH at a time. Usage: epoll_reads DIRECTORY */
#include <bedplate.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <unistd.h>

#define FAIL(why) (fprintf(stderr, "%s\n", why), exit(1))
#define TRY(call) ((call) == BPL_OK ? (void)0 : FAIL(bpl_last_error()))

enum { PAGES = 1000, PAGE_BYTES = 4096, DEPTH = 32 };

/* A read's tag is the number of its buffer. The other requests take the tags after those. */
enum { OPENED = DEPTH, DURABLE };

static bpl_queue *queue;
static bpl_file *file;
static char buffers[DEPTH][PAGE_BYTES];
static unsigned page_in[DEPTH], next_page, pages_read;

static void write_pages(bpl_partition *partition) {
    bpl_file_writer *writer;
    TRY(bpl_file_create(partition, "pages", 5, NULL, &writer));
    for (unsigned page = 0; page < PAGES; page++) {
        snprintf(buffers[0], PAGE_BYTES, "%u", page);
        TRY(bpl_file_append(writer, buffers[0], PAGE_BYTES));
    }
    TRY(bpl_file_publish(writer));
}

static uint64_t commit_lazily(bpl_partition *partition) {
    bpl_txn *txn;
    bpl_space space;
    uint64_t sequence;
    TRY(bpl_txn_begin(partition, BPL_WAIT, &txn));
    TRY(bpl_txn_open_space(txn, "notes", BPL_CREATE, &space));
    TRY(bpl_txn_put(txn, space, BPL_ROOT, "started", 7));
    TRY(bpl_txn_commit(txn, BPL_LAZY, &sequence));
    return sequence;
}

static void read_next_page(uint64_t buffer) {
    if (next_page == PAGES) return;
    page_in[buffer] = next_page++;
    TRY(bpl_queue_read_file(queue, file, (uint64_t)page_in[buffer] * PAGE_BYTES, buffers[buffer], PAGE_BYTES, buffer));
}

static void handle(const bpl_completion *done) {
    if (done->status != BPL_OK) FAIL(done->message);
    if (done->tag == DURABLE) {
        puts("the commit is durable");
    } else if (done->tag == OPENED) {
        file = done->file;
        for (uint64_t buffer = 0; buffer < DEPTH; buffer++) read_next_page(buffer);
    } else {
        if (strtoul(buffers[done->tag], NULL, 10) != page_in[done->tag]) FAIL("that is another page");
        pages_read++;
        read_next_page(done->tag);
    }
}

int main(int argc, char **argv) {
    const char *drives[] = {argc > 1 ? argv[1] : "epoll-store"};
    bpl_store *store;
    bpl_partition *partition;
    TRY(bpl_store_open(drives, 1, BPL_CREATE, NULL, &store));
    TRY(bpl_partition_open(store, "main", BPL_CREATE, &partition));
    write_pages(partition);

    int eventfd, loop = epoll_create1(0);
    struct epoll_event event = {EPOLLIN, {NULL}};
    TRY(bpl_queue_open(store, DEPTH + 1, &queue));
    TRY(bpl_queue_eventfd(queue, &eventfd));
    if (epoll_ctl(loop, EPOLL_CTL_ADD, eventfd, &event) != 0) FAIL(strerror(errno));

    bpl_view *view;
    TRY(bpl_queue_wait_durable(queue, commit_lazily(partition), DURABLE));
    TRY(bpl_view_open(partition, &view));
    TRY(bpl_queue_open_file(queue, view, "pages", 5, OPENED));
    bpl_view_close(view);

    while (bpl_queue_pending(queue) > 0) {
        bpl_completion done[DEPTH];
        size_t count;
        TRY(bpl_queue_flush(queue));
        /* A server's sockets would be in the same set. */
        if (epoll_wait(loop, &event, 1, -1) < 0 && errno != EINTR) FAIL(strerror(errno));
        TRY(bpl_queue_collect(queue, done, DEPTH, 0, 0, &count));
        for (size_t at = 0; at < count; at++) handle(&done[at]);
    }
    printf("%u pages read\n", pages_read);

    close(loop);
    bpl_queue_close(queue);
    bpl_file_close(file);
    bpl_partition_close(partition);
    TRY(bpl_store_close(store));
    return pages_read != PAGES;
}
