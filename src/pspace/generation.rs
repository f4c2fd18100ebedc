//! What one PSpace has committed between two flushes, with the memory and disk that it holds.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use super::changes::{Changes, Volume};
use super::working_set::WorkingSet;
use crate::store::{Promise, Seid};

/// A packet's header, an index entry and its history.
const OBJECT_DISK_BYTES: usize = 96;
/// An index leaf in a checkpoint.
const LEAF_DISK_BYTES: usize = 5500;
/// The records and names of a Space that is new or whose frontier has moved.
const SPACE_DISK_BYTES: usize = 16 << 10;

/// The most disk that flushing `volume` and the frontiers of so many `spaces` can take.
#[inline]
pub fn disk_bytes(volume: Volume, spaces: usize, set: &WorkingSet) -> u64 {
    // A piece that does not fit at the end of a segment leaves up to a quarter of it empty.
    let log_bytes = volume.bytes + volume.bytes / 3 + volume.objects * OBJECT_DISK_BYTES;
    let index_bytes = volume.leaves.min(set.leaves()) * LEAF_DISK_BYTES;
    (log_bytes + index_bytes + (spaces + 1) * SPACE_DISK_BYTES) as u64
}

/// The most disk that deleting so many chunks, in so many leaves, can take.
pub fn chunk_disk_bytes(chunks: usize, leaves: usize) -> u64 {
    (chunks * OBJECT_DISK_BYTES + leaves * LEAF_DISK_BYTES) as u64
}

pub struct Generation {
    pub changes: Changes,
    /// Of the Spaces that are new or have handed out Seids, by index.
    pub frontiers: BTreeMap<u32, Seid>,
    pub promise: Promise,
    /// What the promise holds for the chunks of large objects that its changes replace.
    pub chunk_disk_bytes: u64,
    /// The promise was last added to from the reserve for deletes, so puts may not use it.
    pub is_overdrawn: bool,
    /// The memory of all the store's generations, and this one's part of it.
    total_bytes: Arc<AtomicUsize>,
    counted_bytes: usize,
}

impl Generation {
    pub fn new(changes: Changes, promise: Promise, total_bytes: Arc<AtomicUsize>) -> Self {
        let frontiers = BTreeMap::new();
        Self {
            changes,
            frontiers,
            promise,
            chunk_disk_bytes: 0,
            is_overdrawn: false,
            total_bytes,
            counted_bytes: 0,
        }
    }

    /// Brings the store's total up to date.
    pub fn count_memory(&mut self) {
        let before = std::mem::replace(&mut self.counted_bytes, self.changes.memory_bytes());
        self.total_bytes.fetch_add(self.counted_bytes.wrapping_sub(before), Relaxed);
    }
}

impl Drop for Generation {
    fn drop(&mut self) {
        self.total_bytes.fetch_sub(self.counted_bytes, Relaxed);
    }
}
