//! The map from keys to cells: one writer, and readers that take no lock.
//!
//! A cell is in a run or in the hash table. That uses linear probing in many small parts, so that
//! growing one is brief. A reader that races a removal may miss a cell that is there. It then asks
//! again under the store's lock.
#![allow(unsafe_code)]

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use super::cell::{CELL_ALIGN, Cell, Shared};
use super::runs::{Run, Runs};
use crate::pool::Pool;
use crate::store::key::Key;
use crate::store::prefetch::{prefetch, prefetch_span};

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

/// The runs, and where each part is now. This is all that readers share with the writer.
#[derive(Clone)]
pub struct Directory {
    runs: Runs,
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
    pub unsafe fn versions<'a>(&self, key: Key) -> impl Iterator<Item = Cell<'a>> + use<'a> {
        // SAFETY: the caller keeps the arenas and the parts.
        let (in_run, probe) = unsafe { (self.in_run(key), self.probe(key)) };
        in_run.map(|(_, cell)| cell).into_iter().chain(probe)
    }

    /// The one cell that is nearly always the key's current version, but may be any other.
    ///
    /// # Safety
    /// As for [`versions`](Self::versions).
    #[inline(always)]
    pub unsafe fn likeliest<'a>(&self, key: Key) -> Option<Cell<'a>> {
        // SAFETY: a run has a cell for each key that it covers, and the caller keeps the memory.
        unsafe {
            match self.runs.covering(key) {
                Some(run) => Some(Cell::at(run.address_of(key))),
                None => self.probe(key).at_home(),
            }
        }
    }

    /// # Safety
    /// As for [`versions`](Self::versions).
    #[inline]
    unsafe fn in_run<'a>(&self, key: Key) -> Option<(Run, Cell<'a>)> {
        let run = self.runs.covering(key)?;
        // SAFETY: a run has a cell for each key that it covers, and the caller keeps its arena.
        let cell = unsafe { Cell::at(run.address_of(key)) };
        (cell.key() == key).then_some((run, cell))
    }

    /// # Safety
    /// As for [`versions`](Self::versions).
    #[inline(always)]
    unsafe fn probe<'a>(&self, key: Key) -> Probe<'a> {
        let (number, tag) = self.hash(key);
        // SAFETY: `shift` leaves a number below the count of parts, and the caller keeps the part
        // that is published now.
        let part = unsafe { Part::published_as(self.parts.get_unchecked(number).load(Acquire)) };
        Probe { part, key, tag, position: part.home(tag) }
    }

    /// Starts fetching a key's cell if it is in a run, and otherwise its slot.
    #[inline]
    pub fn expect(&self, key: Key) {
        match self.runs.covering(key) {
            Some(run) => prefetch_span(run.address_of(key), run.cell_bytes()),
            None => self.expect_slot(key),
        }
    }

    #[inline]
    fn expect_slot(&self, key: Key) {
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

/// The versions of one key in the hash table.
struct Probe<'a> {
    part: Part<'a>,
    key: Key,
    tag: u64,
    position: usize,
}

