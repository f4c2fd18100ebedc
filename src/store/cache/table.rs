//! The hash table from keys to cells: one writer, and readers that take no lock.
//!
//! Linear probing in many small parts, so that growing one is brief. A reader that races a removal
//! may miss a cell that is there. It then asks again under the store's lock.
#![allow(unsafe_code)]

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::cell::{CELL_ALIGN, Cell, Shared, prefetch};
use crate::pool::Pool;
use crate::store::key::Key;

/// A slot is a cell's address over `CELL_ALIGN`, and below that this many bits of its hash.
const TAG_BITS: u32 = 20;
const TAG_MASK: u64 = (1 << TAG_BITS) - 1;
const MIN_PART_BITS: u32 = 9;
/// A part's address is aligned, which leaves room below it for the shift from a tag to its home.
const SHIFT_MASK: usize = 63;

/// Stands in for every part that has held nothing yet.
#[repr(align(64))]
struct EmptyPart(AtomicU64);
static EMPTY_PART: EmptyPart = EmptyPart(AtomicU64::new(0));

/// Where each part is now. This is all that readers share with the writer.
#[derive(Clone)]
pub struct Directory {
    parts: Arc<[AtomicUsize]>,
    shift: u32,
}

impl Directory {
    /// The number of a key's part, and its tag. Fibonacci hashing spreads dense Seids evenly.
    #[inline]
    fn hash(&self, key: Key) -> (usize, u64) {
        let hash = key.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> self.shift;
        ((hash >> TAG_BITS) as usize, hash & TAG_MASK)
    }

    /// # Safety
    /// No part or arena that is in use at the call, or after it, is freed during `'a`.
    #[inline]
    pub unsafe fn probe<'a>(&self, key: Key) -> Probe<'a> {
        let (number, tag) = self.hash(key);
        // SAFETY: `shift` leaves a number below the count of parts, and the caller keeps the part
        // that is published now.
        let part = unsafe { Part::published_as(self.parts.get_unchecked(number).load(Acquire)) };
        Probe { part, key, tag, position: part.home(tag) }
    }

    /// Starts fetching the line that a probe for `key` will need.
    #[inline]
    pub fn expect(&self, key: Key) {
        let (number, tag) = self.hash(key);
        let word = self.parts[number].load(Relaxed);
        prefetch((word & !SHIFT_MASK) + (tag as usize >> (word & SHIFT_MASK)) * size_of::<u64>());
    }
}

#[derive(Clone, Copy)]
struct Part<'a> {
    slots: &'a [AtomicU64],
    shift: usize,
}

impl Part<'_> {
    /// # Safety
    /// `word` was made by `Table::new` or `Table::resize`, and that memory outlives the part.
    #[inline]
    unsafe fn published_as(word: usize) -> Self {
        let (start, shift) =
            (std::ptr::with_exposed_provenance(word & !SHIFT_MASK), word & SHIFT_MASK);
        // SAFETY: the word holds the address and size of zeroed memory used only as atomics.
        Self { slots: unsafe { std::slice::from_raw_parts(start, 1 << TAG_BITS >> shift) }, shift }
    }

    #[inline]
    fn home(self, slot: u64) -> usize {
        (slot & TAG_MASK) as usize >> self.shift
    }

    #[inline]
    fn wrap(self, position: usize) -> usize {
        position & (self.slots.len() - 1)
    }

    fn place(self, slot: u64) {
        let mut position = self.home(slot);
        while self.slots[position].load(Relaxed) != 0 {
            position = self.wrap(position + 1);
        }
        self.slots[position].store(slot, Release);
    }

    /// Empties a slot, and moves back those after it that it had pushed from their homes.
    fn vacate(self, mut hole: usize) {
        let mut position = self.wrap(hole + 1);
        while let slot @ 1.. = self.slots[position].load(Relaxed) {
            let behind = |place: usize| self.wrap(position.wrapping_sub(place));
            if behind(self.home(slot)) >= behind(hole) {
                self.slots[hole].store(slot, Release);
                hole = position;
            }
            position = self.wrap(position + 1);
        }
        self.slots[hole].store(0, Release);
    }
}

/// The cached versions of one key.
pub struct Probe<'a> {
    part: Part<'a>,
    key: Key,
    tag: u64,
    position: usize,
}

impl<'a> Probe<'a> {
    /// The cell in the key's home slot, which may be another key's. Nearly always it is the one.
    #[inline(always)]
    pub fn at_home(&self) -> Option<Cell<'a>> {
        // SAFETY: a home is a tag shifted by as much as the part is smaller than all tags.
        let slot = unsafe { self.part.slots.get_unchecked(self.position) }.load(Acquire);
        // SAFETY: slots hold only cells' addresses, and `probe`'s caller keeps their arenas.
        (slot != 0).then(|| unsafe { Cell::at(address_in(slot)) })
    }

    /// Starts fetching the cell in the key's home slot.
    pub fn expect_cell(&self) {
        prefetch(address_in(self.part.slots[self.position].load(Relaxed)));
    }
}

impl<'a> Iterator for Probe<'a> {
    type Item = Cell<'a>;

    #[inline]
    fn next(&mut self) -> Option<Cell<'a>> {
        loop {
            let slot = self.part.slots[self.part.wrap(self.position)].load(Acquire);
            if slot == 0 {
                return None;
            }
            self.position += 1;
            if slot & TAG_MASK == self.tag {
                // SAFETY: slots hold only cells' addresses, and `probe`'s caller keeps their arenas.
                let cell = unsafe { Cell::at(address_in(slot)) };
                if cell.key() == self.key {
                    return Some(cell);
                }
            }
        }
    }
}

