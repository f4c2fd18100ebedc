/* PSpaces: many objects, large ones, many PSpaces, and large working sets. */
#include "sweep.h"

static bpl_pspace *open_pspace(Fixture &f, const std::string &name) {
    bpl_pspace *pspace;
    OK(bpl_pspace_open(f.partition, name.c_str(), BPL_CREATE, nullptr, &pspace));
    return pspace;
}

static bpl_ptxn *begin(bpl_pspace *pspace) {
    bpl_ptxn *txn;
    OK(bpl_ptxn_begin(pspace, BPL_WAIT, &txn));
    return txn;
}

static void commit(bpl_ptxn *txn) { OK(bpl_ptxn_commit(txn, BPL_LAZY)); }

static void touch(bpl_pspace *pspace) {
    bpl_ptxn *txn = begin(pspace);
    OK(bpl_ptxn_put(txn, BPL_ROOT, "x", 1));
    commit(txn);
}

static void objects(size_t count) {
    Fixture f;
    bpl_pspace *pspace = open_pspace(f, "scene");
    bpl_ptxn *txn = begin(pspace);
    bpl_oid first;
    bpl_slice object;
    OK(bpl_ptxn_allocate(txn, count, &first));
    EACH("put, one transaction", count, OK(bpl_ptxn_put(txn, first + i, payload(90), 90)));
    ONCE("commit, sync", count, commit(txn); OK(bpl_pspace_sync(pspace)));
    f.settle();
    REPEAT("begin, get, abort", OK(bpl_ptxn_begin(pspace, BPL_WAIT, &txn));
           OK(bpl_ptxn_get(txn, first + scattered(i, count), &object)); bpl_ptxn_abort(txn));
    EACH("update, commit", count, OK(bpl_ptxn_update(txn = begin(pspace), first + scattered(i, count), 7, "x", 1)); OK(bpl_ptxn_commit(txn, BPL_LAZY)));
    OK(bpl_pspace_sync(pspace));
    f.settle();
    REPEAT("put, commit, flush", touch(pspace); OK(bpl_pspace_flush(pspace)));
    txn = begin(pspace);
    ONCE("delete, abort", count, for (size_t i = 0; i < count; i++) OK(bpl_ptxn_delete(txn, first + i)); bpl_ptxn_abort(txn));
    OK(bpl_pspace_close(pspace));
    ONCE("drop", count, OK(bpl_partition_drop_pspace(f.partition, "scene")));
}

static void sizes(size_t bytes) {
    Fixture f;
    bpl_pspace *pspace = open_pspace(f, "scene");
    unsigned char *data = payload(bytes), part[100];
    bpl_ptxn *txn;
    bpl_slice object;
    size_t got;
    REPEAT_UNITS("put, commit, flush, a KiB", bytes / KiB, OK(bpl_ptxn_put(txn = begin(pspace), BPL_ROOT, data, bytes));
                 commit(txn); OK(bpl_pspace_flush(pspace)));
    f.settle();
    REPEAT("read 100 B", OK(bpl_ptxn_read(txn = begin(pspace), BPL_ROOT, scattered(i, bytes), part, sizeof part, &got)); bpl_ptxn_abort(txn));
    auto update = [&](size_t i) { OK(bpl_ptxn_update(txn = begin(pspace), BPL_ROOT, scattered(i, bytes), "x", 1)); };
    ONCE("first update, a KiB", bytes / KiB, update(0); commit(txn));
    REPEAT("update a byte, commit", update(i); commit(txn));
    REPEAT("update a byte, get, commit", update(i); OK(bpl_ptxn_get(txn, BPL_ROOT, &object)); commit(txn));
    OK(bpl_pspace_close(pspace));
}

static void many(size_t count) {
    Fixture f;
    std::vector<bpl_pspace *> pspaces(count);
    EACH("create", count, OK(bpl_pspace_open(f.partition, name_of(i).c_str(), BPL_CREATE, nullptr, &pspaces[i])));
    EACH("first put, commit", count, touch(pspaces[i]));
    OK(bpl_store_sync(f.store));
    f.settle();
    REPEAT("put, commit", touch(pspaces[scattered(i, count)]));
    OK(bpl_store_sync(f.store));
    REPEAT("put, commit, flush", touch(pspaces[i % count]); OK(bpl_pspace_flush(pspaces[i % count])));
    REPEAT("a store commit beside them", f.load(1, 90));
    REPEAT_UNITS("list", count, size_t seen = 0; OK(bpl_partition_list_pspaces(f.partition, count_item, &seen)); CHECK(seen == count));
    bpl_view *view = f.view();
    bpl_space space;
    REPEAT("find in a view", OK(bpl_view_find_pspace(view, name_of(i % count).c_str(), 0, &space)));
    bpl_view_close(view);
    EACH("close", count, OK(bpl_pspace_close(pspaces[i])));
    REPEAT("open, close", OK(bpl_pspace_close(open_pspace(f, name_of(i % count)))));
    bpl_uuid site;
    REPEAT("site", OK(bpl_store_site(f.store, &site)));
    REPEAT("take_new_site", OK(bpl_store_take_new_site(f.store, &site)));
    EACH("drop", std::min<size_t>(count, 100), OK(bpl_partition_drop_pspace(f.partition, name_of(i).c_str())));
}

static void working_set(size_t count) {
    Fixture f;
    bpl_pspace *pspace = open_pspace(f, "scene");
    const bpl_uuid *uuids = reinterpret_cast<bpl_uuid *>(payload(count * sizeof(bpl_uuid)));
    std::vector<uint32_t> table(count);
    bpl_ptxn *txn;
    bpl_oid oid;
    bpl_space_info info;
    ONCE("map, commit, sync", count, OK(bpl_ptxn_map_spaces(txn = begin(pspace), uuids, count, table.data())); commit(txn); OK(bpl_pspace_sync(pspace)));
    f.settle();
    REPEAT("describe", txn = begin(pspace); OK(bpl_ptxn_space(txn, i % bpl_ptxn_space_count(txn), &info)); bpl_ptxn_abort(txn));
    auto create = [&](size_t i) { return bpl_oid(i % count) << 32 | (2 + i / count); };
    REPEAT("remote creation, commit, flush", OK(bpl_oid_translate(table.data(), count, create(i), &oid));
           OK(bpl_ptxn_apply_creation(txn = begin(pspace), oid, 1)); OK(bpl_ptxn_put(txn, oid, "x", 1)); commit(txn); OK(bpl_pspace_flush(pspace)));
    REPEAT("allocate, commit", OK(bpl_ptxn_allocate(txn = begin(pspace), 1, &oid)); commit(txn));
    REPEAT("allocate_in, commit, export", OK(bpl_ptxn_allocate_in(txn = begin(pspace), 0, 1, &oid)); commit(txn); OK(bpl_pspace_export(pspace, oid, nullptr)));
    ONCE("close, open", count, OK(bpl_pspace_close(pspace)); pspace = open_pspace(f, "scene"));
    OK(bpl_pspace_close(pspace));
    ONCE("drop", count, OK(bpl_partition_drop_pspace(f.partition, "scene")));
}

static Area area{
    {"pspace_objects", "objects", 100000, 1000000, objects},
    {"pspace_medium", "bytes", 70001, 700010, sizes},
    {"pspace_huge", "bytes", 10000019, 100000190, sizes},
    {"pspaces", "PSpaces", 1000, 10000, many},
    {"working_set", "Spaces", 6500, 65000, working_set},
};
