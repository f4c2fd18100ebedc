// Runs the test that is named, and holds what the tests share.

#include <rocksdb/version.h>

#include <regex.h>

#include <filesystem>

#include "test.h"

static std::map<std::string, void (*)()> &Tests() {
    static std::map<std::string, void (*)()> tests;
    return tests;
}

bool AddTest(const char *name, void (*test)()) { return Tests().emplace(name, test).second; }

void Fail(const char *file, int line, const std::string &what) {
    fprintf(stderr, "%s:%d: %s\n", file, line, what.c_str());
    _Exit(1);
}

std::string RandomBytes(uint64_t seed, size_t len) {
    std::string bytes(len, '\0');
    for (char &byte : bytes) byte = static_cast<char>((seed = seed * 6364136223846793005 + 1442695040888963407) >> 56);
    return bytes;
}

size_t CountFiles(const std::string &expression) {
    regex_t pattern;
    size_t count = 0;
    CHECK(regcomp(&pattern, expression.c_str(), REG_EXTENDED) == 0);
    for (const auto &entry : std::filesystem::recursive_directory_iterator("."))
        count += regexec(&pattern, entry.path().c_str(), 0, nullptr, 0) == 0;
    regfree(&pattern);
    return count;
}

Host::Host(const std::string &uri) : fs(FileSystem::Default()) {
    if (!uri.empty()) CHECK_OK(bedplate::NewFileSystem(uri, &fs));
    env = NewCompositeEnv(fs);
    options.env = env.get();
    options.create_if_missing = true;
    options.compression = kNoCompression;
    options.write_buffer_size = options.target_file_size_base = 256 << 10;
    options.max_bytes_for_level_base = 1 << 20;
}

Status Host::Open(const std::string &path) {
    db.reset();
#if ROCKSDB_MAJOR >= 10
    return DB::Open(options, path, &db);
#else
    DB *opened = nullptr;
    Status status = DB::Open(options, path, &opened);
    db.reset(opened);
    return status;
#endif
}

Status Host::Churn(uint64_t seed, int writes, Contents *expected) {
    std::mt19937_64 random(seed);
    for (int write = 0; write < writes; write++) {
        std::string key = std::to_string(random() % 5000), value = RandomBytes(random(), random() % 800);
        bool is_delete = random() % 8 == 0;
        Status status = is_delete ? db->Delete(WriteOptions(), key) : db->Put(WriteOptions(), key, value);
        if (!status.ok()) return status;
        if (is_delete) expected->erase(key);
        else (*expected)[key] = value;
    }
    return db->Flush(FlushOptions());
}

void Host::Compact() {
    CompactRangeOptions everything;
    everything.bottommost_level_compaction = BottommostLevelCompaction::kForce;
    CHECK_OK(db->CompactRange(everything, nullptr, nullptr));
}

void Host::CheckHolds(const Contents &expected, const ReadOptions &reading) {
    Contents found;
    std::unique_ptr<Iterator> entry(db->NewIterator(reading));
    for (entry->SeekToFirst(); entry->Valid(); entry->Next()) found[entry->key().ToString()] = entry->value().ToString();
    CHECK_OK(entry->status());
    CHECK(found == expected);

    // Far enough apart to be in different blocks.
    std::vector<Slice> keys;
    size_t place = 0;
    for (const auto &[key, value] : expected)
        if (place++ % 29 == 0) keys.push_back(key);
    std::vector<PinnableSlice> values(keys.size());
    std::vector<Status> statuses(keys.size());
    db->MultiGet(reading, db->DefaultColumnFamily(), keys.size(), keys.data(), values.data(), statuses.data());
    for (size_t at = 0; at < keys.size(); at++) {
        CHECK_OK(statuses[at]);
        CHECK(values[at] == expected.at(keys[at].ToString()));
    }
}

int main(int count, char **arguments) {
    CHECK(count == 2 && Tests().count(arguments[1]));
    Tests()[arguments[1]]();
}