/// The caller's word that no view that can still be used sees a key's current version.
#[derive(Clone, Copy)]
pub struct Unseen;

/// The writer's side. Its owner removes an arena's cells before it gives the arena up.
pub struct Table {
    directory: Directory,
    memory: Vec<Option<Shared>>,
    counts: Vec<usize>,
    bytes: usize,
    pool: Pool,
    /// Parts that were replaced, which readers may still be in.
    pub replaced: Vec<Shared>,
}

impl Table {
    pub fn new(pool: Pool, cache_bytes: usize) -> Self {
        let parts = (cache_bytes >> 24).clamp(1, 1 << 14).next_power_of_two();
        let empty = (&raw const EMPTY_PART.0).expose_provenance() | TAG_BITS as usize;
        let directory = Directory {
            parts: (0..parts).map(|_| AtomicUsize::new(empty)).collect(),
            shift: u64::BITS - TAG_BITS - parts.ilog2(),
        };
        let memory = (0..parts).map(|_| None).collect();
        Self { directory, memory, counts: vec![0; parts], bytes: 0, pool, replaced: Vec::new() }
    }

    pub fn directory(&self) -> Directory {
        self.directory.clone()
    }

    pub fn memory_bytes(&self) -> usize {
        self.bytes
    }

    /// Gives up every part, for a table that is being dropped.
    pub fn take_parts(&mut self) -> impl Iterator<Item = Shared> {
        self.memory.drain(..).flatten().chain(self.replaced.drain(..))
    }

    pub fn versions(&self, key: Key) -> Probe<'_> {
        // SAFETY: parts and arenas are given up only by changing this table, which is borrowed.
        unsafe { self.directory.probe(key) }
    }

    /// Makes sure that `key` can be inserted. False if its part can grow no more.
    pub fn make_room(&mut self, key: Key) -> bool {
        let number = self.directory.hash(key).0;
        let slots = self.versions(key).part.slots.len();
        self.counts[number] < slots / 2 || self.resize(key, (slots.ilog2() + 1).max(MIN_PART_BITS))
    }

    pub fn insert(&mut self, cell: Cell<'_>) {
        let Probe { part, tag, .. } = self.versions(cell.key());
        part.place(slot_for(cell.address(), tag));
        self.counts[self.directory.hash(cell.key()).0] += 1;
    }

    #[inline]
    pub fn expect(&self, key: Key) {
        self.directory.expect(key);
    }

    /// Makes the current version of `key` one that is born now, if it is cached with this length.
    pub fn overwrite(&mut self, key: Key, born: u64, bytes: &[u8], _unseen: Unseen) -> bool {
        let is_it = |cell: &Cell<'_>| cell.until() == u64::MAX && cell.bytes().len() == bytes.len();
        // SAFETY: `Unseen` says that no open view sees it, so none holds it or can come to. A view
        // that sees the new version is opened under the lock that the caller holds.
        self.versions(key).find(is_it).map(|cell| unsafe { cell.overwrite(born, bytes) }).is_some()
    }

    /// Takes the cell at `address` out, and puts the one at `successor`, if any, in its place.
    pub fn replace(&mut self, key: Key, address: usize, successor: Option<Cell<'_>>) {
        let mut probe = self.versions(key);
        probe.find(|cell| cell.address() == address).expect("a live cell is in the table");
        let Probe { part, tag, position, .. } = probe;
        let position = part.wrap(position - 1);
        if let Some(successor) = successor {
            return part.slots[position].store(slot_for(successor.address(), tag), Release);
        }
        part.vacate(position);
        let (number, bits) = (self.directory.hash(key).0, part.slots.len().ilog2());
        self.counts[number] -= 1;
        if bits > MIN_PART_BITS && self.counts[number] < 1 << (bits - 4) {
            self.resize(key, bits - 1);
        }
    }

    #[cold]
    fn resize(&mut self, key: Key, bits: u32) -> bool {
        if bits > TAG_BITS {
            return false;
        }
        let Ok(buffer) = self.pool.get_zeroed(size_of::<u64>() << bits) else { return false };
        let memory = Shared::new(buffer);
        let word = memory.addresses().start | (TAG_BITS - bits) as usize;
        // SAFETY: the memory is zeroed, aligned and of that size, and is kept below.
        let new = unsafe { Part::published_as(word) };
        let slots = self.versions(key).part.slots.iter().map(|slot| slot.load(Relaxed));
        slots.filter(|&slot| slot != 0).for_each(|slot| new.place(slot));
        let number = self.directory.hash(key).0;
        self.directory.parts[number].store(word, Release);
        self.bytes += memory.addresses().len();
        if let Some(old) = self.memory[number].replace(memory) {
            self.bytes -= old.addresses().len();
            self.replaced.push(old);
        }
        true
    }
}

#[inline(always)]
fn address_in(slot: u64) -> usize {
    (slot >> TAG_BITS) as usize * CELL_ALIGN
}

fn slot_for(address: usize, tag: u64) -> u64 {
    // Linux gives addresses above 48 bits only to a mapping that asks for one.
    assert!(address >> 48 == 0);
    ((address / CELL_ALIGN) as u64) << TAG_BITS | tag
}
