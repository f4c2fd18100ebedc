//! The latest version of each of a set of objects: a transaction's writes, or a PSpace's dirty ones.

use std::ops::Add;

use rustc_hash::FxHashMap;

use super::arena::{Arena, Place};
use super::oid::Oid;
use crate::Result;
use crate::store::{Charge, Services, prefetch_span};

/// Up to this many changes, looking at each is quicker than hashing.
const SCANNED_CHANGES: usize = 8;
/// A change, its place in the map, and its copy when a flush sorts them.
pub const CHANGE_BYTES: usize = 2 * size_of::<Change>() + 2 * size_of::<(Oid, u32)>();
/// An idle PSpace keeps this much for its next transaction.
pub const KEPT_BYTES: usize = 32 << 10;
/// A leaf of the store's index covers this many Seids.
pub const LEAF_SEIDS: u64 = 256;

const SPARED_FROM_BYTES: usize = 1 << 20;
const DELETED: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Change {
    pub oid: Oid,
    place: Place,
    len: u32,
    /// What a later version can fill in place.
    room: u32,
}

impl Change {
    #[inline]
    fn len(&self) -> Option<usize> {
        (self.len != DELETED).then_some(self.len as usize)
    }

    /// The new room that a version of `len` bytes takes: at most a quarter more, so that an object
    /// which keeps growing does not leave a copy behind at each step.
    #[inline]
    fn room_for(&self, len: usize) -> usize {
        let had = self.room as usize;
        if len > had { len.max(had + had / 4) } else { 0 }
    }
}

/// What writing some changes to the store involves.
#[derive(Clone, Copy, Default)]
pub struct Volume {
    pub objects: usize,
    pub bytes: usize,
    /// No fewer than the index leaves that they touch.
    pub leaves: usize,
}

impl Add for Volume {
    type Output = Self;

    #[inline]
    fn add(self, other: Self) -> Self {
        Self {
            objects: self.objects + other.objects,
            bytes: self.bytes + other.bytes,
            leaves: self.leaves + other.leaves,
        }
    }
}

pub struct Changes {
    list: Vec<Change>,
    /// Empty while the list is short enough to scan, or in order, as that of a load is.
    positions: FxHashMap<Oid, u32>,
    arena: Arena,
    bytes: usize,
    leaves: usize,
    /// The room of its largest object.
    largest_bytes: usize,
    block_bytes: usize,
    charge: Charge,
    services: Services,
}

