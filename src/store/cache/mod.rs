//! The cache of pieces: what was just written, and what is read more than once.
//!
//! Cells are appended to arenas, which wait in two queues. New cells are on probation. When their
//! arena reaches the front, those that were read meanwhile are copied to the protected queue and the
//! rest are dropped, so a scan passes through without displacing anything that is in use.
//!
//! A load in key order, which a few large reads can bring back, is cached only on credit. Reads that
//! miss earn that. So a load that nobody reads neither takes memory nor pushes anything out.
//!
//! Caching is always optional: whatever is not here can be found through the index.

mod cell;
mod reader;
mod runs;
mod table;

use std::collections::VecDeque;

pub use cell::Label;
use cell::{AWAITED, Arena, Cell, DEAD, FROM_COLD, PROTECTED, REFERENCED};
pub use reader::Reader;
use reader::Reclaimer;
use table::Table;
pub use table::{Directory, Unseen};

use super::heat::{Heat, SharedHeat};
use super::key::Key;
use crate::pool::Pool;

/// A key's versions share a probe sequence, so they are kept few.
const MAX_VERSIONS: usize = 4;

/// What loads may add at first, and after each miss, in arenas.
const CREDIT_ARENAS: usize = 32;

const PROBATION: usize = 0;

#[derive(Default)]
struct Queue {
    arenas: VecDeque<Arena>,
    live_bytes: usize,
}

/// Why an arena is being given up, which decides what is copied out of it.
#[derive(Clone, Copy, PartialEq)]
enum Purpose {
    Evict,
    Compact,
}

pub struct Cache {
    table: Table,
    queues: [Queue; 2],
    pub readers: Reclaimer,
    /// With a cold tier: hears of the cells that eviction looks at.
    heat: Option<SharedHeat>,
    pool: Pool,
    arena_bytes: usize,
    budget_bytes: usize,
    credit_bytes: usize,
    /// How many live cells are not current.
    past_cells: usize,
}

impl Cache {
    pub fn new(
        pool: Pool,
        arena_bytes: usize,
        budget_bytes: usize,
        heat: Option<SharedHeat>,
    ) -> Self {
        let table = Table::new(pool.clone(), budget_bytes);
        let readers = Reclaimer::new(table.directory());
        Self {
            table,
            queues: Default::default(),
            readers,
            heat,
            pool,
            arena_bytes,
            budget_bytes,
            credit_bytes: CREDIT_ARENAS * arena_bytes,
            past_cells: 0,
        }
    }

    pub fn memory_bytes(&self) -> usize {
        self.kept_bytes() + self.readers.retired_bytes()
    }

    fn kept_bytes(&self) -> usize {
        let arenas: usize = self.queues.iter().map(|queue| queue.arenas.len()).sum();
        arenas * self.arena_bytes + self.table.memory_bytes()
    }

    /// Sets what the cache may hold, and shrinks it to that.
    #[inline]
    pub fn set_budget(&mut self, bytes: usize) {
        self.budget_bytes = bytes;
        if self.kept_bytes() > bytes || !self.table.replaced.is_empty() {
            self.shrink_to(bytes);
        }
    }

    pub fn get(&self, key: Key, partition: u32, sequence: u64) -> Option<&[u8]> {
        let cell = self.table.versions(key).find(|cell| cell.is_seen_by(partition, sequence))?;
        Some(cell.reference())
    }

    pub fn has(&self, key: Key, partition: u32, sequence: u64) -> bool {
        self.table.versions(key).any(|cell| cell.is_seen_by(partition, sequence))
    }

    /// Whether its budget is `total_bytes` or more, and it could take `more_bytes` and evict nothing.
    pub fn could_hold(&self, total_bytes: u64, more_bytes: usize) -> bool {
        total_bytes <= self.budget_bytes as u64
            && self.kept_bytes() + self.arena_bytes + more_bytes <= self.budget_bytes
    }

    pub fn note_miss(&mut self) {
        let earned = CREDIT_ARENAS * self.arena_bytes;
        self.credit_bytes = (self.credit_bytes + earned).min(self.budget_bytes.max(earned));
    }

    /// For hints that need no lock.
    pub fn directory(&self) -> Directory {
        self.table.directory()
    }

    /// Starts fetching a key's cell, or the slot that says where that is.
    #[inline]
    pub fn expect(&self, key: Key) {
        self.table.expect(key);
    }

    /// A while after [`expect`](Self::expect): starts on the cell that `len` bytes will replace.
    #[inline]
    pub fn expect_cell(&self, key: Key, len: usize) {
        self.table.expect_cell(key, cell::footprint(len));
    }

