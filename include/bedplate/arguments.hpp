// Puts options, names and callbacks in the forms that C takes. Part of <bedplate.hpp>.
#pragma once

#include <exception>
#include <string_view>
#include <type_traits>
#include <vector>

#include "error.hpp"

namespace bpl {

/// One of the C structs that begin with their size, with that set and every other field at its default.
template <class Struct>
struct Sized : Struct {
    Sized() noexcept : Struct() { this->size = sizeof(Struct); }
};

/// The bytes of a value, for a `put` or an `append`.
template <class Value>
std::string_view bytes_of(const Value &value) noexcept {
    static_assert(std::is_trivially_copyable_v<Value> && !std::is_pointer_v<Value> &&
                      !std::is_same_v<Value, std::string_view> && !std::is_same_v<Value, bpl_slice>,
                  "these bytes are not the value");
    return {reinterpret_cast<const char *>(&value), sizeof value};
}
template <class Value>
void bytes_of(const Value &&) = delete;

namespace detail {

// Makes a call whose last parameter is a sized struct for it to fill.
template <auto call, class Struct, class... Arguments>
Struct filled(Arguments... arguments) {
    Sized<Struct> out;
    check(call(arguments..., &out));
    return out;
}

inline std::string_view bytes(bpl_slice slice) noexcept { return {static_cast<const char *>(slice.data), slice.len}; }

// C would read a name with a zero byte in it as another, shorter name.
inline std::string terminated(std::string_view name) {
    if (name.find('\0') != name.npos) throw Error(BPL_INVALID, "a name or path has a zero byte in it");
    return std::string(name);
}

inline std::vector<const char *> pointers(const std::vector<std::string> &dirs) {
    std::vector<const char *> each;
    for (const std::string &dir : dirs) terminated(dir), each.push_back(dir.c_str());
    return each;
}

// An exception must not unwind through the library, so a callback's waits here until the call has returned.
class Deferred {
public:
    // False if this work threw, or was left out because earlier work had.
    template <class Work>
    bool attempt(Work work) noexcept {
        try {
            if (!thrown_) work();
        } catch (...) {
            thrown_ = std::current_exception();
        }
        return !thrown_;
    }
    void check(bpl_status status) const {
        if (thrown_) std::rethrow_exception(thrown_);
        bpl::check(status);
    }

private:
    std::exception_ptr thrown_;
};

// Runs a C listing, `list(callback, context)`, for as long as `visit` returns true.
template <class... Arguments, class List, class Visit>
void visit_each(List list, Visit visit) {
    struct Context {
        Visit &visit;
        Deferred failure;
    } context{visit, {}};
    auto callback = [](void *opaque, Arguments... arguments) noexcept -> int {
        auto &own = *static_cast<Context *>(opaque);
        bool wants_more = false;
        own.failure.attempt([&] { wants_more = own.visit(arguments...); });
        return !wants_more;
    };
    context.failure.check(list(+callback, &context));
}

template <auto list, class Raw>
std::vector<std::string> names(Raw *raw) {
    std::vector<std::string> all;
    visit_each<const char *>([&](auto callback, void *context) { return list(raw, callback, context); },
                             [&](const char *name) { return all.emplace_back(name), true; });
    return all;
}

}  // namespace detail
}  // namespace bpl
