// Owners end their handles once, in any order, and what would dangle does not compile.
#include <algorithm>
#include <thread>

#include "test.hpp"

template <class... Owners>
constexpr bool are_move_only =
    ((!std::is_copy_constructible_v<Owners> && !std::is_copy_assignable_v<Owners> &&
      std::is_nothrow_move_constructible_v<Owners> && std::is_nothrow_move_assignable_v<Owners>) && ...);
static_assert(are_move_only<bpl::Pool, bpl::Cache, bpl::Buffer, bpl::Store, bpl::Partition, bpl::Txn, bpl::View,
                            bpl::PSpace, bpl::PTxn, bpl::File, bpl::FileWriter, bpl::Queue, bpl::Sut>);
static_assert(sizeof(bpl::View) == sizeof(void *) && sizeof(bpl::Txn) == sizeof(void *));

#define NEEDS_A_NAMED(Type, call)                                                                           \
    do {                                                                                                    \
        auto use = [](auto &&owner) -> decltype(void(std::forward<decltype(owner)>(owner).call)) {};        \
        static_assert(std::is_invocable_v<decltype(use), Type &> && !std::is_invocable_v<decltype(use), Type>); \
    } while (0)

[[maybe_unused]] static void temporaries_lend_nothing() {
    NEEDS_A_NAMED(bpl::View, borrow(bpl_space{}, 1));
    NEEDS_A_NAMED(bpl::View, pin(bpl_space{}, 1));
    NEEDS_A_NAMED(bpl::View, seids(bpl_space{}));
    NEEDS_A_NAMED(bpl::View, objects(bpl_space{}));
    NEEDS_A_NAMED(bpl::View, files());
    NEEDS_A_NAMED(bpl::Txn, objects(bpl_space{}));
    NEEDS_A_NAMED(bpl::File, range(0, nullptr, 0));
    NEEDS_A_NAMED(bpl::PTxn, borrow(1));
    NEEDS_A_NAMED(bpl::Buffer, data());
}

TEST(owners_go_in_any_order) {
    std::array<int, 4> order = {0, 1, 2, 3};
    Fixture{};
    do {
        auto store = bpl::Store::open({"drive"});
        auto partition = store.open_partition("main");
        auto pspace = partition.open_pspace("memory", BPL_CREATE);
        auto txn = pspace.begin();
        for (int next : order) {
            CHECK_THROWS(bpl::Store::open({"drive"}), BPL_BUSY, "drive");
            if (next == 0) store.reset();
            if (next == 1) partition.reset();
            if (next == 2) pspace.reset();
            if (next == 3) txn.put(BPL_ROOT, "kept"), txn.commit(BPL_LAZY);
        }
    } while (std::next_permutation(order.begin(), order.end()));
    auto store = bpl::Store::open({"drive"});
    CHECK(store.open_partition("main").open_pspace("memory").begin().get(BPL_ROOT) == "kept");
}

TEST(any_last_owner_closes_the_store) {
    auto check_closed_by = [](auto owner, auto end) {
        CHECK_THROWS(bpl::Store::open({"drive"}), BPL_BUSY, "drive");
        end(owner);
        bpl::Store::open({"drive"}).close();
    };
    auto reset = [](auto &owner) { owner.reset(); };
    // Apart, because a temporary lives until the end of its statement.
    auto from = [](auto open) { return open(Fixture()); };
    check_closed_by(from([](Fixture f) { return f.partition.view(); }), reset);
    check_closed_by(from([](Fixture f) { return f.partition.begin(); }), [](auto &txn) { txn.commit(); });
    check_closed_by(from([](Fixture f) { return f.partition.create_file("key"); }), [](auto &file) { file.publish(); });
    check_closed_by(from([](Fixture f) { return *f.partition.view().open_file("key"); }), reset);
    check_closed_by(from([](Fixture f) { return f.store.queue(4); }), reset);
    check_closed_by(from([](Fixture f) { return f.store.sut(); }), reset);
}

TEST(owners_go_on_several_threads) {
    for (int round = 0; round < 10; round++) {
        Fixture f;
        std::vector<std::thread> threads;
        for (int i = 0; i < 3; i++) threads.emplace_back([view = f.partition.view()]() mutable { view.reset(); });
        f.partition.reset(), f.store.reset();
        for (std::thread &thread : threads) thread.join();
    }
    bpl::Store::open({"drive"}).close();
}

TEST(assignment_ends_the_old_handle) {
    Fixture f("first");
    f = Fixture("second");
    bpl::Store::open({"first"}).close();
    CHECK_THROWS(f.store.close(), BPL_BUSY, "open handles");
    CHECK(f.store);
    f.partition = {};
    f.store.close();
    CHECK(!f.store);
}

TEST(errors_carry_status_and_message) {
    CHECK_THROWS(bpl::Store::open({"nowhere", "neither"}), BPL_NOT_FOUND, "BPL_NOT_FOUND: ");
    bpl::StoreOptions options;
    options.memory_bytes = 1;
    CHECK_THROWS(bpl::Store::open({"drive"}, BPL_CREATE, options), BPL_INVALID, "memory");

    Fixture f;
    CHECK_THROWS(f.store.open_partition(std::string("main\0other", 10)), BPL_INVALID, "zero byte");
    CHECK_THROWS(bpl::Store::open({std::string("drive\0other", 11)}), BPL_INVALID, "zero byte");
    auto txn = f.partition.begin();
    CHECK_THROWS(f.partition.begin(0), BPL_BUSY, "");
    txn.commit();
    CHECK_THROWS(txn.put(f.space, BPL_ROOT, "late"), BPL_INVALID, "NULL");
    CHECK_THROWS(txn.get(f.space, BPL_ROOT), BPL_INVALID, "NULL");
    CHECK_THROWS(txn.commit(), BPL_INVALID, "NULL");
}
