/* Bedplate's striped files, with default options, on one drive or on the emulated ones. */
#include <bedplate.h>

#include "files.h"

#ifndef SLOW_DRIVES_USED
#define SLOW_DRIVES_USED 4
#endif

static bpl_store *store;
static bpl_partition *partition;
static bpl_file_writer *writer;
static bpl_file *file;

void files_open(int on_slow_drives) {
    const char *disk[] = {"store"}, *slow[] = {"drive0", "drive1", "drive2", "drive3"};
    REQUIRE_BEDPLATE(bpl_store_open(on_slow_drives ? slow : disk, on_slow_drives ? SLOW_DRIVES_USED : 1, BPL_CREATE, NULL, &store));
    REQUIRE_BEDPLATE(bpl_partition_open(store, "bench", BPL_CREATE, &partition));
}

void files_close(void) {
    bpl_partition_close(partition);
    REQUIRE_BEDPLATE(bpl_store_close(store));
}

void file_create(const char *name) { REQUIRE_BEDPLATE(bpl_file_create(partition, name, strlen(name), NULL, &writer)); }
void file_append(const void *data, size_t len) { REQUIRE_BEDPLATE(bpl_file_append(writer, data, len)); }
void file_publish(void) { REQUIRE_BEDPLATE(bpl_file_publish(writer)); }

void file_open(const char *name) {
    bpl_view *view;
    REQUIRE_BEDPLATE(bpl_view_open(partition, &view));
    REQUIRE_BEDPLATE(bpl_file_open(view, name, strlen(name), &file));
    bpl_view_close(view);
}

size_t file_read(uint64_t offset, void *into, size_t len) {
    size_t got;
    REQUIRE_BEDPLATE(bpl_file_read(file, offset, into, len, &got));
    return got;
}

void file_close(void) { bpl_file_close(file); }
