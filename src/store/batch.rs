//! A transaction's changes, held privately until they are logged and applied in one step.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rustc_hash::FxHashMap;
use zerocopy::IntoBytes;

use super::entry::{Entry, PACKET_HEADER_BYTES};
use super::index::PageId;
use super::key::Key;
use super::limits::Limits;
use super::log::{Inline, Kind, Packet};
use crate::checksum::checksum;
use crate::sut::Address;

#[derive(Clone, Copy)]
pub struct Change {
    pub key: Key,
    /// A piece's has no address yet.
    pub entry: Entry,
    start: u32,
    len: u32,
}

#[derive(Default)]
pub struct Batch {
    changes: Vec<Change>,
    bodies: Vec<u8>,
    /// The leaf of each run of changes. One may appear twice.
    leaves: Vec<PageId>,
    /// The change of each key among the first `indexed`. Only a transaction that reads pays for it.
    latest: FxHashMap<Key, u32>,
    indexed: usize,
    /// The same for the first `sorted`, in a transaction that lists.
    ordered: BTreeMap<Key, u32>,
    sorted: usize,
    /// The change whose bytes are being filled in place, so that its checksum is still to be taken.
    filling: Option<usize>,
}

/// Below this many changes, looking at each is quicker than hashing.
const SCANNED_CHANGES: usize = 8;
/// Half of what a batch holds of the largest pieces, so that each of those is near one end.
const STRETCH_CHANGES: usize = 7;

impl Batch {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.changes.is_empty()
    }

    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    pub fn leaves(&self) -> &[PageId] {
        &self.leaves
    }

    /// Whether the change at `position` begins or ends a stretch of consecutive keys.
    #[inline]
    pub fn is_in_order_around(&self, position: usize) -> bool {
        let is_stretch = |first: usize| match self.changes.get(first..=first + STRETCH_CHANGES) {
            Some([first, .., last]) => {
                last.key.0.wrapping_sub(first.key.0) == STRETCH_CHANGES as u64
            }
            _ => false,
        };
        is_stretch(position) || position.checked_sub(STRETCH_CHANGES).is_some_and(is_stretch)
    }

    /// The most that it will take in the log.
    pub fn log_bytes(&self) -> usize {
        self.bodies.len() + self.changes.len() * PACKET_HEADER_BYTES
    }

    pub fn memory_bytes(&self) -> usize {
        // Twice for the maps, which may be as large as the list.
        self.bodies.capacity() + 2 * self.changes.capacity() * size_of::<Change>()
    }

    /// Whether a change of `len` bytes needs more memory than it has.
    #[inline]
    pub fn must_grow_for(&self, len: usize) -> bool {
        self.bodies.capacity() - self.bodies.len() < len
            || self.changes.capacity() == self.changes.len()
    }

    pub fn grow_for(&mut self, len: usize) {
        self.bodies.reserve(len);
        self.changes.reserve(1);
    }

    #[inline]
    pub fn has_room_for(&self, len: usize, limits: &Limits) -> bool {
        self.bodies.len() + len <= limits.batch_bytes
            && self.changes.len() < limits.batch_changes
            && self.leaves.len() < limits.batch_leaves
    }

    #[inline]
    pub fn put(&mut self, key: Key, bytes: &[u8]) {
        self.finish_filling();
        self.bodies.extend_from_slice(bytes);
        // Of the copy, in case the caller's bytes change meanwhile.
        let check = checksum(&self.bodies[self.bodies.len() - bytes.len()..]);
        self.record(key, Entry::piece(Address(0), bytes.len(), check), bytes.len());
    }

    /// Puts `len` zeroed bytes, which the caller fills before the batch is next used.
    pub fn put_to_fill(&mut self, key: Key, len: usize) -> &mut [u8] {
        self.finish_filling();
        let start = self.bodies.len().next_multiple_of(8);
        self.bodies.resize(start + len, 0);
        self.filling = Some(self.record(key, Entry::piece(Address(0), len, 0), len));
        &mut self.bodies[start..]
    }

    #[inline]
    pub fn finish_filling(&mut self) {
        if let Some(position) = self.filling.take() {
            self.changes[position].entry.check = checksum(self.body(&self.changes[position]));
        }
    }

    /// Sets `key` to an entry that is not a piece.
    pub fn set(&mut self, key: Key, entry: Entry) {
        self.finish_filling();
        let inline = Inline::of(entry);
        let body = if entry.is_absent() { &[] } else { inline.as_bytes() };
        self.bodies.extend_from_slice(body);
        self.record(key, entry, body.len());
    }

    /// Sets `key` to a piece that is already in the cold tier.
    pub fn place(&mut self, key: Key, entry: Entry) {
        self.finish_filling();
        self.bodies.extend_from_slice(entry.as_bytes());
        self.record(key, entry, size_of::<Entry>());
    }

    /// Notes a change whose body is the last `len` bytes, and returns its position.
    #[inline]
    fn record(&mut self, key: Key, entry: Entry, len: usize) -> usize {
        let (start, len) = ((self.bodies.len() - len) as u32, len as u32);
        let change = Change { key, entry, start, len };
        // Rewriting what was just read back is common, and only the last version need be logged.
        if self.indexed > 0
            && self.indexed == self.changes.len()
            && let Some(&position) = self.latest.get(&key)
        {
            self.changes[position as usize] = change;
            return position as usize;
        }
        self.changes.push(change);
        if self.leaves.last() != Some(&PageId::leaf_of(key)) {
            self.leaves.push(PageId::leaf_of(key));
        }
        self.changes.len() - 1
    }

    /// The last change to `key`.
    pub fn find(&mut self, key: Key) -> Option<Change> {
        if self.changes.len() <= SCANNED_CHANGES {
            return self.changes.iter().rfind(|change| change.key == key).copied();
        }
        for (position, change) in self.changes.iter().enumerate().skip(self.indexed) {
            self.latest.insert(change.key, position as u32);
        }
        self.indexed = self.changes.len();
        self.latest.get(&key).map(|&position| self.changes[position as usize])
    }

    /// The last change to each key in a range.
    pub fn in_order(&mut self, keys: RangeInclusive<Key>) -> impl Iterator<Item = &Change> {
        for (position, change) in self.changes.iter().enumerate().skip(self.sorted) {
            self.ordered.insert(change.key, position as u32);
        }
        self.sorted = self.changes.len();
        self.ordered.range(keys).map(|(_, &position)| &self.changes[position as usize])
    }

    #[inline]
    pub fn body(&self, change: &Change) -> &[u8] {
        &self.bodies[change.start as usize..][..change.len as usize]
    }

    #[inline]
    pub fn packet(&self, change: &Change) -> Packet<'_> {
        Packet::new(change.key, Kind::of(change.entry), self.body(change))
    }

    pub fn clear(&mut self) {
        self.changes.clear();
        self.bodies.clear();
        self.leaves.clear();
        if std::mem::take(&mut self.indexed) > 0 {
            self.latest.clear();
        }
        if std::mem::take(&mut self.sorted) > 0 {
            self.ordered.clear();
        }
        self.filling = None;
    }
}
