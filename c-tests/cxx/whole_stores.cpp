// Checks, exports, imports and salvages, and their observers.
#include "../damage.h"
#include "test.hpp"

static bpl_seid store_two_objects(const char *second) {
    Fixture f;
    auto txn = f.partition.begin();
    txn.put(f.space, BPL_ROOT, "sound");
    bpl_seid seid = txn.insert(f.space, second);
    txn.commit();
    return seid;
}

TEST(an_export_is_imported) {
    bpl_seid seid = store_two_objects("second");
    auto store = bpl::Store::open({"drive"});
    CHECK_EQ(store.export_to("plain").objects, 2);
    CHECK_THROWS(store.export_to("plain"), BPL_EXISTS, "plain");
    CHECK_EQ(bpl::Store::import_from("plain", {"a", "b"}).objects, 2);
    auto view = bpl::Store::open({"a", "b"}).open_partition("main").view();
    CHECK(view.get(*view.find_space("things"), seid) == "second");

    bpl::Observer impatient;
    impatient.on_progress = [](uint64_t, uint64_t) { throw bpl::Error(BPL_LIMIT, "too slow"); };
    CHECK_THROWS(store.backup({"copy"}, bpl::StoreOptions(), impatient), BPL_LIMIT, "too slow");
}

TEST(an_observer_hears_of_damage) {
    const char text[] = "an object that is about to be damaged";
    bpl_seid seid = store_two_objects(text);
    CHECK_EQ(damage("drive/segments.*", text, sizeof text - 1), 1);

    std::vector<bpl_seid> lost;
    bpl::Observer observer{[&](const bpl_damage &found) { lost.push_back(found.seid); }};
    bpl_totals totals = bpl::Store::salvage({"drive"}, {"rescued"}, bpl::StoreOptions(), bpl::StoreOptions(), observer);
    CHECK(totals.objects == 1 && totals.damaged == 1 && lost == std::vector{seid});

    auto store = bpl::Store::open({"drive"}, BPL_READ_ONLY);
    CHECK_THROWS(store.verify(observer), BPL_CORRUPT, "");
    CHECK(lost.size() > 1);
    CHECK_THROWS(store.verify({[](const bpl_damage &) { throw bpl::Error(BPL_IO, "no log"); }}), BPL_IO, "no log");
}