    /// Drops past versions, given by key and end.
    pub fn forget_past(&mut self, versions: impl Iterator<Item = (Key, u64)> + Clone) {
        if self.past_cells > 0 {
            // The slots and then the cells, so that the misses overlap.
            versions.clone().for_each(|(key, _)| self.expect(key));
            versions.clone().for_each(|(key, _)| self.expect_cell(key, 0));
            versions.for_each(|(key, end)| _ = self.remove(key, |until| until == end));
        }
    }

    /// Caches a new version in the place of the current one, which nobody sees. False if that is
    /// not cached with the same length.
    #[inline]
    pub fn overwrite(&mut self, label: Label, bytes: &[u8], unseen: Unseen) -> bool {
        self.table.overwrite(label.key, label.born, bytes, unseen)
    }

    /// As [`insert`](Self::insert), for part of a load.
    #[inline]
    pub fn insert_on_credit(&mut self, label: Label, bytes: &[u8]) {
        if let Some(left) = self.credit_bytes.checked_sub(cell::footprint(bytes.len())) {
            self.credit_bytes = left;
            self.insert(label, bytes);
        }
    }

    /// Caches a version that was read from disk, unless another reader already has.
    pub fn admit(&mut self, label: Label, bytes: &[u8]) {
        let is_cached = self.table.versions(label.key).any(|cell| cell.until() == label.until);
        // Only damage that passed its checksum could make a piece this long.
        if !is_cached && cell::footprint(bytes.len()) <= self.arena_bytes {
            self.insert(label, bytes);
        }
    }

    /// Notes that a version was cached ahead of the read that wants it.
    pub fn mark_awaited(&self, label: Label) {
        let version = self.table.versions(label.key).filter(|cell| cell.until() == label.until);
        version.for_each(|cell| cell.set(AWAITED));
    }

    /// Notes that the current version of `key`, if it is cached, came from the cold tier.
    pub fn mark_cold(&self, key: Key) {
        let current = self.table.versions(key).filter(|cell| cell.until() == u64::MAX);
        current.for_each(|cell| cell.set(FROM_COLD));
    }

    /// Caches a version that is not cached yet, if there is room to be made.
    pub fn insert(&mut self, label: Label, bytes: &[u8]) {
        let has_room = |arena: &Arena| arena.has_room_for(bytes.len());
        if !self.queues[PROBATION].arenas.back().is_some_and(has_room) && !self.add_arena() {
            return;
        }
        if self.past_cells > 0 && self.table.versions(label.key).count() >= MAX_VERSIONS {
            let oldest = self.table.versions(label.key).map(Cell::until).min();
            self.remove(label.key, |until| Some(until) == oldest);
        }
        let Queue { arenas, live_bytes } = &mut self.queues[PROBATION];
        let Some(arena) = arenas.back_mut() else { return };
        let (cell, before) = arena.push(label, bytes, 0);
        if self.table.insert(cell, before) {
            *live_bytes += cell.footprint();
            self.past_cells += usize::from(label.until != u64::MAX);
        } else {
            cell.set(DEAD);
        }
    }

    /// Ends the current version of `key` at `stamp`, and drops it unless a snapshot needs it.
    /// False if it was not cached.
    pub fn supersede(&mut self, key: Key, stamp: u64, is_needed: bool) -> bool {
        if !is_needed {
            return self.remove(key, |until| until == u64::MAX);
        }
        self.break_run(key);
        let current = self.table.versions(key).find(|cell| cell.until() == u64::MAX);
        self.past_cells += usize::from(current.is_some());
        current.map(|cell| cell.set_until(stamp)).is_some()
    }

    /// Drops the versions of `key` whose end is `unwanted`. False if there was none.
    pub fn remove(&mut self, key: Key, unwanted: impl Fn(u64) -> bool) -> bool {
        if unwanted(u64::MAX) {
            self.break_run(key);
        }
        let mut has_removed = false;
        loop {
            let found = self.table.versions(key).find(|cell| unwanted(cell.until()));
            let Some(cell) = found else { return has_removed };
            self.past_cells -= usize::from(cell.until() != u64::MAX);
            bury(&mut self.queues, cell);
            self.table.replace(key, cell.address(), None);
            has_removed = true;
        }
    }

    #[inline]
    fn break_run(&mut self, key: Key) {
        self.table.break_run(key, |lost| bury(&mut self.queues, lost));
    }

