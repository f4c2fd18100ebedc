#include "address.h"

#include <strings.h>

#include <charconv>
#include <filesystem>

namespace bedplate {
namespace {

std::vector<std::string> Split(const std::string &text, char separator) {
    std::vector<std::string> parts(1);
    for (char letter : text) {
        if (letter == separator) parts.emplace_back();
        else parts.back() += letter;
    }
    return parts;
}

IOStatus ParseDirs(const std::string &list, std::vector<std::string> *dirs) {
    *dirs = Split(list, ',');
    for (std::string &dir : *dirs) {
        if (dir.empty()) return IOStatus::InvalidArgument("Bedplate", "a directory in '" + list + "' has no name");
        RETURN_IF_FAILED(Canonical(dir, &dir));
    }
    return IOStatus::OK();
}

// Takes 1073741824, 1G, 1GB and 1GiB alike.
IOStatus ParseBytes(const std::string &text, uint64_t *bytes) {
    auto [unit, error] = std::from_chars(text.data(), text.data() + text.size(), *bytes);
    int shift = 0;
    for (std::string prefix : {"", "K", "M", "G", "T"}) {
        for (const char *suffix : {"", "B", "iB"}) {
            if (error == std::errc() && strcasecmp(unit, (prefix + suffix).c_str()) == 0 &&
                *bytes <= UINT64_MAX >> shift) {
                *bytes <<= shift;
                return IOStatus::OK();
            }
        }
        shift += 10;
    }
    return IOStatus::InvalidArgument("Bedplate", "'" + text + "' is not a size such as 65536, 512M or 2GiB");
}

IOStatus ParseSetting(const std::string &setting, Address *address) {
    size_t equals = setting.find('=');
    std::string name = setting.substr(0, equals), value = equals == std::string::npos ? "" : setting.substr(equals + 1);
    if (name == "memory") return ParseBytes(value, &address->memory_bytes);
    if (name == "capacity") return ParseBytes(value, &address->capacity_bytes);
    if (name == "stripe") return ParseBytes(value, &address->stripe_bytes);
    if (name == "cold") return ParseDirs(value, &address->cold_dirs);
    if (name == "cold_capacity") return ParseBytes(value, &address->cold_capacity_bytes);
    bool *flag = name == "read_only" ? &address->is_read_only : name == "add_cold" ? &address->adds_cold_tier : nullptr;
    bool is_set = value == "1" || value == "true";
    if (flag && (is_set || value == "0" || value == "false")) {
        *flag = is_set;
        return IOStatus::OK();
    }
    return IOStatus::InvalidArgument("Bedplate", "'" + setting + "' is none of memory=SIZE, capacity=SIZE, stripe=SIZE, "
                                                 "cold=DIRS, cold_capacity=SIZE, add_cold=1 and read_only=1");
}

}  // namespace

IOStatus Canonical(const std::string &path, std::string *canonical) {
    std::error_code error;
    std::filesystem::path place = std::filesystem::absolute(path, error);
    if (!error) place = std::filesystem::weakly_canonical(place, error);
    if (error) return IOStatus::IOError("Bedplate: cannot resolve " + path, error.message());
    *canonical = place.has_filename() ? place : place.parent_path();
    return IOStatus::OK();
}

IOStatus ParseAddress(const std::string &uri, Address *address) {
    std::string start = std::string(kScheme) + "://";
    if (uri.rfind(start, 0) != 0 || uri.find('\0') != std::string::npos)
        return IOStatus::InvalidArgument("Bedplate", "'" + uri + "' is not of the form " + start + "DIR[,DIR...]");
    size_t query = std::min(uri.find('?'), uri.size());
    RETURN_IF_FAILED(ParseDirs(uri.substr(start.size(), query - start.size()), &address->dirs));
    if (query == uri.size()) return IOStatus::OK();
    for (const std::string &setting : Split(uri.substr(query + 1), '&'))
        RETURN_IF_FAILED(ParseSetting(setting, address));
    return IOStatus::OK();
}

}  // namespace bedplate
