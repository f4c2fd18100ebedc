// What RocksDB does with a database over its life.

#include <rocksdb/cache.h>
#include <rocksdb/convenience.h>
#include <rocksdb/slice_transform.h>
#include <rocksdb/sst_file_manager.h>
#include <rocksdb/table.h>
#include <rocksdb/utilities/backup_engine.h>
#include <rocksdb/utilities/checkpoint.h>

#include <atomic>
#include <thread>

#include "test.h"

static constexpr char kNativeTables[] = "/[0-9]{6}\\.(sst|blob)";

static void CheckDestroyLeavesNothing(std::initializer_list<std::string> paths) {
    {
        Host host;
        for (const std::string &path : paths) {
            CHECK_OK(DestroyDB(path, host.options));
            CHECK(Env::Default()->FileExists(path).IsNotFound());
        }
        std::vector<std::string> forgotten;
        CHECK_OK(bedplate::ForgetRemovedDirectories(*host.fs, ".", &forgotten));
        CHECK(forgotten.empty());
    }
    CHECK(CountConstituents() == 0);
}

static Contents Fill(const std::string &path, const std::string &uri = kUri) {
    Contents expected;
    Host host(uri);
    CHECK_OK(host.Open(path));
    CHECK_OK(host.Churn(1, 4000, &expected));
    return expected;
}

static void CheckOpensAs(const std::string &path, const Contents &expected, const std::string &uri = kUri) {
    Host host(uri);
    host.options.create_if_missing = false;
    CHECK_OK(host.Open(path));
    host.CheckHolds(expected);
}

TEST(reopen) {
    Contents expected;
    // Each round has other options, and spells the same places another way.
    const char *uris[] = {kUri, "bedplate://c/,./a,b?memory=16MiB", "bedplate://b,c,a?stripe=8k", kUri};
    const char *paths[] = {"db", "./db/", "a/../db", "db"};
    for (int round = 0; round < 4; round++) {
        Host host(uris[round]);
        host.options.enable_blob_files = host.options.enable_blob_garbage_collection = round >= 1;
        host.options.min_blob_size = 400;
        host.options.use_direct_reads = host.options.use_direct_io_for_flush_and_compaction = round == 1;
        host.options.allow_mmap_reads = round == 2;
        host.options.max_open_files = round == 3 ? 11 : -1;
        host.options.bytes_per_sync = 4096;
        host.options.strict_bytes_per_sync = true;
        CHECK_OK(host.Open(paths[round]));
        ReadOptions asynchronous;
        asynchronous.async_io = true;
        host.CheckHolds(expected, asynchronous);
        CHECK_OK(host.Churn(round, 2500, &expected));
        if (round % 2) host.Compact();
        host.CheckHolds(expected);
        CHECK_OK(host.db->VerifyChecksum());
    }
    CHECK(CountFiles(kNativeTables) == 0 && CountFiles("/c/.*\\.g[0-9]") > 0);
    CheckDestroyLeavesNothing({"db"});
}

TEST(checkpoint) {
    Contents before = Fill("db"), after = before;
    {
        Host host;
        Checkpoint *checkpoint;
        host.options.disable_auto_compactions = true;
        CHECK_OK(host.Open("db"));
        size_t constituents = CountConstituents();
        CHECK_OK(Checkpoint::Create(host.db.get(), &checkpoint));
        CHECK_OK(std::unique_ptr<Checkpoint>(checkpoint)->CreateCheckpoint("saved"));
        CHECK(CountConstituents() <= constituents && CountFiles(kNativeTables) == 0);
        CHECK_OK(host.Churn(2, 4000, &after));
        host.Compact();
        host.CheckHolds(after);
        host.db.reset();
        CHECK_OK(DestroyDB("db", host.options));
    }
    CheckOpensAs("saved", before);
    CheckDestroyLeavesNothing({"saved"});
}

