//! The cache of pieces: what was just written, and what is read more than once.
//!
//! Cells are appended to arenas, which wait in two queues. New cells are on probation. When their
//! arena reaches the front, those that were read meanwhile are copied to the protected queue and the
//! rest are dropped, so a scan passes through without displacing anything that is in use.
//!
//! Caching is always optional: whatever is not here can be found through the index.

mod cell;
mod reader;
mod table;

use std::collections::VecDeque;

use cell::{AWAITED, Arena, Cell, DEAD, FROM_COLD, PROTECTED, REFERENCED};
pub use cell::{Label, prefetch};
pub use reader::Reader;
use reader::Reclaimer;
use table::Table;
pub use table::{Directory, Unseen};

use super::heat::{Heat, SharedHeat};
use super::key::Key;
use crate::pool::Pool;

/// A key's versions share a probe sequence, so they are kept few.
const MAX_VERSIONS: usize = 4;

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
        Self { table, queues: Default::default(), readers, heat, pool, arena_bytes, budget_bytes }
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

    /// For hints that need no lock.
    pub fn directory(&self) -> Directory {
        self.table.directory()
    }

    /// Starts fetching the cell that a change to `key` will replace.
    #[inline]
    pub fn expect(&self, key: Key) {
        self.table.versions(key).expect_cell();
    }

    /// Starts fetching the slots of many keys and then their cells, so that the misses overlap.
    pub fn expect_all(&self, keys: impl Iterator<Item = Key> + Clone) {
        keys.clone().for_each(|key| self.table.expect(key));
        keys.for_each(|key| self.expect(key));
    }

    /// Caches a new version in the place of the current one, which nobody sees.
    #[inline]
    pub fn overwrite(&mut self, label: Label, bytes: &[u8], unseen: Unseen) {
        if !self.table.overwrite(label.key, label.born, bytes, unseen) {
            self.remove(label.key, |until| until == u64::MAX);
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
        if self.table.versions(label.key).count() >= MAX_VERSIONS {
            let oldest = self.table.versions(label.key).map(Cell::until).min();
            self.remove(label.key, |until| Some(until) == oldest);
        }
        let Queue { arenas, live_bytes } = &mut self.queues[PROBATION];
        if let Some(arena) = arenas.back_mut().filter(|_| self.table.make_room(label.key)) {
            *live_bytes += cell::footprint(bytes.len());
            self.table.insert(arena.push(label, bytes, 0));
        }
    }

    /// Ends the current version of `key` at `stamp`, and drops it unless a snapshot needs it.
    pub fn supersede(&mut self, key: Key, stamp: u64, is_needed: bool) {
        let Some(cell) = self.table.versions(key).find(|cell| cell.until() == u64::MAX) else {
            return;
        };
        if is_needed {
            cell.set_until(stamp);
        } else {
            self.remove(key, |until| until == u64::MAX);
        }
    }

    /// Drops the versions of `key` whose end is `unwanted`.
    pub fn remove(&mut self, key: Key, unwanted: impl Fn(u64) -> bool) {
        while let Some(cell) = self.table.versions(key).find(|cell| unwanted(cell.until())) {
            cell.set(DEAD);
            self.queues[usize::from(cell.has(PROTECTED))].live_bytes -= cell.footprint();
            self.table.replace(key, cell.address(), None);
        }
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
        for cell in arena.cells().filter(|cell| !cell.has(DEAD)) {
            self.queues[queue].live_bytes -= cell.footprint();
            let stays = match purpose {
                Purpose::Compact => true,
                Purpose::Evict => cell.has(REFERENCED) && cell.footprint() <= allowance,
            };
            let [_, protected] = &mut self.queues;
            let copy = stays.then(|| protected.copy(cell, &self.pool, self.arena_bytes)).flatten();
            allowance = allowance.saturating_sub(copy.map_or(0, Cell::footprint));
            if let Some(heat) = &mut heat {
                tell(heat, cell, copy);
            }
            self.table.replace(cell.key(), cell.address(), copy);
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

impl Queue {
    fn copy(&mut self, cell: Cell<'_>, pool: &Pool, arena_bytes: usize) -> Option<Cell<'_>> {
        if !self.arenas.back().is_some_and(|arena| arena.has_room_for(cell.bytes().len())) {
            self.arenas.push_back(Arena::new(pool.get(arena_bytes).ok()?));
        }
        self.live_bytes += cell.footprint();
        Some(self.arenas.back_mut()?.push(cell.label(), cell.bytes(), PROTECTED))
    }
}

impl Drop for Cache {
    fn drop(&mut self) {
        let arenas = self.queues.iter_mut().flat_map(|queue| queue.arenas.drain(..));
        let arenas = arenas.map(|arena| arena.memory);
        self.readers.keep_for_last_reader(arenas.chain(self.table.take_parts()));
    }
}
