//! Reading the cache with no lock and no shared write, and freeing only what no reader is in.
//!
//! A reader announces on a line of its own that it is probing, then which cell it holds. It uses
//! no fence: the thread that wants to free memory pays for one on every core, with `membarrier`.
#![allow(unsafe_code)]

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release, SeqCst};
use std::sync::atomic::{AtomicU64, AtomicUsize, compiler_fence, fence};

use crossbeam_utils::CachePadded;
use parking_lot::Mutex;
use rustix::thread::{MembarrierCommand, membarrier};

use super::cell::{Cell, Shared};
use super::table::Directory;
use crate::store::key::Key;

const IDLE: usize = 0;
/// Epochs are odd, which tells them from the addresses of cells.
const FIRST_EPOCH: usize = 1;

#[derive(Default)]
struct Announcement {
    /// Idle, the epoch in which a probe began, or the cell that is held.
    state: AtomicUsize,
    hits: AtomicU64,
    pins: Mutex<Vec<usize>>,
}

impl Announcement {
    /// What the cache has from now on may be used until the next `hold`.
    #[inline(always)]
    fn begin_probe(&self, epoch: &AtomicUsize, barrier: Barrier) {
        self.state.store(epoch.load(Acquire), Release);
        if barrier == Barrier::Readers {
            fence(SeqCst);
        }
        compiler_fence(SeqCst);
    }

    #[inline(always)]
    fn hold(&self, cell: Option<Cell<'_>>) {
        self.state.store(cell.map_or(IDLE, Cell::address), Release);
        if cell.is_some() {
            self.hits.store(self.hits.load(Relaxed) + 1, Relaxed);
        }
    }
}

/// Who orders an announcement before the probe that follows it.
#[derive(Clone, Copy, PartialEq)]
enum Barrier {
    Reclaimers,
    Readers,
}

/// One view's way into the cache.
pub struct Reader {
    directory: Directory,
    epoch: Arc<CachePadded<AtomicUsize>>,
    announcement: Arc<CachePadded<Announcement>>,
    barrier: Barrier,
    pins: usize,
    /// Keeps the cache's memory, should the cache go first.
    _remains: Arc<Mutex<Vec<Shared>>>,
}

impl Reader {
    /// Looks for `key` in a partition's snapshot, and holds its cell if it is cached.
    pub fn find(&mut self, key: Key, partition: u32, sequence: u64) -> bool {
        let announcement = &**self.announcement;
        announcement.begin_probe(&self.epoch, self.barrier);
        // SAFETY: `Reclaimer::collect` frees nothing that was in use when the probe was announced,
        // and only the cell that is then held is kept.
        let mut versions = unsafe { self.directory.versions(key) };
        let cell = versions.find(|cell| cell.is_seen_by(partition, sequence));
        announcement.hold(cell);
        cell.map(Cell::reference).is_some()
    }

    /// As [`find`](Self::find), but it gives up on all but the usual case. It is a few dozen
    /// instructions with no call or loop, so the cache misses of consecutive reads overlap. What
    /// it needs last comes by reference, or there would be too few registers.
    #[inline(always)]
    pub fn find_quickly(
        &mut self,
        key: Key,
        partition: &u32,
        sequences: &[u64; 2],
    ) -> Option<&[u8]> {
        if self.barrier != Barrier::Reclaimers {
            return None;
        }
        let announcement = &**self.announcement;
        announcement.begin_probe(&self.epoch, Barrier::Reclaimers);
        // SAFETY: as in `find`.
        if let Some(cell) = unsafe { self.directory.likeliest(key) }
            && cell.key() == key
            && cell.is_seen_by(*partition, sequences[key.lane() as usize])
            && let Some(bytes) = cell.bytes_if_referenced()
        {
            announcement.hold(Some(cell));
            return Some(bytes);
        }
        announcement.hold(None);
        None
    }

    /// The bytes of the cell that is held.
    #[inline]
    pub fn held(&self) -> &[u8] {
        let held = self.announcement.state.load(Relaxed);
        assert!(held != IDLE);
        // SAFETY: the cell is announced, so its arena is not freed until `self` next changes.
        unsafe { Cell::at(held) }.bytes()
    }

