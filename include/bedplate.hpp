// Bedplate for C++17. Each method is the call of the same name in bedplate.h, whose rules it keeps.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// - Every handle has a move-only owner, and owners may be destroyed in any order.
// - A transaction aborts unless it is committed, and a file is discarded unless it is published.
// - A failure throws bpl::Error. A missing object or file is no failure, but an empty std::optional.
// - An owner that is empty (moved from, committed or closed) throws BPL_INVALID when it is used.
// - Only `borrow` and `pin` lend bytes, and they do not compile on a temporary.
// - For a call that has no method: bpl::check(bpl_store_export(store.handle(), path, nullptr, nullptr)).
#pragma once

#include "bedplate/pool.hpp"
#include "bedplate/store.hpp"
