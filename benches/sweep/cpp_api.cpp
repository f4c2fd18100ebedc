/* The hot calls through bedplate.h and through bedplate.hpp, in turn. */
#include <bedplate.hpp>

#include "sweep.h"

static void both(size_t count) {
    Fixture f;
    f.load(count, 90);
    f.settle();
    bpl::Partition partition(std::exchange(f.partition, nullptr));
    bpl::PSpace pspace = partition.open_pspace("scene", BPL_CREATE);
    bpl::PoolResource resource;
    const bpl::Pool &pool = resource.pool();
    std::pmr::memory_resource *volatile unknown = &resource;
    std::string_view bytes(reinterpret_cast<char *>(payload(90)), 90);
    bpl_slice object;
    bpl_txn *txn;
    bpl_ptxn *ptxn;
    uint64_t seed = 1;
    auto any = [&] { return 1 + bench_below(&seed, count); };
    REPEAT("alloc, free: C", void *memory = bpl_alloc(pool.handle(), 100); CHECK(memory); bpl_free(memory));
    REPEAT("alloc, free: C++", pool.free(pool.alloc(100)));
    REPEAT("alloc, free: pmr", unknown->deallocate(unknown->allocate(100), 100));
    {
        bpl::View view = partition.view();
        for (size_t i = 0; i < count; i++) CHECK(view.borrow(f.space, 1 + i));
        REPEAT("get: C", OK(bpl_view_get(view.handle(), f.space, any(), &object)); CHECK(object.len == 90));
        REPEAT("get: C++", CHECK(view.borrow(f.space, any())->size() == 90));
        bpl_seid seids[256];
        char into[91];
        size_t got;
        REPEAT_UNITS("list, prefetch, read: C", count, for (size_t listed = 256, from = 0; listed == 256; from = seids[255] + 1) {
            OK(bpl_view_list(view.handle(), f.space, from, seids, 256, &listed));
            OK(bpl_view_prefetch(view.handle(), f.space, seids, listed));
            for (size_t at = 0; at < listed; at++) OK(bpl_view_read(view.handle(), f.space, seids[at], 0, into, 91, &got));
        });
        REPEAT_UNITS("range-for: C++", count, for (auto [seid, found] : view.objects(f.space)) CHECK(seid && found.size() == 90));
    }
    REPEAT("open a view, close: C", bpl_view *view; OK(bpl_view_open(partition.handle(), &view)); bpl_view_close(view));
    REPEAT("open a view, close: C++", CHECK(partition.view()));
    REPEAT("put, commit: C", OK(bpl_txn_begin(partition.handle(), BPL_WAIT, &txn));
           OK(bpl_txn_put(txn, f.space, any(), bytes.data(), bytes.size())); commit(txn));
    f.settle();
    REPEAT("put, commit: C++", bpl::Txn own = partition.begin(); own.put(f.space, any(), bytes); own.commit(BPL_LAZY));
    f.settle();
    REPEAT("PSpace put, commit: C", OK(bpl_ptxn_begin(pspace.handle(), BPL_WAIT, &ptxn));
           OK(bpl_ptxn_put(ptxn, BPL_ROOT, bytes.data(), bytes.size())); OK(bpl_ptxn_commit(ptxn, BPL_LAZY)));
    REPEAT("PSpace put, commit: C++", bpl::PTxn own = pspace.begin(); own.put(BPL_ROOT, bytes); own.commit(BPL_LAZY));
}

static Area area{{"cpp_api", "objects", 10000, 100000, both}};