impl Changes {
    pub fn new(services: &Services, block_bytes: usize) -> Self {
        let (list, positions, arena) = Default::default();
        let (charge, services) = (services.charge(), services.clone());
        Self {
            list,
            positions,
            arena,
            bytes: 0,
            leaves: 0,
            largest_bytes: 0,
            block_bytes,
            charge,
            services,
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.list.is_empty()
    }

    #[inline]
    pub fn volume(&self) -> Volume {
        Volume { objects: self.list.len(), bytes: self.bytes, leaves: self.leaves }
    }

    pub fn memory_bytes(&self) -> usize {
        self.charge.bytes()
    }

    /// The memory that calls for a flush. One large object is left out, or each small update of it
    /// would have all of it written.
    pub fn pressing_bytes(&self) -> usize {
        let spared = if self.largest_bytes >= SPARED_FROM_BYTES { self.largest_bytes } else { 0 };
        self.memory_bytes().saturating_sub(spared)
    }

    #[inline]
    fn position(&self, oid: Oid) -> Option<usize> {
        if self.list.len() <= SCANNED_CHANGES {
            return self.list.iter().position(|change| change.oid == oid);
        }
        if !self.positions.is_empty() {
            return self.positions.get(&oid).map(|&position| position as usize);
        }
        let if_dense = oid.0.checked_sub(self.list[0].oid.0)? as usize;
        match self.list.get(if_dense).or(self.list.last()) {
            Some(change) if change.oid < oid => None,
            Some(change) if change.oid == oid => Some(if_dense.min(self.list.len() - 1)),
            _ => self.list.binary_search_by_key(&oid, |change| change.oid).ok(),
        }
    }

    /// The object's bytes, or `Some(None)` if its change is a delete.
    #[inline]
    pub fn get(&self, oid: Oid) -> Option<Option<&[u8]>> {
        self.position(oid).map(|position| self.body(&self.list[position]))
    }

    pub fn get_mut(&mut self, oid: Oid) -> Option<Option<&mut [u8]>> {
        let change = self.list[self.position(oid)?];
        Some(change.len().map(|len| self.arena.bytes_mut(change.place, len)))
    }

    #[inline]
    pub fn body(&self, change: &Change) -> Option<&[u8]> {
        change.len().map(|len| self.arena.bytes(change.place, len))
    }

    /// Starts fetching the first bytes of a change that is about to be read.
    #[inline]
    pub fn expect(&self, change: &Change) {
        let bytes = self.body(change).unwrap_or_default();
        prefetch_span(bytes.as_ptr().addr(), bytes.len());
    }

    pub fn sorted(&self) -> Vec<Change> {
        let mut sorted = self.list.clone();
        sorted.sort_unstable_by_key(|change| change.oid);
        sorted
    }

    #[inline]
    fn has_room(&self, objects: usize, bytes: usize) -> bool {
        self.list.capacity() - self.list.len() >= objects && self.arena.has_room(bytes)
    }

    fn reserve(&mut self, objects: usize, bytes: usize) -> Result<()> {
        let wanted = self.list.len() + objects;
        let capacity = self.list.capacity().max(wanted.next_power_of_two());
        let block_bytes = self.arena.next_block_bytes(bytes, self.block_bytes);
        self.charge.resize(self.arena.memory_bytes() + block_bytes + capacity * CHANGE_BYTES)?;
        self.list.reserve_exact(capacity - self.list.len());
        let added = match block_bytes {
            0 => Ok(()),
            _ => self.arena.add_block(self.services.pool(), block_bytes),
        };
        self.settle_charge();
        added
    }

    fn settle_charge(&mut self) {
        self.charge.insist(self.arena.memory_bytes() + self.list.capacity() * CHANGE_BYTES);
    }

    /// The position of the object's change, which is a delete if it is new. The list has room.
    #[inline]
    fn entry(&mut self, oid: Oid) -> usize {
        let end = self.list.len();
        let position = if self.positions.is_empty() {
            self.position(oid).unwrap_or(end)
        } else {
            *self.positions.entry(oid).or_insert(end as u32) as usize
        };
        if position == end {
            let last_leaf = self.list.last().map(|last| last.oid.0 / LEAF_SEIDS);
            self.leaves += usize::from(last_leaf != Some(oid.0 / LEAF_SEIDS));
            self.list.push(Change { oid, place: Place::default(), len: DELETED, room: 0 });
            let unchecked = if end == SCANNED_CHANGES { 0 } else { end.saturating_sub(1) };
            if end >= SCANNED_CHANGES
                && self.positions.is_empty()
                && !self.list[unchecked..].is_sorted_by_key(|change| change.oid)
            {
                self.positions.extend(self.list.iter().map(|change| change.oid).zip(0..));
            }
        }
        position
    }

    /// Gives a change a new length, or makes it a delete. If it has outgrown its place, the arena
    /// has `room` for it.
    #[inline]
    fn resize(&mut self, position: usize, len: Option<usize>, room: usize) -> &mut [u8] {
        let change = &mut self.list[position];
        self.bytes = self.bytes - change.len().unwrap_or(0) + len.unwrap_or(0);
        change.len = len.map_or(DELETED, |len| len as u32);
        let Some(len) = len else { return &mut [] };
        if len > change.room as usize {
            (change.place, change.room) = (self.arena.take(room), room as u32);
            self.largest_bytes = self.largest_bytes.max(room);
        }
        self.arena.bytes_mut(change.place, len)
    }

    #[inline]
    pub fn has_room_to_set(&self, len: usize) -> bool {
        self.has_room(1, len + len / 4)
    }

    pub fn reserve_to_set(&mut self, oid: Oid, len: usize) -> Result<()> {
        let known = self.position(oid).map(|position| self.list[position]);
        self.reserve(1, known.map_or(len, |change| change.room_for(len)))
    }

    /// Replaces an object by `len` bytes for the caller to fill, or deletes it. There is room.
    #[inline]
    pub fn set(&mut self, oid: Oid, len: Option<usize>) -> &mut [u8] {
        let position = self.entry(oid);
        self.resize(position, len, self.list[position].room_for(len.unwrap_or(0)))
    }

    /// Whether a merge takes over its blocks, rather than copying from them.
    #[inline]
    fn is_bulky(&self) -> bool {
        self.bytes > self.block_bytes / 2
    }

    #[inline]
    pub fn has_room_to_merge(&self, later: &Self) -> bool {
        self.has_room(later.list.len(), later.bytes) && !later.is_bulky()
    }

    pub fn reserve_to_merge(&mut self, later: &Self) -> Result<()> {
        self.reserve(later.list.len(), if later.is_bulky() { 0 } else { later.bytes })
    }

    /// Applies `later`, for which it has room. That is then fit only to be cleared.
    #[inline]
    pub fn merge(&mut self, later: &mut Self) {
        if later.is_bulky() {
            return self.adopt(later);
        }
        for change in &later.list {
            let (position, body) = (self.entry(change.oid), later.body(change));
            let room = change.len().unwrap_or(0);
            self.resize(position, change.len(), room).copy_from_slice(body.unwrap_or_default());
        }
    }

    fn adopt(&mut self, later: &mut Self) {
        let blocks = self.arena.adopt(std::mem::take(&mut later.arena));
        for change in &later.list {
            let position = self.entry(change.oid);
            self.resize(position, None, 0);
            self.list[position] = Change { place: change.place.shifted(blocks), ..*change };
        }
        self.bytes += later.bytes;
        self.largest_bytes = self.largest_bytes.max(later.largest_bytes);
        later.settle_charge();
        self.settle_charge();
    }

    #[inline]
    pub fn clear(&mut self) {
        if self.list.len() > SCANNED_CHANGES {
            self.positions.clear();
        }
        self.list.clear();
        self.arena.clear();
        (self.bytes, self.leaves, self.largest_bytes) = (0, 0, 0);
        if self.charge.bytes() > KEPT_BYTES {
            (self.list, self.positions, self.arena) = Default::default();
            self.settle_charge();
        }
    }
}
