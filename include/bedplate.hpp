// Bedplate for C++17. Each method is a call in bedplate.h, whose rules it keeps.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// - Every handle has a move-only owner, and owners may be destroyed in any order.
// - A transaction aborts unless it is committed, and a file is discarded unless it is published.
// - A failure throws bpl::Error. A missing object or file is no failure, but an empty std::optional.
// - An empty owner (moved from, committed or closed) is safe to use: a method that can fail throws.
// - Only `borrow` and `pin` lend bytes, and they do not compile on a temporary.
// - To mix in C calls: bpl::check(bpl_store_sync(store.handle())).
#pragma once

#include "bedplate/pool.hpp"
#include "bedplate/store.hpp"
