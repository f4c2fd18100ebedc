/* No name in a store makes the archive example write outside its target directory. */
#include "check.h"

#define main archive_main
#include "../examples/archive.c"
#undef main

static void put_entry(bpl_txn *txn, uint32_t depth, uint32_t mode, const char *name, const char *target) {
    entry item;
    bpl_seid seid;
    bpl_file_writer *writer;
    memset(&item, 0, sizeof item);
    item.depth = depth, item.mode = mode | 0700;
    strcpy(stpcpy(item.text, name) + 1, target);
    CHECK_OK(bpl_txn_allocate(txn, space, 1, &seid));
    CHECK_OK(bpl_txn_put(txn, space, seid, &item, stored_bytes(&item)));
    CHECK_OK(bpl_file_create(partition, &seid, sizeof seid, NULL, &writer));
    CHECK_OK(bpl_txn_publish_file(txn, writer));
    seid++;
    CHECK_OK(bpl_txn_put(txn, space, BPL_ROOT, &seid, sizeof seid));
}

/* Extracts a link called "link", one more entry, and a file called "escaped". Returns the exit status. */
static int extract_with(const char *target, uint32_t mode, const char *name, uint32_t last_depth) {
    static int round;
    char drive[32], output[32];
    snprintf(drive, sizeof drive, "drive%d", ++round);
    snprintf(output, sizeof output, "output%d", round);
    const char *arguments[] = {"archive", "extract", output, drive};
    drives = &arguments[3], drive_count = 1;

    bpl_txn *txn;
    open_store(BPL_CREATE);
    CHECK_OK(bpl_txn_begin(partition, BPL_WAIT, &txn));
    CHECK_OK(bpl_txn_open_space(txn, "entries", BPL_CREATE, &space));
    put_entry(txn, 1, S_IFLNK, "link", target);
    put_entry(txn, 1, mode, name, "..");
    put_entry(txn, last_depth, S_IFREG, "escaped", "");
    CHECK_OK(bpl_txn_commit(txn, BPL_DURABLE, NULL));
    bpl_partition_close(partition);
    CHECK_OK(bpl_store_close(store));

    int status;
    if (fork() == 0) _exit(archive_main(4, (char **)arguments));
    CHECK(wait(&status) > 0 && WIFEXITED(status));
    CHECK(access("escaped", F_OK) != 0);
    return WEXITSTATUS(status);
}

int main(void) {
    CHECK_EQ(extract_with("..", S_IFDIR, "harmless", 2), 0);
    CHECK_EQ(extract_with("..", S_IFDIR, "..", 2), 1);
    CHECK_EQ(extract_with("..", S_IFREG, "../escaped", 1), 1);
    CHECK_EQ(extract_with("..", S_IFREG, "link/escaped", 1), 1);
    CHECK_EQ(extract_with("..", S_IFDIR, "link", 2), 1);
    CHECK_EQ(extract_with("..", S_IFLNK, "other", 2), 1);
    CHECK_EQ(extract_with("../escaped", S_IFREG, "link", 1), 1);
    return 0;
}
