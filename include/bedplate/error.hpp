// Turns statuses into exceptions. Part of <bedplate.hpp>.
#pragma once

#include <bedplate.h>

#include <stdexcept>
#include <string>

namespace bpl {

/// A failed call. `what()` is the status's name, and then the library's message.
class Error : public std::runtime_error {
public:
    Error(bpl_status status, const std::string &message)
        : std::runtime_error(bpl_status_name(status) + (": " + message)), status_(status) {}

    bpl_status status() const noexcept { return status_; }

private:
    bpl_status status_;
};

namespace detail {

// Out of line, so that a hot call is the C call, a test and a branch.
[[noreturn, gnu::cold, gnu::noinline]] inline void fail(bpl_status status) { throw Error(status, bpl_last_error()); }

}  // namespace detail

/// Throws unless the C call that this thread has just made gave `BPL_OK`.
inline void check(bpl_status status) {
    if (status != BPL_OK) detail::fail(status);
}

namespace detail {

// As `check`, but one failure is an answer: false.
inline bool unless(bpl_status expected, bpl_status status) {
    if (status == BPL_OK) return true;
    if (status != expected) fail(status);
    return false;
}

// Makes a call whose last parameter is its result.
template <auto call, class Result, class... Arguments>
Result result(Arguments... arguments) {
    Result out{};
    check(call(arguments..., &out));
    return out;
}

}  // namespace detail
}  // namespace bpl
