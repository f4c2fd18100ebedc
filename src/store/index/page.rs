//! One page of the radix index: current entries, and the older ones that snapshots still need.

use smallvec::SmallVec;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use super::slots::{Bitmap, Slots};
use crate::store::entry::Entry;
use crate::store::key::Key;

/// Each level takes one byte of the key. Level 0 is the leaves.
pub const LEVELS: usize = 8;

/// A page's level, and the part of the key that all under it share.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PageId(pub u64);

impl PageId {
    pub const ROOT: Self = Self::covering(Key(0), LEVELS - 1);

    pub const fn covering(key: Key, level: usize) -> Self {
        Self((level as u64) << 56 | key.0 >> (8 * level) >> 8)
    }

    pub const fn leaf_of(key: Key) -> Self {
        Self::covering(key, 0)
    }

    pub const fn level(self) -> usize {
        (self.0 >> 56) as usize
    }

    /// The first key under `slot`.
    pub const fn key(self, slot: u8) -> Key {
        Key((self.0 << 8 | slot as u64) << (8 * self.level()))
    }

    /// Whether this names a page that could exist. Ids read from disk are checked with it.
    pub fn is_valid(self) -> bool {
        self.level() < LEVELS && Self::covering(self.key(0), self.level()) == self
    }

    pub const fn child(self, slot: u8) -> Self {
        Self::covering(self.key(slot), self.level() - 1)
    }

    /// The page above, and this one's slot in it.
    pub fn parent(self) -> Option<(Self, u8)> {
        (self != Self::ROOT).then(|| (Self::covering(self.key(0), self.level() + 1), self.0 as u8))
    }
}

/// What a slot held before the commit stamped `until`.
#[derive(Clone, Copy, Debug, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[repr(C)]
pub struct Past {
    pub entry: Entry,
    pub until: u64,
    pub lane: u32,
    pub slot: u8,
    pub padding: [u8; 3],
}

/// An entry, and the snapshots that see it: those from `born` up to but not including `until`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Version {
    pub entry: Entry,
    pub born: u64,
    pub until: u64,
}

impl Version {
    pub const ABSENT: Self = Self::current(Entry::ABSENT, 0);

    pub const fn current(entry: Entry, born: u64) -> Self {
        Self { entry, born, until: u64::MAX }
    }
}

#[derive(Default)]
// In this order, so that what a commit touches comes first.
#[repr(C)]
pub struct Page {
    pub(super) slots: Slots,
    /// In order of slot, then of `until`.
    pub history: Vec<Past>,
    /// The cold copies of current entries that were promoted.
    shadows: Option<Box<Slots>>,
    pub(super) changed: Bitmap,
    /// The epoch in which it was first changed after its last image. Zero when it has not been.
    pub(super) dirty_epoch: u64,
    /// Its last image is not yet on disk.
    pub(super) writing: bool,
    pub(super) referenced: bool,
    pub(super) resident_children: u16,
    /// The bytes of all deltas written since the base.
    pub(super) spent_bytes: u32,
    /// The pieces that hold it on disk: a base, then what has changed since.
    pub(super) chain: SmallVec<[Entry; 2]>,
}

impl Page {
    pub(super) const BUSY_BYTES: usize = std::mem::offset_of!(Self, chain);

    pub fn current(&self, slot: u8) -> Entry {
        self.slots.get(slot)
    }

    pub fn entries(&self) -> impl Iterator<Item = (u8, Entry)> {
        self.slots.iter()
    }

    pub fn chain(&self) -> &[Entry] {
        &self.chain
    }

    /// Sets the current entry of a slot, and returns the one before.
    #[inline(always)]
    pub fn replace(&mut self, slot: u8, entry: Entry) -> Entry {
        self.changed.insert(slot);
        self.slots.replace(slot, entry)
    }

    /// The cold copy of a slot's current entry, if that is hot and has one.
    pub fn shadow(&self, slot: u8) -> Option<Entry> {
        Some(self.shadows.as_ref()?.get(slot)).filter(|shadow| shadow.is_piece())
    }

    pub fn shadows(&self) -> impl Iterator<Item = (u8, Entry)> {
        self.shadows.iter().flat_map(|shadows| shadows.iter())
    }

