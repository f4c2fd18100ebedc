/* Stores an object durably and reads it back. Usage: hello DIRECTORY */
#include <bedplate.h>
#include <stdio.h>

#define TRY(call) if ((call) != BPL_OK) return fprintf(stderr, "%s\n", bpl_last_error()), 1

int main(int argc, char **argv) {
    const char *drives[] = {argc > 1 ? argv[1] : "hello-store"};
    bpl_store *store;
    bpl_partition *partition;
    TRY(bpl_store_open(drives, 1, BPL_CREATE, NULL, &store));
    TRY(bpl_partition_open(store, "main", BPL_CREATE, &partition));

    bpl_txn *txn;
    bpl_space space;
    TRY(bpl_txn_begin(partition, BPL_WAIT, &txn));
    TRY(bpl_txn_open_space(txn, "greetings", BPL_CREATE, &space));
    TRY(bpl_txn_put(txn, space, BPL_ROOT, "Hello, Bedplate", 15));
    TRY(bpl_txn_commit(txn, BPL_DURABLE, NULL));

    bpl_view *view;
    bpl_slice object;
    TRY(bpl_view_open(partition, &view));
    TRY(bpl_view_get(view, space, BPL_ROOT, &object));
    printf("%.*s\n", (int)object.len, (const char *)object.data);
    bpl_view_close(view);
    bpl_partition_close(partition);
    TRY(bpl_store_close(store));
    return 0;
}