    /// Keeps the cell that is held in place until [`unpin_all`](Self::unpin_all).
    pub fn pin_held(&mut self) {
        self.announcement.pins.lock().push(self.announcement.state.load(Relaxed));
        self.pins += 1;
    }

    pub fn pins(&self) -> usize {
        self.pins
    }

    pub fn unpin_all(&mut self) {
        if std::mem::take(&mut self.pins) > 0 {
            self.announcement.pins.lock().clear();
        }
    }

    /// Holds nothing any more.
    pub fn rest(&mut self) {
        self.unpin_all();
        self.announcement.state.store(IDLE, Release);
    }
}

/// Knows every reader, and holds memory that has left the cache until none of them can be in it.
pub struct Reclaimer {
    directory: Directory,
    epoch: Arc<CachePadded<AtomicUsize>>,
    announcements: Vec<Arc<CachePadded<Announcement>>>,
    resting: Vec<Reader>,
    has_membarrier: bool,
    retired: VecDeque<(usize, Shared)>,
    retired_bytes: usize,
    remains: Arc<Mutex<Vec<Shared>>>,
}

impl Reclaimer {
    pub fn new(directory: Directory) -> Self {
        Self {
            directory,
            epoch: Arc::new(CachePadded::new(AtomicUsize::new(FIRST_EPOCH))),
            announcements: Vec::new(),
            resting: Vec::new(),
            has_membarrier: membarrier(MembarrierCommand::RegisterPrivateExpedited).is_ok(),
            retired: VecDeque::new(),
            retired_bytes: 0,
            remains: Arc::default(),
        }
    }

    pub fn lend_reader(&mut self) -> Reader {
        self.resting.pop().unwrap_or_else(|| {
            let announcement = Arc::<CachePadded<Announcement>>::default();
            self.announcements.push(announcement.clone());
            Reader {
                directory: self.directory.clone(),
                epoch: self.epoch.clone(),
                announcement,
                barrier: if self.has_membarrier { Barrier::Reclaimers } else { Barrier::Readers },
                pins: 0,
                _remains: self.remains.clone(),
            }
        })
    }

    pub fn return_reader(&mut self, mut reader: Reader) {
        reader.rest();
        self.resting.push(reader);
    }

    pub fn hits(&self) -> u64 {
        self.announcements.iter().map(|announcement| announcement.hits.load(Relaxed)).sum()
    }

    pub fn retired_bytes(&self) -> usize {
        self.retired_bytes
    }

    /// Takes memory that no new probe can reach.
    pub fn retire(&mut self, memory: Shared) {
        self.retired_bytes += memory.addresses().len();
        self.retired.push_back((self.epoch.fetch_add(2, Release), memory));
    }

    /// Takes memory that probes can still reach, from a cache that is being dropped.
    pub fn keep_for_last_reader(&mut self, memory: impl Iterator<Item = Shared>) {
        let retired = self.retired.drain(..).map(|(_, memory)| memory);
        self.remains.lock().extend(memory.chain(retired));
    }

    /// Frees what no reader can be in. It never waits for one.
    pub fn collect(&mut self) {
        if self.retired.is_empty() {
            return;
        }
        let mut oldest_probe = usize::MAX;
        let mut held = Vec::new();
        if self.resting.len() < self.announcements.len() {
            fence(SeqCst);
            if self.has_membarrier && membarrier(MembarrierCommand::PrivateExpedited).is_err() {
                return;
            }
            for announcement in &self.announcements {
                // The state is read first: a cell leaves it only after it has been pinned.
                match announcement.state.load(Acquire) {
                    IDLE => {}
                    epoch if epoch % 2 == 1 => oldest_probe = oldest_probe.min(epoch),
                    cell => held.push(cell),
                }
                held.extend_from_slice(&announcement.pins.lock());
            }
            held.sort_unstable();
        }
        self.retired.retain(|(epoch, memory)| {
            let range = memory.addresses();
            let first_held = held.get(held.partition_point(|&cell| cell < range.start));
            *epoch >= oldest_probe || first_held.is_some_and(|cell| range.contains(cell))
        });
        self.retired_bytes = self.retired.iter().map(|(_, memory)| memory.addresses().len()).sum();
    }
}