    pub fn set_shadow(&mut self, slot: u8, shadow: Entry) {
        self.changed.insert(slot);
        self.shadows.get_or_insert_default().replace(slot, shadow);
    }

    /// Takes the shadow of a slot whose current entry is being replaced. Absent if it has none.
    #[inline]
    pub fn take_shadow(&mut self, slot: u8) -> Entry {
        let Some(shadows) = &mut self.shadows else { return Entry::ABSENT };
        let shadow = shadows.replace(slot, Entry::ABSENT);
        self.shadows.take_if(|shadows| shadows.len() == 0);
        shadow
    }

    /// The current entries, then the past ones.
    pub fn entries_and_history(&self) -> impl Iterator<Item = (u8, Entry)> {
        self.entries().chain(self.history.iter().map(|past| (past.slot, past.entry)))
    }

    fn first_past_after(&self, slot: u8, sequence: u64) -> usize {
        self.history.partition_point(|past| (past.slot, past.until) <= (slot, sequence))
    }

    /// What the snapshot at `sequence` sees in a slot.
    pub fn version(&self, slot: u8, sequence: u64) -> Version {
        let next = self.first_past_after(slot, sequence);
        let of_slot = |past: &&Past| past.slot == slot;
        let born = self.history[..next].last().filter(of_slot).map_or(0, |past| past.until);
        match self.history.get(next).filter(of_slot) {
            Some(past) => Version { entry: past.entry, born, until: past.until },
            None => Version::current(self.current(slot), born),
        }
    }

    /// Keeps what was a slot's current entry, if `snapshot` sees it.
    #[inline]
    pub fn remember_for(&mut self, snapshot: u64, past: Past) -> bool {
        let end = match self.history.last() {
            Some(last) if last.slot > past.slot => self.first_past_after(past.slot, u64::MAX),
            _ => self.history.len(),
        };
        let before = self.history[..end].last().filter(|before| before.slot == past.slot);
        let is_seen = before.is_none_or(|before| before.until <= snapshot);
        if is_seen {
            self.history.insert(end, past);
        }
        is_seen
    }

    /// The slots in which the snapshot at `sequence` sees something.
    pub(super) fn seen(&self, sequence: u64) -> Bitmap {
        let mut seen = self.slots.used();
        // Backwards, so that the first past to outlast the snapshot has the last word.
        for past in self.history.iter().rev().filter(|past| past.until > sequence) {
            seen.set(past.slot, !past.entry.is_absent());
        }
        seen
    }

    /// Every entry of a slot: current, past and shadow.
    pub fn all_versions(&self, slot: u8) -> impl Iterator<Item = Entry> {
        let past = std::iter::once_with(move || &self.history[self.first_past_after(slot, 0)..]);
        let past = past.flatten();
        let past = past.take_while(move |past| past.slot == slot).map(|past| past.entry);
        std::iter::once(self.current(slot)).chain(past).chain(self.shadow(slot))
    }

    /// Points whichever version of a slot is `from` at `to`.
    pub fn relocate(&mut self, slot: u8, from: Entry, to: Entry) {
        if self.current(slot) == from {
            self.replace(slot, to);
        } else if self.shadow(slot) == Some(from) {
            self.set_shadow(slot, to);
        } else if let Some(past) = self.history.iter_mut().find(|past| past.entry == from) {
            past.entry = to;
        }
    }

    /// Makes its next image a whole one, so that its base is no longer needed.
    pub fn abandon_base(&mut self) {
        self.spent_bytes = u32::MAX;
    }

    /// Whether it has no current entry.
    pub(super) fn is_vacant(&self) -> bool {
        self.slots.len() == 0
    }

    pub(super) fn is_empty(&self) -> bool {
        self.is_vacant() && self.history.is_empty()
    }

    pub(super) fn is_clean(&self) -> bool {
        self.dirty_epoch == 0 && !self.writing
    }

    pub fn memory_bytes(&self) -> usize {
        // Its place in the map and the clock, and the allocator's headers.
        const BOOKKEEPING_BYTES: usize = 96;
        size_of::<Self>()
            + BOOKKEEPING_BYTES
            + self.slots.heap_bytes()
            + self.shadows.as_ref().map_or(0, |shadows| size_of::<Slots>() + shadows.heap_bytes())
            + self.history.capacity() * size_of::<Past>()
    }
}
