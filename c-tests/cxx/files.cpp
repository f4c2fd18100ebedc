// Files, the queue and segments.
#include "test.hpp"

TEST(files_are_discarded_unless_published) {
    Fixture f;
    f.partition.create_file("dropped").append("bytes");
    auto txn = f.partition.begin();
    std::vector<std::string> keys;
    for (int i = 1000; i < 1513; i++) {
        auto writer = f.partition.create_file(keys.emplace_back(std::string("k\0", 2) + std::to_string(i)));
        writer.append(keys.back());
        txn.publish(std::move(writer));
    }
    txn.link_file(keys[0], "link");
    txn.rename_file("link", "other");
    txn.commit();

    auto view = f.partition.view();
    CHECK(!view.open_file("dropped") && !view.stat_file("link") && view.stat_file("other")->bytes == 6);
    for (size_t first : {0, 1, 257, 512}) {
        std::vector<std::string> listed;
        for (auto &[key, info] : view.files("k", keys[first])) listed.push_back(key);
        CHECK(std::equal(listed.begin(), listed.end(), keys.begin() + first, keys.end()));
    }
    char bytes[16];
    CHECK(std::string_view(bytes, view.open_file("other")->read(2, bytes, sizeof bytes)) == "1000");
}

TEST(files_are_planned_and_read_together) {
    Fixture f;
    const size_t chunk_bytes = 64 << 10;
    auto writer = f.partition.create_file("large");
    writer.append(std::string(70 * chunk_bytes, 'x') + "end");
    writer.publish();
    f.partition.create_file("empty").publish();
    auto large = *f.partition.view().open_file("large"), empty = *f.partition.view().open_file("empty");

    CHECK(large.plan().size() == 71 && large.plan().back().len == 3 && empty.plan().empty());
    CHECK_EQ(large.plan(1, 64 * chunk_bytes - 1).size(), 64);
    CHECK(access(("drive/" + large.name().value()).c_str(), F_OK) == 0 && !empty.name());

    char bytes[16];
    bpl_file_range ranges[] = {large.range(70 * chunk_bytes, bytes, 8), empty.range(0, bytes + 8, 8)};
    bpl::read_many(ranges, 2);
    CHECK(std::string_view(bytes, ranges[0].got) == "end" && ranges[1].got == 0);
}

TEST(completions_own_their_files) {
    Fixture f;
    auto writer = f.partition.create_file("large");
    writer.append(std::string(100000, 'x'));
    writer.publish();

    char byte = 0;
    std::vector<bpl::Completion> done;
    auto queue = f.store.queue(2);
    queue.collect(done);
    CHECK(done.empty());
    queue.open_file(f.partition.view(), "large", 0);
    queue.open_file(f.partition.view(), "missing", 1);
    CHECK_THROWS(queue.wait_durable(1, 2), BPL_BUSY, "");
    queue.collect(done, 100);
    CHECK_EQ(done.size(), 2);
    if (done[0].tag == 1) std::swap(done[0], done[1]);
    CHECK_THROWS(done[1].check(), BPL_NOT_FOUND, "missing");

    queue.read_file(done[0].file, 99999, &byte, 1, 7);
    queue.collect(done);
    CHECK(done.size() == 1 && done[0].tag == 7 && done[0].got == 1 && byte == 'x' && !queue.cancel(7));
    queue.reset(), f.partition.reset();
    f.store.close();
}

TEST(a_queue_ends_with_reads_in_flight) {
    const size_t len = 1 << 16, depth = 32;
    std::vector<char> into(len * depth);
    {
        Fixture f;
        auto writer = f.partition.create_file("large");
        writer.append(std::string(into.size(), 'x'));
        writer.publish();
        auto queue = f.store.queue(depth);
        for (size_t i = 0; i < depth - 1; i++) {
            queue.read_file(*f.partition.view().open_file("large"), i * len, &into[i * len], len, i);
        }
        queue.open_file(f.partition.view(), "large", depth);
        queue.flush();
        f.partition.reset(), f.store.reset();
    }
    bpl::Store::open({"drive"}).close();
}

TEST(segments_survive_a_reopen) {
    auto sut = bpl::Sut::open({"a", "b"}, BPL_CREATE);
    bpl_segment segment = sut.allocate().segment;
    sut.write(segment, 0, "record");
    sut.adjust({segment, 6});
    sut.unreserve(segment);
    sut.checkpoint("root");
    sut.reset();

    sut = bpl::Sut::open({"b", "a"});
    char bytes[6];
    sut.read(segment, 0, bytes, sizeof bytes);
    CHECK(bpl::bytes_of(bytes) == "record" && sut.root_record() == "root" && sut.stats().live_bytes == 6);
    CHECK(sut.list(0, 8).size() == 1 && sut.victims(8).at(0).segment == segment);
}
