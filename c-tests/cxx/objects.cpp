// Transactions, views, ranges and PSpaces.
#include "test.hpp"

TEST(transactions_abort_unless_committed) {
    Fixture f;
    f.partition.begin().put(f.space, BPL_ROOT, "dropped");
    CHECK(!f.partition.view().get(f.space, BPL_ROOT));

    auto txn = f.partition.begin(0);
    CHECK_THROWS(txn.put_in_place(f.space, BPL_ROOT, 8, [](char *) { throw bpl::Error(BPL_IO, "half"); }), BPL_IO, "half");
    CHECK(!txn);

    txn = f.partition.begin(0);
    txn.put_in_place(f.space, BPL_ROOT, 2, [](char *bytes) { bytes[1] = 'x'; });
    bpl_seid empty = txn.insert(f.space, {});
    auto other = f.store.open_partition("other", BPL_CREATE).begin();
    other.open_space("more", BPL_CREATE);
    uint64_t sequence = bpl::commit_many({txn, other});
    CHECK(!txn && !other && f.store.durable_sequence() >= sequence);

    auto view = f.partition.view();
    CHECK(view.borrow(f.space, BPL_ROOT) == std::string_view("\0x", 2));
    CHECK(view.get(f.space, empty) == "" && view.pin(f.space, empty) == "" && !view.borrow(f.space, empty + 1));
    CHECK(view.find_space("things")->id == f.space.id && !view.find_space("more"));
    CHECK(view.spaces().size() == 1 && view.spaces()[0].first == "things");
    CHECK(f.store.partitions() == std::vector<std::string>({"main", "other"}));
    CHECK_EQ(f.store.backup({"copy"}).objects, 2);
    CHECK_EQ(bpl::Store::open({"copy"}).verify().objects, 2);
}

TEST(ranges_give_every_object_once) {
    Fixture f;
    std::map<bpl_seid, std::string> model;
    auto txn = f.partition.begin();
    txn.reserve_before(f.space, UINT32_MAX);
    // The counts lie on both sides of each batch's size, and the last Seid of all is in use.
    for (size_t count : {0, 1, 63, 64, 65, 255, 256, 257, 512}) {
        for (size_t i = model.size(); i < count; i++) {
            bpl_seid seid = UINT32_MAX - 1 - bpl_seid(i) * 100003;
            txn.put(f.space, seid, model[seid] = std::string(i == 70 ? 300000 : i * 7 % 300, char(i)));
        }
        std::map<bpl_seid, std::string> seen;
        for (auto [seid, bytes] : txn.objects(f.space)) {
            CHECK(txn.borrow(f.space, UINT32_MAX - 1));
            CHECK(seen.emplace(seid, bytes).second);
        }
        CHECK(seen == model);
        auto seids = txn.seids(f.space);
        CHECK(std::equal(seids.begin(), seids.end(), model.begin(), model.end(),
                         [](bpl_seid seid, auto &entry) { return seid == entry.first; }));
    }

    size_t steps = 0;
    for (auto object : txn.objects(f.space)) steps++, txn.erase(f.space, object.seid + 100003);
    CHECK_EQ(steps, 256);
    auto outlast = [&] {
        for ([[maybe_unused]] auto object : txn.objects(f.space)) txn.abort();
    };
    CHECK_THROWS(outlast(), BPL_INVALID, "NULL");
}

TEST(loops_do_not_chase_their_own_writes) {
    Fixture f;
    for (size_t count : {10, 300}) {
        auto txn = f.partition.begin();
        bpl_seid first = txn.next_seid(f.space);
        for (size_t i = 0; i < count; i++) {
            txn.insert(f.space, "original");
            txn.publish(f.partition.create_file(std::to_string(i)));
        }
        size_t steps = 0;
        for (auto object : txn.objects(f.space)) {
            CHECK(++steps <= count);
            txn.insert(f.space, object.bytes);
        }
        CHECK_EQ(steps, count);
        for (bpl_seid seid : txn.seids(f.space)) {
            CHECK_EQ((seid - first) % 2, 0);
            txn.erase(f.space, seid + 1);
        }
        for (auto &file : txn.files()) txn.rename_file(file.key, "z" + file.key);
        CHECK(txn.files("z").size() == count && txn.files("zz").empty());
        CHECK(txn.files({}, "z1", 2).size() == 2 && txn.files({}, "z1", 1).at(0).key == "z1");
    }
}

TEST(pspaces_exchange_objects) {
    Fixture here("here"), there("there");
    auto sender = here.partition.open_pspace("shared", BPL_CREATE);
    auto txn = sender.begin();
    for (size_t len : {0, 255, 256, 257, 1024, 5000}) {
        std::string bytes(len, 'a');
        if (len) bytes.back() = 'z';
        CHECK(txn.get(txn.insert(bytes)) == bytes);
    }
    const uint16_t number = 0x4242;
    bpl_oid oid = txn.insert("a..d");
    txn.update(oid, 1, bpl::bytes_of(number));
    CHECK(txn.borrow(oid) == "aBBd" && !txn.get(BPL_ROOT));
    std::vector<bpl_uuid> uuids;
    for (bpl_space_info space : txn.working_set()) uuids.push_back(space.uuid);
    txn.commit(BPL_LAZY);
    sender.export_oid(oid);
    sender.begin().erase(oid);
    CHECK(sender.begin(0).get(oid) == "aBBd");

    auto receiver = there.partition.open_pspace("shared", BPL_CREATE);
    txn = receiver.begin();
    bpl_oid local = txn.map_spaces(uuids).translate(oid);
    CHECK(local != oid && txn.working_set().size() == 2);
    txn.apply_creation(local);
    txn.put(local, "copied");
    CHECK_THROWS(receiver.close(), BPL_BUSY, "still open");
    txn.commit();
    auto view = there.partition.view();
    CHECK(view.get(*view.find_pspace("shared", uint32_t(local >> 32)), bpl_seid(local)) == "copied");
    auto writer = there.partition.begin();
    auto seids = writer.seids(*writer.find_pspace("shared", uint32_t(local >> 32)));
    CHECK(std::vector(seids.begin(), seids.end()) == std::vector{bpl_seid(local)});
}
