//! Aligned memory: pools, and the buffers that they hand out. `docs/pool.md` is the manual.
//!
//! A get tries four tiers in turn: the thread's local stack, its inbox (`shard`), the `depot`, and the
//! `heap`, which takes pages from `region`s. A return goes to its `origin`, the shard that handed it
//! out, and overflows down the same tiers. Large classes skip the shards. Classes that are not whole
//! pages have `slabs` in place of the depot, and sizes above the `ladder` `bypass` everything.
//!
//! Invariants:
//! 1. A buffer is held, or on exactly one stack, or part of a free run, and its marks say which.
//! 2. Every idle byte in a shard, the depot or the heap is covered by a lease on the `budget`.
//! 3. Only a shard's owner touches its local stacks, but for the protocol in `shard`.
//! 4. A class with no quota has a closed, empty bucket and a sealed inbox.
//! 5. Slots and shards are never freed. A slot is reused only once its pool has closed and has all
//!    its buffers back, so whoever holds a buffer may use its pool.
//!
//! Lock order: the registry's slots, a pool's list of shards, its shards' ledgers in the order of that
//! list, a stripe of its depot, its heap, the registry's bypasses.

mod budget;
mod bypass;
mod central;
mod depot;
mod guard;
mod handles;
mod heap;
mod ladder;
mod ledger;
mod lock;
mod mapping;
mod options;
mod origin;
mod owner;
mod platform;
pub(crate) mod raw;
mod reclaim;
mod region;
mod registry;
mod runs;
mod sanitizers;
mod shard;
mod shares;
mod slabs;
mod stack;
#[cfg(test)]
mod tests;
mod thread_word;

pub(crate) use central::Central;
pub use handles::{Buffer, Cache, Pool};
pub use options::{PoolOptions, PoolStats};
