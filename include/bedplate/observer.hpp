// Follows a check or a copy of a whole store. Part of <bedplate.hpp>.
#pragma once

#include <functional>

#include "arguments.hpp"

namespace bpl {

/// As `bpl_observer`. Either function may be empty. If one throws, the work stops at its next report
/// of progress, and the exception comes out of the call.
struct Observer {
    std::function<void(const bpl_damage &damage)> on_damage{};
    std::function<void(uint64_t done_bytes, uint64_t total_bytes)> on_progress{};
};

namespace detail {

// Makes a call whose last two parameters are an observer and its totals.
template <auto call, class... Arguments>
bpl_totals observed(const Observer &observer, Arguments... arguments) {
    struct Context {
        const Observer &observer;
        Deferred failure;
    } context{observer, {}};
    Sized<bpl_observer> raw;
    raw.context = &context;
    raw.on_damage = [](void *opaque, const bpl_damage *damage) noexcept {
        auto &own = *static_cast<Context *>(opaque);
        if (own.observer.on_damage) own.failure.attempt([&] { own.observer.on_damage(*damage); });
    };
    raw.on_progress = [](void *opaque, uint64_t done_bytes, uint64_t total_bytes) noexcept -> int {
        auto &own = *static_cast<Context *>(opaque);
        return !own.failure.attempt([&] {
            if (own.observer.on_progress) own.observer.on_progress(done_bytes, total_bytes);
        });
    };
    Sized<bpl_totals> totals;
    context.failure.check(call(arguments..., &raw, &totals));
    return totals;
}

}  // namespace detail
}  // namespace bpl