TEST(ingest) {
    Contents expected = Fill("db");
    {
        Host host;
        CHECK_OK(host.Open("db"));
        uint64_t seed = 0;
        for (std::string path : {"export.sst", "000001.sst"}) {
            for (bool is_moved : {false, true}) {
                SstFileWriter writer(EnvOptions(), host.options);
                CHECK_OK(writer.Open(path));
                for (int key = 1000; key < 1500; key++)
                    CHECK_OK(writer.Put(std::to_string(key), expected[std::to_string(key)] = RandomBytes(seed++, 300)));
                CHECK_OK(writer.Finish());
                CHECK(CountFiles("export.sst") == (path == "export.sst"));
                IngestExternalFileOptions ingestion;
                ingestion.move_files = is_moved;
                CHECK_OK(host.db->IngestExternalFile({path}, ingestion));
                CHECK(host.env->FileExists(path).ok() != is_moved);
                host.CheckHolds(expected);
            }
        }
        CHECK(CountFiles(kNativeTables) == 0);
    }
    CheckOpensAs("db", expected);
    CheckDestroyLeavesNothing({"db"});
}

TEST(trash) {
    Contents expected;
    {
        Host host;
        host.options.sst_file_manager.reset(NewSstFileManager(host.env.get(), nullptr, "", 1 << 30, true, nullptr, 100, 4096));
        CHECK_OK(host.Open("db"));
        CHECK_OK(host.Churn(1, 3000, &expected));
        host.Compact();
        while (host.options.sst_file_manager->GetTotalTrashSize() > 0) std::this_thread::yield();
        host.CheckHolds(expected);
    }
    CheckDestroyLeavesNothing({"db"});
}

TEST(native_database_moves_in_and_out) {
    Contents expected = Fill("db", "");
    {
        Host host;
        ReadOptions asynchronous;
        asynchronous.async_io = true;
        CHECK(CountFiles(kNativeTables) > 0);
        CHECK_OK(host.Open("db"));
        host.CheckHolds(expected, asynchronous);
        host.Compact();

        BackupEngine *opened;
        CHECK_OK(BackupEngine::Open(host.env.get(), BackupEngineOptions("backup"), &opened));
        CHECK_OK(std::unique_ptr<BackupEngine>(opened)->CreateNewBackup(host.db.get()));
    }
    CHECK(CountFiles(kNativeTables) == 0);
    for (std::string uri : {"", "bedplate://other"}) {
        Host host(uri);
        BackupEngine *opened;
        std::string path = uri.empty() ? "native" : "striped";
        CHECK_OK(BackupEngine::Open(host.env.get(), BackupEngineOptions("backup"), &opened));
        CHECK_OK(std::unique_ptr<BackupEngine>(opened)->RestoreDBFromLatestBackup(path, path));
        CheckOpensAs(path, expected, uri);
    }
    CHECK(CountFiles("/striped/.*sst") == 0 && CountFiles("/other/.*\\.g[0-9]") > 0);
}

TEST(moved_directory_keeps_its_tables) {
    Contents expected = Fill("db");
    SHELL("mv db old");
    {
        Host host;
        CHECK_OK(host.Open("db"));
        host.CheckHolds({});
    }
    CheckOpensAs("old", expected);
    SHELL("mkdir copy && cp -r a b c old copy");
    CheckOpensAs("copy/old", expected, "bedplate://copy/a,copy/b,copy/c");
    SHELL("rm -r copy");
    CheckDestroyLeavesNothing({"db", "old"});
}

TEST(mistakes_lose_nothing) {
    Contents expected = Fill("db");
    SHELL("cp -r db copy");
    CHECK_ERROR(Host().Open("copy"), "is a copy of");
    CHECK_ERROR(Host("bedplate://typo").Open("db"), "another store");
    CHECK(!Host("").Open("db").ok());
    DestroyDB("copy", Host().options).PermitUncheckedError();
    CheckOpensAs("db", expected);
}

