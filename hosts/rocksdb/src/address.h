// What a bedplate:// URI says.
#pragma once

#include <tuple>
#include <vector>

#include "handles.h"

namespace bedplate {

inline constexpr char kScheme[] = "bedplate";

struct Address {
    // Absolute, and in the order given.
    std::vector<std::string> dirs, cold_dirs;
    uint64_t memory_bytes = 0, capacity_bytes = 0, cold_capacity_bytes = 0, stripe_bytes = 0;
    bool is_read_only = false, adds_cold_tier = false;

    auto Settings() const {
        return std::tie(cold_dirs, memory_bytes, capacity_bytes, cold_capacity_bytes, stripe_bytes, is_read_only);
    }
};

IOStatus ParseAddress(const std::string &uri, Address *address);

// One spelling for each place, whether or not it exists yet.
IOStatus Canonical(const std::string &path, std::string *canonical);

}  // namespace bedplate