impl<'a> Probe<'a> {
    /// The cell in the key's home slot, which may be another key's. Nearly always it is the one.
    #[inline(always)]
    fn at_home(&self) -> Option<Cell<'a>> {
        // SAFETY: a home is a tag shifted by as much as the part is smaller than all tags.
        let slot = unsafe { self.part.slots.get_unchecked(self.position) }.load(Acquire);
        // SAFETY: slots hold only cells' addresses, and `probe`'s caller keeps their arenas.
        (slot != 0).then(|| unsafe { Cell::at(address_in(slot)) })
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
            runs: Runs::new(cache_bytes),
            parts: (0..parts).map(|_| AtomicUsize::new(empty)).collect(),
            shift: u64::BITS - TAG_BITS - parts.ilog2(),
        };
        let memory = (0..parts).map(|_| None).collect();
        let bytes = directory.runs.memory_bytes();
        Self { directory, memory, counts: vec![0; parts], bytes, pool, replaced: Vec::new() }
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

    #[inline]
    pub fn versions(&self, key: Key) -> impl Iterator<Item = Cell<'_>> {
        // SAFETY: parts and arenas are given up only by changing this table, which is borrowed.
        unsafe { self.directory.versions(key) }
    }

    #[inline]
    fn probe(&self, key: Key) -> Probe<'_> {
        // SAFETY: parts and arenas are given up only by changing this table, which is borrowed.
        unsafe { self.directory.probe(key) }
    }

    /// Adds a cell, which lies just after `before`. False if its part can grow no more.
    #[inline]
    pub fn insert(&mut self, cell: Cell<'_>, before: Option<Cell<'_>>) -> bool {
        // Linux gives addresses above 48 bits only to a mapping that asks for one.
        assert!(cell.address() >> 48 == 0);
        self.directory.runs.add(cell, before) || self.hash_in(cell.key(), cell.address())
    }

    fn hash_in(&mut self, key: Key, address: usize) -> bool {
        let (number, slots) = (self.directory.hash(key).0, self.probe(key).part.slots.len());
        let has_room = self.counts[number] < slots / 2
            || self.resize(key, (slots.ilog2() + 1).max(MIN_PART_BITS));
        if has_room {
            let Probe { part, tag, .. } = self.probe(key);
            part.place(slot_for(address, tag));
            self.counts[number] += 1;
        }
        has_room
    }

    /// Moves the cells of the run that has `key`, if any, to the hash table, where each can change
    /// alone. Those that find no room there are `lost`.
    #[inline]
    pub fn break_run(&mut self, key: Key, mut lost: impl FnMut(Cell<'_>)) {
        // SAFETY: arenas are given up only after their cells have left this table.
        let Some((run, _)) = (unsafe { self.directory.in_run(key) }) else { return };
        run.members(key).for_each(|(key, _)| self.directory.expect_slot(key));
        for (key, address) in run.members(key) {
            if !self.hash_in(key, address) {
                // SAFETY: the address is a member's, in the arena that was just read.
                lost(unsafe { Cell::at(address) });
            }
        }
        self.directory.runs.end(key);
    }

    /// Takes out the run that starts with `cell`, and returns how many cells it had.
    pub fn take_run(&mut self, cell: Cell<'_>) -> usize {
        let (key, runs) = (cell.key(), &self.directory.runs);
        let run = runs.covering(key).filter(|run| run.address_of(key) == cell.address());
        run.inspect(|_| runs.end(key)).map_or(0, |run| run.members(key).count())
    }

    #[inline]
    pub fn expect(&self, key: Key) {
        self.directory.expect(key);
    }

    /// Starts fetching the `bytes` of the cell in a key's home slot, which should have been expected.
    #[inline]
    pub fn expect_cell(&self, key: Key, bytes: usize) {
        if self.directory.runs.covering(key).is_none() {
            let Probe { part, position, .. } = self.probe(key);
            prefetch_span(address_in(part.slots[position].load(Relaxed)), bytes);
        }
    }

    /// Makes the current version of `key` one that is born now, if it is cached with this length.
    pub fn overwrite(&mut self, key: Key, born: u64, bytes: &[u8], _unseen: Unseen) -> bool {
        let is_it = |cell: &Cell<'_>| cell.until() == u64::MAX && cell.bytes().len() == bytes.len();
        // SAFETY: `Unseen` says that no open view sees it, so none holds it or can come to. A view
        // that sees the new version is opened under the lock that the caller holds.
        self.versions(key).find(is_it).map(|cell| unsafe { cell.overwrite(born, bytes) }).is_some()
    }

    /// Takes the cell at `address`, which is in no run, out, and puts the one at `successor`, if any, in its place.
    pub fn replace(&mut self, key: Key, address: usize, successor: Option<Cell<'_>>) {
        let mut probe = self.probe(key);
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
        let slots = self.probe(key).part.slots.iter().map(|slot| slot.load(Relaxed));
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
    assert!(address >> 48 == 0);
    ((address / CELL_ALIGN) as u64) << TAG_BITS | tag
}