TEST(removed_directory_is_forgotten) {
    Contents expected = Fill("db");
    Fill("db2");
    SHELL("rm -r db2");
    {
        Host host;
        std::vector<std::string> forgotten;
        CHECK_OK(bedplate::ForgetRemovedDirectories(*host.fs, "db", &forgotten));
        CHECK(forgotten.empty());
        CHECK_OK(bedplate::ForgetRemovedDirectories(*host.fs, "db2/", &forgotten));
        CHECK(forgotten.size() == 1);
    }
    CheckOpensAs("db", expected);
    CheckDestroyLeavesNothing({"db"});
}

TEST(full_store) {
    Contents expected;
    {
        Host host("bedplate://a,b,c?capacity=36M");
        host.options.write_buffer_size = 4 << 20;
        host.options.disable_auto_compactions = true;
        CHECK_OK(host.Open("db"));
        uint64_t free_bytes;
        CHECK_OK(host.Churn(0, 100, &expected));
        CHECK_OK(host.env->GetFreeSpace("db", &free_bytes));
        CHECK(free_bytes > 0 && free_bytes < 36 << 20);
        Status status;
        for (uint64_t seed = 1; status.ok() && seed < 100; seed++) status = host.Churn(seed, 5000, &expected);
        CHECK_STATUS(status, got.IsNoSpace());
        host.CheckHolds(expected);
    }
    CheckOpensAs("db", expected);
    CheckDestroyLeavesNothing({"db"});
}

TEST(compaction_reads_in_large_pieces) {
    struct Counter : EventListener {
        bool ShouldBeNotifiedOnFileIO() override { return true; }
        void OnFileReadFinish(const FileOperationInfo &) override { reads++; }
        std::atomic<size_t> reads = 0;
    };
    auto counter = std::make_shared<Counter>();
    Contents expected;
    Host host;
    host.options.compaction_readahead_size = 0;
    host.options.write_buffer_size = host.options.target_file_size_base = 8 << 20;
    host.options.listeners.push_back(counter);
    CHECK_OK(host.Open("db"));
    CHECK_OK(host.Churn(1, 8000, &expected));
    host.Compact();
    // The table has over 300 blocks.
    CHECK(counter->reads > 0 && counter->reads < 50);
}

TEST(mapped_table_format) {
    Host host;
    host.options.allow_mmap_reads = true;
    host.options.table_factory.reset(NewPlainTableFactory());
    host.options.prefix_extractor.reset(NewCappedPrefixTransform(2));
    Contents expected;
    CHECK_OK(host.Open("db"));
    CHECK_OK(host.Churn(1, 2000, &expected));
    for (const auto &[key, value] : expected) {
        std::string found;
        CHECK_OK(host.db->Get(ReadOptions(), key, &found));
        CHECK(found == value);
    }
}

TEST(allocator) {
    LRUCacheOptions cache;
    cache.capacity = 1 << 20;
    cache.num_shard_bits = 0;
    CHECK_OK(MemoryAllocator::CreateFromString(ConfigOptions(), "bedplate", &cache.memory_allocator));
    void *block = cache.memory_allocator->Allocate(4100);
    CHECK(bpl_usable_size(block) >= 4100 && cache.memory_allocator->UsableSize(block, 4100) == bpl_usable_size(block));
    std::thread([&] { cache.memory_allocator->Deallocate(block); }).join();
    try {
        cache.memory_allocator->Allocate(SIZE_MAX);
        CHECK(false);
    } catch (const std::bad_alloc &) {
    }

    CHECK_OK(bedplate::NewMemoryAllocator(&cache.memory_allocator));
    BlockBasedTableOptions table;
    table.block_cache = NewLRUCache(cache);
    Contents expected = Fill("db");
    Host host;
    host.options.table_factory.reset(NewBlockBasedTableFactory(table));
    CHECK_OK(host.Open("db"));
    std::thread other([&] { host.CheckHolds(expected); });
    host.CheckHolds(expected);
    other.join();
    uint64_t cached_bytes;
    CHECK(host.db->GetIntProperty(DB::Properties::kBlockCacheUsage, &cached_bytes) && cached_bytes > cache.capacity / 2);
}
