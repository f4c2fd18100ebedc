/* Checking and copying a whole store. */
#include "sweep.h"

/* The unit is one of `count` things. An export makes a plain file of each, so it is left out where there are many. */
static void copy(Fixture &f, size_t count, bool exports) {
    const char *backup[] = {"backup"}, *imported[] = {"imported"}, *salvaged[] = {"salvaged"};
    f.reopen();
    ONCE("check", count, OK(bpl_store_check(f.store, nullptr, nullptr)));
    ONCE("backup", count, OK(bpl_store_backup(f.store, backup, 1, nullptr, nullptr, nullptr)));
    ONCE("salvage", count, OK(bpl_store_salvage(backup, 1, nullptr, salvaged, 1, nullptr, nullptr, nullptr)));
    if (!exports) return;
    ONCE("export", count, OK(bpl_store_export(f.store, "export", nullptr, nullptr)));
    ONCE("import", count, OK(bpl_store_import("export", imported, 1, nullptr, nullptr, nullptr)));
}

template <size_t bytes, size_t stride, bool exports> static void objects(size_t count) {
    Fixture f;
    f.load(count, bytes, stride);
    copy(f, count, exports);
}

static void names(size_t count) {
    Fixture f;
    bpl_txn *txn = f.begin();
    for (size_t i = 0; i < count; i++) {
        bpl_space space;
        OK(bpl_txn_open_space(txn, name_of(i).c_str(), BPL_CREATE, &space));
        OK(bpl_txn_put(txn, space, BPL_ROOT, "x", 1));
        f.put_file(txn, name_of(i), 150);
    }
    commit(txn);
    copy(f, count, false);
}

static Area area{
    {"copy_dense", "objects of 90 B", 100000, 1000000, objects<90, 1, false>},
    {"copy_sparse", "objects, 9,973 Seids apart", 1000, 10000, objects<90, 9973, true>},
    {"copy_large", "objects of 3 MB", 7, 70, objects<3000000, 1, true>},
    {"copy_names", "Spaces and files", 3000, 30000, names},
};
