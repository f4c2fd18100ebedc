//! A store's files as a whole: opening, background work and closing.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::Duration;

use parking_lot::Mutex;

use super::options::FilesOptions;
use super::registry::Registry;
use super::retire::{Effort, Holds};
use super::sweep::Sweep;
use crate::drives::{Drives, Tier};
use crate::io::{BLOCK_BYTES, Queue};
use crate::store::{Chore, Services, Store};
use crate::{ErrorKind, Result};

/// The files of one store. Clones share them.
#[derive(Clone)]
pub struct Files(pub(super) Arc<Shared>);

pub(super) struct Shared {
    pub services: Services,
    pub options: FilesOptions,
    pub registry: Registry,
    pub holds: Mutex<Holds>,
    /// Held while generations are unlinked, so that each is counted off once.
    pub unlinking: Mutex<()>,
    pub sweep: Sweep,
    /// What files and writers have claimed of each tier.
    pub footprint: [AtomicU64; 2],
    pub is_closed: AtomicBool,
    /// Held by whoever does the background work.
    upkeep: Mutex<()>,
    pipelines: Arc<AtomicUsize>,
}

/// A queue that keeps one stream's drives busy. There are few, as each holds descriptors and memory.
pub(super) struct Pipeline<T> {
    pub queue: Queue<T>,
    /// How many pieces to keep in flight.
    pub depth: usize,
    count: Arc<AtomicUsize>,
}

impl<T> Drop for Pipeline<T> {
    fn drop(&mut self) {
        self.count.fetch_sub(1, Relaxed);
    }
}

impl Files {
    /// Takes up a store's files, in a time that does not depend on their number. Call it once,
    /// straight after the store is opened, so that they count against its capacity.
    pub fn open(store: &Store, options: FilesOptions) -> Result<Self> {
        options.check()?;
        let services = store.services().clone();
        let (registry, summary) = Registry::open(store.system().clone())?;
        for tier in Tier::ALL {
            services.drives().ledger().claim_existing(tier, summary.footprint[tier as usize]);
        }
        let shared = Arc::new(Shared {
            holds: Mutex::default(),
            unlinking: Mutex::new(()),
            sweep: Sweep::new(&summary),
            footprint: summary.footprint.map(AtomicU64::new),
            is_closed: AtomicBool::new(services.drives().is_read_only()),
            upkeep: Mutex::new(()),
            pipelines: Arc::default(),
            services,
            options,
            registry,
        });
        if !shared.drives().is_read_only() {
            shared.services.add_chore(Arc::<Shared>::downgrade(&shared));
        }
        Ok(Self(shared))
    }

    /// What files, and writers at work, take of a tier's capacity.
    pub fn footprint_bytes(&self, tier: Tier) -> u64 {
        self.0.footprint[tier as usize].load(Relaxed)
    }

    /// Does now what the background would: finishes any sweep, and removes every generation that
    /// nothing needs.
    pub fn tidy(&self) -> Result<()> {
        let _upkeep = self.0.upkeep.lock();
        if self.0.is_closed.load(Relaxed) {
            return Ok(());
        }
        while self.0.sweep_step()? {}
        self.0.remove_all_unneeded()
    }

    /// Removes what was retired, and spares the next open a sweep. Call it before the store's close,
    /// once every writer and open file is gone.
    pub fn close(self) -> Result<()> {
        let shared = &self.0;
        if shared.is_closed.swap(true, Relaxed) {
            return Ok(());
        }
        let _upkeep = shared.upkeep.lock();
        // What is left undone here is done by the next open's sweep.
        shared.finish().or_else(|error| match error.kind() {
            ErrorKind::NoSpace | ErrorKind::Failed => Ok(()),
            _ => Err(error),
        })
    }
}

impl Shared {
    pub fn drives(&self) -> &Drives {
        self.services.drives()
    }

    pub fn has_cold_tier(&self) -> bool {
        self.drives().drive_count(Tier::Cold) > 0
    }

    /// The memory ceiling's share of `1 / parts`, in whole blocks.
    pub fn memory_share(&self, parts: u64) -> usize {
        (self.services.options().memory_bytes / parts) as usize / BLOCK_BYTES * BLOCK_BYTES
    }

    /// What a stream moves in one task.
    pub fn piece_bytes(&self) -> usize {
        match self.services.options().cramped {
            true => 5 * BLOCK_BYTES,
            false => self.memory_share(64).min(1 << 20),
        }
    }

    /// A pipeline for a stream whose rows are `row_bytes`, unless too many exist.
    pub fn pipeline<T>(&self, row_bytes: u64) -> Option<Pipeline<T>> {
        const LEAST_DEPTH: usize = 8;
        let (drives, piece_bytes) = (self.drives(), self.piece_bytes());
        let wanted = (row_bytes.saturating_mul(2) / piece_bytes as u64) as usize;
        let most_depth = (self.memory_share(8) / piece_bytes).clamp(2, 256);
        let depth = wanted.max(LEAST_DEPTH).min(most_depth);
        let descriptors = Tier::ALL.map(|tier| drives.drive_count(tier)).iter().sum::<usize>() + 2;
        let most = (drives.descriptor_budget() / 2 / descriptors)
            .min(self.memory_share(4) / (depth * piece_bytes))
            .max(1);
        let count = self.pipelines.clone();
        count.fetch_update(Relaxed, Relaxed, |now| (now < most).then_some(now + 1)).ok()?;
        let queue = drives.io().queue(depth).inspect_err(|_| _ = count.fetch_sub(1, Relaxed));
        queue.ok().map(|queue| Pipeline { queue, depth, count })
    }

    pub fn claim(&self, tier: Tier, bytes: u64) -> Result<()> {
        self.drives().ledger().claim(tier, bytes)?;
        self.footprint[tier as usize].fetch_add(bytes, Relaxed);
        Ok(())
    }

    pub fn release(&self, tier: Tier, bytes: u64) {
        self.footprint[tier as usize].fetch_sub(bytes, Relaxed);
        self.drives().ledger().release(tier, bytes);
    }

    fn remove_all_unneeded(&self) -> Result<()> {
        self.unlink_retired(Effort::All)?;
        while self.forget_unlinked()? {}
        Ok(())
    }

    fn finish(&self) -> Result<()> {
        if !self.registry.needs_sweep() {
            return Ok(());
        }
        self.remove_all_unneeded()?;
        if !self.sweep.is_done() || !self.holds.lock().is_settled() {
            return Ok(());
        }
        let mut batch = self.drives().io().batch();
        let directories = Tier::ALL.into_iter().flat_map(|tier| self.drives().directories(tier));
        directories.for_each(|directory| batch.sync_directory(directory));
        batch.run()?;
        self.registry.mark_clean()
    }
}

impl Chore for Shared {
    fn run(&self) -> Result<Option<Duration>> {
        let Some(_upkeep) = self.upkeep.try_lock() else { return Ok(None) };
        if self.is_closed.load(Relaxed) || self.services.check_sound().is_err() {
            return Ok(None);
        }
        let come_back = self.unlink_retired(Effort::Some)?;
        let has_more = self.forget_unlinked()? | self.sweep_step()?;
        Ok(if has_more { Some(Duration::ZERO) } else { come_back })
    }

    fn make_room(&self) -> Result<()> {
        while self.census_step()? {}
        self.unlink_retired(Effort::All).map(drop)
    }
}
