//! PSpaces: transactions in memory, written to the log later. `docs/pspaces.md` is the manual.
//!
//! An object is looked for in the open transaction, then in its PSpace's dirty `generation`, then in
//! the frozen one that is being flushed, and last in the store. A commit moves the transaction's
//! `changes` into the dirty generation. A flush freezes those of a partition's whole `group` at one
//! instant, and writes them in one commit of the partition's deferred lane.
//!
//! Invariants:
//! 1. A commit changes nothing until its memory is in hand and its disk is promised.
//! 2. A generation holds the frontiers and the new Spaces that its objects need.
//! 3. A frozen generation never changes, and is let go only once the store has committed it. No
//!    other is frozen meanwhile, so what survives a crash is a prefix of the partition's commits.
//! 4. A flush takes no transaction's lock.
//! 5. A Space's Seids are handed out only by the site that is recorded as its allocator.
//!
//! Lock order: a PSpace's transaction, the registry, a group's `frozen`, its `queue`, its ledgers,
//! then the store's engine. The deferred lane is taken under `frozen` or the registry alone.

mod arena;
mod catalog;
mod changes;
mod chunks;
mod commit;
mod generation;
mod group;
mod handle;
mod ledger;
mod oid;
mod options;
mod patches;
mod registry;
mod txn;
mod working_set;

pub use catalog::{find_space, list};
pub use handle::PSpace;
pub use oid::Oid;
pub use options::PSpaceOptions;
pub use registry::PSpaces;
pub use txn::PTxn;
pub use working_set::{MAX_SPACES, SpaceInfo};
