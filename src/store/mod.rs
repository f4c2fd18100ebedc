//! The object store: a log that is the data, a radix index over it, transactions and snapshots.
//!
//! ```text
//! access   the handles: store, partition, transaction, view; names; background threads
//! engine   I/O and policy: fetch, commit, flush, checkpoint, cleaner, recovery
//! state    what the one lock guards, changed without I/O
//! index, cache, heat, log, batch
//! ```
//!
//! Invariants:
//! 1. A group of packets is appended to the log and applied to the index under one hold of the lock,
//!    after its pages, segments and buffers are in hand. Replay applies it with the same code.
//! 2. Every piece that the index or its history points at counts as live in its segment. A segment
//!    is reserved until a checkpoint has counted what was written to it.
//! 3. A checkpoint holds the index and the utilisations at one place in the log. No segment that it
//!    or the log after it needs is reused before the next is durable.
//! 4. Bytes from disk are believed only if they match the checksum in the entry that points at them,
//!    and that entry is still in the index afterwards.
//! 5. Enough free segments are always kept for the next checkpoint.
//! 6. After a failed write or sync, other than for lack of space, nothing more is written.

mod access;
mod batch;
mod cache;
mod engine;
mod entry;
mod heat;
mod index;
mod key;
mod limits;
mod log;
mod options;
mod prefetch;
mod records;
mod reserve;
mod state;

pub use access::{
    Chore, Deferred, Durability, Lookup, MAX_NAME_KEY_BYTES, MAX_NAME_VALUE_BYTES, Name, Namespace,
    Partition, PartitionSnapshot, PendingPiece, RangeRead, Scanned, Services, Snapshot,
    SpaceListing, Store, Txn, View, check_name,
};
pub use engine::{Charge, CheckReport, Damage, Placement, Promise, Scratch, Stats, TierStats};
pub use key::{FULL_FRONTIER, Lane, MAX_OBJECT_BYTES, ROOT_SEID, Seid, Space};
pub use options::{Level, Listener, StoreOptions, TierOptions};
pub(crate) use prefetch::prefetch_span;
pub use state::TierCounters;