    #[cold]
    fn add_arena(&mut self) -> bool {
        // Overwriting a small set must not grow the cache to its budget.
        for queue in 0..self.queues.len() {
            for _ in 0..2 {
                let Queue { arenas, live_bytes } = &self.queues[queue];
                if arenas.len() * self.arena_bytes > 2 * live_bytes + 8 * self.arena_bytes {
                    self.recycle(queue, Purpose::Compact);
                }
            }
        }
        self.shrink_to(self.budget_bytes.saturating_sub(self.arena_bytes));
        // What readers still hold counts too, beyond a little.
        if self.kept_bytes() + self.arena_bytes > self.budget_bytes
            || self.memory_bytes() > self.budget_bytes + self.budget_bytes / 16
        {
            return false;
        }
        let buffer = self.pool.get(self.arena_bytes);
        buffer.map(|buffer| self.queues[PROBATION].arenas.push_back(Arena::new(buffer))).is_ok()
    }

    fn shrink_to(&mut self, bytes: usize) {
        while self.kept_bytes() > bytes {
            let [probation, protected] = self.queues.each_ref().map(|queue| queue.arenas.len());
            if probation + protected == 0 {
                break;
            }
            let queue = if probation * 4 > protected { PROBATION } else { PROBATION + 1 };
            self.recycle(queue, Purpose::Evict);
        }
        self.table.replaced.drain(..).for_each(|part| self.readers.retire(part));
        self.readers.collect();
    }

    /// Gives up the oldest arena of a queue, after copying out the cells that deserve it.
    fn recycle(&mut self, queue: usize, purpose: Purpose) {
        let Some(arena) = self.queues[queue].arenas.pop_front() else { return };
        // Eviction has to gain something even where every cell is in use.
        let mut allowance = arena.used_bytes() / 8 * 7;
        let mut heat = self.heat.as_ref().map(|heat| heat.lock());
        let mut left_in_run = 0_usize;
        for cell in arena.cells().filter(|cell| !cell.has(DEAD)) {
            self.queues[queue].live_bytes -= cell.footprint();
            let stays = match purpose {
                Purpose::Compact => true,
                Purpose::Evict => cell.has(REFERENCED) && cell.footprint() <= allowance,
            };
            if left_in_run == 0 {
                left_in_run = self.table.take_run(cell);
            }
            let [_, protected] = &mut self.queues;
            let Queue { arenas, live_bytes } = protected;
            let copied = stays.then(|| copy(cell, arenas, &self.pool, self.arena_bytes)).flatten();
            let mut copy = copied.map(|(copy, _)| copy);
            if left_in_run == 0 {
                self.table.replace(cell.key(), cell.address(), copy);
            } else if copied.is_some_and(|(copy, before)| !self.table.insert(copy, before)) {
                copy.take().into_iter().for_each(|copy| copy.set(DEAD));
            }
            left_in_run = left_in_run.saturating_sub(1);
            *live_bytes += copy.map_or(0, Cell::footprint);
            allowance = allowance.saturating_sub(copy.map_or(0, Cell::footprint));
            self.past_cells -= usize::from(copy.is_none() && cell.until() != u64::MAX);
            if let Some(heat) = &mut heat {
                tell(heat, cell, copy);
            }
        }
        self.readers.retire(arena.memory);
    }
}

/// Tells the tiers of a cell that leaves its arena, for `copy` or for good.
fn tell(heat: &mut Heat, cell: Cell<'_>, copy: Option<Cell<'_>>) {
    // A batched read finds each cell once on probation, so only later use shows heat.
    if cell.has(PROTECTED) && cell.has(REFERENCED) {
        heat.read(cell.key(), cell.bytes().len());
    }
    match copy {
        _ if !cell.has(FROM_COLD) || cell.until() != u64::MAX => {}
        Some(copy) => copy.set(FROM_COLD),
        None => heat.offer(cell.key(), cell.bytes()),
    }
}

fn bury(queues: &mut [Queue; 2], cell: Cell<'_>) {
    cell.set(DEAD);
    queues[usize::from(cell.has(PROTECTED))].live_bytes -= cell.footprint();
}

/// Copies a cell to the protected queue's `arenas`, and returns the copy with the cell before it.
fn copy<'a>(
    cell: Cell<'_>,
    arenas: &'a mut VecDeque<Arena>,
    pool: &Pool,
    arena_bytes: usize,
) -> Option<(Cell<'a>, Option<Cell<'a>>)> {
    if !arenas.back().is_some_and(|arena| arena.has_room_for(cell.bytes().len())) {
        arenas.push_back(Arena::new(pool.get(arena_bytes).ok()?));
    }
    Some(arenas.back_mut()?.push(cell.label(), cell.bytes(), PROTECTED))
}

impl Drop for Cache {
    fn drop(&mut self) {
        let arenas = self.queues.iter_mut().flat_map(|queue| queue.arenas.drain(..));
        let arenas = arenas.map(|arena| arena.memory);
        self.readers.keep_for_last_reader(arenas.chain(self.table.take_parts()));
    }
}
