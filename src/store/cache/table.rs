//! The hash table from keys to cells: one writer, and readers that take no lock.
//!
//! Linear probing in many small parts, so that growing one is brief. A reader that races a removal
//! may miss a cell that is there. It then asks again under the store's lock.
#![allow(unsafe_code)]

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::cell::{CELL_ALIGN, Cell, Shared};
use crate::pool::Pool;
use crate::store::key::Key;

/// A slot is a cell's address over `CELL_ALIGN`, and below that this many bits of its hash.
const TAG_BITS: u32 = 20;
const TAG_MASK: u64 = (1 << TAG_BITS) - 1;
const MIN_PART_BITS: u32 = 9;
/// A part's address is aligned, which leaves room for its size below.
const SIZE_MASK: usize = 63;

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
        // SAFETY: the caller keeps the part that is published now.
        let part = unsafe { Part::published_as(self.parts[number].load(Acquire)) };
        Probe { part, key, tag, position: part.home(tag) }
    }
}

#[derive(Clone, Copy)]
struct Part<'a>(&'a [AtomicU64]);

impl Part<'_> {
    /// # Safety
    /// `word` is zero or was made by `Table::resize`, and that memory outlives the part.
    #[inline]
    unsafe fn published_as(word: usize) -> Self {
        static EMPTY: [AtomicU64; 1] = [AtomicU64::new(0)];
        if word == 0 {
            return Self(&EMPTY);
        }
        let start = std::ptr::with_exposed_provenance(word & !SIZE_MASK);
        // SAFETY: the word holds the address and size of zeroed memory used only as atomics.
        Self(unsafe { std::slice::from_raw_parts(start, 1 << (word & SIZE_MASK)) })
    }

    #[inline]
    fn home(self, slot: u64) -> usize {
        (((slot & TAG_MASK) * self.0.len() as u64) >> TAG_BITS) as usize
    }

    #[inline]
    fn wrap(self, position: usize) -> usize {
        position & (self.0.len() - 1)
    }

    fn place(self, slot: u64) {
        let mut position = self.home(slot);
        while self.0[position].load(Relaxed) != 0 {
            position = self.wrap(position + 1);
        }
        self.0[position].store(slot, Release);
    }

    /// Empties a slot, and moves back those after it that it had pushed from their homes.
    fn vacate(self, mut hole: usize) {
        let mut position = self.wrap(hole + 1);
        while let slot @ 1.. = self.0[position].load(Relaxed) {
            let behind = |place: usize| self.wrap(position.wrapping_sub(place));
            if behind(self.home(slot)) >= behind(hole) {
                self.0[hole].store(slot, Release);
                hole = position;
            }
            position = self.wrap(position + 1);
        }
        self.0[hole].store(0, Release);
    }
}

/// The cached versions of one key.
pub struct Probe<'a> {
    part: Part<'a>,
    key: Key,
    tag: u64,
    position: usize,
}

impl<'a> Iterator for Probe<'a> {
    type Item = Cell<'a>;

    #[inline]
    fn next(&mut self) -> Option<Cell<'a>> {
        loop {
            let slot = self.part.0[self.part.wrap(self.position)].load(Acquire);
            if slot == 0 {
                return None;
            }
            self.position += 1;
            if slot & TAG_MASK == self.tag {
                // SAFETY: slots hold only cells' addresses, and `probe`'s caller keeps their arenas.
                let cell = unsafe { Cell::at((slot >> TAG_BITS) as usize * CELL_ALIGN) };
                if cell.key() == self.key {
                    return Some(cell);
                }
            }
        }
    }
}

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
        let directory = Directory {
            parts: (0..parts).map(|_| AtomicUsize::new(0)).collect(),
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

    /// Starts fetching the line that a later change to `key` will need.
    #[inline]
    pub fn touch(&self, key: Key) {
        let Probe { part, position, .. } = self.versions(key);
        std::hint::black_box(part.0[position].load(Relaxed));
    }

    /// Makes sure that `key` can be inserted. False if its part can grow no more.
    pub fn make_room(&mut self, key: Key) -> bool {
        let number = self.directory.hash(key).0;
        let slots = self.versions(key).part.0.len();
        self.counts[number] < slots / 2 || self.resize(key, (slots.ilog2() + 1).max(MIN_PART_BITS))
    }

    pub fn insert(&mut self, cell: Cell<'_>) {
        let Probe { part, tag, .. } = self.versions(cell.key());
        part.place(slot_for(cell.address(), tag));
        self.counts[self.directory.hash(cell.key()).0] += 1;
    }

    /// Takes the cell at `address` out, and puts the one at `successor`, if any, in its place.
    pub fn replace(&mut self, key: Key, address: usize, successor: Option<Cell<'_>>) {
        let mut probe = self.versions(key);
        probe.find(|cell| cell.address() == address).expect("a live cell is in the table");
        let Probe { part, tag, position, .. } = probe;
        let position = part.wrap(position - 1);
        if let Some(successor) = successor {
            return part.0[position].store(slot_for(successor.address(), tag), Release);
        }
        part.vacate(position);
        let (number, bits) = (self.directory.hash(key).0, part.0.len().ilog2());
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
        let word = memory.addresses().start | bits as usize;
        // SAFETY: the memory is zeroed, aligned and of that size, and is kept below.
        let new = unsafe { Part::published_as(word) };
        let slots = self.versions(key).part.0.iter().map(|slot| slot.load(Relaxed));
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

fn slot_for(address: usize, tag: u64) -> u64 {
    // Linux gives addresses above 48 bits only to a mapping that asks for one.
    assert!(address >> 48 == 0);
    ((address / CELL_ALIGN) as u64) << TAG_BITS | tag
}
