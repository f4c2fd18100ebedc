//! Segments: where they lie, how full each is, which are free, and the root that makes it all durable.
//!
//! The segment utilisation table (SUT) of each tier is a tree of checksummed sections whose top sits
//! in the root. A client allocates segments, writes to them, reports their live bytes, and takes
//! checkpoints, each of which records the table and a record of its own in one atomic step.
//!
//! ```text
//!        grow          allocate             release           checkpoint, if it
//! hole <------> free ----------> reserved <--------> waiting  has no live bytes  --> free
//!        trim                              reserve      '---- otherwise --> in use
//! ```
//!
//! Invariants:
//! 1. A segment is reused, punched or truncated only if neither division of the root counts live
//!    bytes in it, and nothing has reserved it since the last snapshot.
//! 2. A section that either division refers to is never overwritten.
//! 3. Everything that a root refers to is synced before the root is written, and one division is
//!    stable before the other is touched.
//! 4. A segment that is handed out, and every slot that a checkpoint may write, is preallocated.
//! 5. Reservations live only in memory. After an open, a segment with no live bytes is free unless it
//!    is adopted before the first call that needs free space.
//! 6. After a failed sync nothing more is written.
//!
//! Lock order: `upkeep`, `root`, `backing`, `table`, `free`. Only `free` is never held across I/O,
//! and it is all that `allocate` and `release` take while a free segment is at hand. `table` is held
//! across a section's load or eviction, not across a checkpoint's writes. Segment I/O takes none.

mod address;
mod allocate;
mod backing;
mod checkpoint;
mod copies;
mod disk;
mod free_set;
mod open;
mod root;
mod section;
mod section_file;
mod segment_files;
mod table;
#[cfg(test)]
mod tests;
mod transfer;
mod tree;
mod unaligned;
mod usage;
mod victims;

use std::sync::Arc;

use parking_lot::Mutex;

pub use self::address::{Address, SegmentId};
pub use self::allocate::{Allocated, Request};
pub use self::open::{SutOptions, check_segment_bytes};
pub use self::root::MAX_ROOT_RECORD_BYTES;
pub use self::unaligned::placed_checksum;
pub use self::usage::{SegmentInfo, TierStats};
pub use self::victims::Policy;
use crate::Error;
use crate::drives::Drives;
pub use crate::io::BLOCK_BYTES;

/// The most segments that one tier can have.
pub const MAX_SEGMENTS: u32 = 1 << 30;

/// A store's segments and their table. Any number of threads may use it at once.
pub struct Sut {
    disk: Arc<disk::Disk>,
    segment_bytes: u32,
    read_alignment: usize,
    segments: [segment_files::SegmentFiles; 2],
    sections: [section_file::SectionFile; 2],
    /// Held by whatever withdraws segments from the free set for a while.
    upkeep: Mutex<()>,
    /// Held for the whole of a checkpoint.
    root: Mutex<root::Root>,
    /// The incarnations of this run are recorded as spent, so they may be handed out.
    leased: std::sync::atomic::AtomicBool,
    /// A durable write has come since upkeep's last transfer began.
    is_shared: std::sync::atomic::AtomicBool,
    backing: [Mutex<backing::Charges>; 2],
    table: Mutex<table::Table>,
    free: Mutex<free_set::FreeSet>,
}

impl Sut {
    /// The size of every segment.
    pub fn segment_bytes(&self) -> u32 {
        self.segment_bytes
    }

    /// The drives that it lies on.
    pub fn drives(&self) -> &Arc<Drives> {
        &self.disk.drives
    }

    /// Why it refuses every change, if it does.
    #[inline]
    pub fn failure(&self) -> Option<&Error> {
        self.disk.failure()
    }

    /// Refuses every later change with `Failed`, as a failed sync does.
    pub fn poison(&self, cause: &Error) {
        self.disk.fail(cause);
    }
}
