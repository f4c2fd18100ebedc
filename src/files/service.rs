//! A store's files as a whole: opening, background work and closing.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize};
use std::time::Duration;

use parking_lot::Mutex;

use super::name_syncs::NameSyncs;
use super::options::FilesOptions;
use super::read::{Heads, Streams};
use super::registry::Registry;
use super::retire::{Effort, Holds};
use super::sweep::Sweep;
use crate::drives::{Drives, Tier};
use crate::io::Io;
use crate::store::{Chore, Services, Store, StoreOptions};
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
    pub name_syncs: NameSyncs,
    /// What files and writers have claimed of each tier.
    pub footprint: [AtomicU64; 2],
    pub is_closed: AtomicBool,
    /// Held by whoever does the background work.
    upkeep: Mutex<()>,
    /// How many exist, by direction.
    pub pipelines: [Arc<AtomicUsize>; 2],
    pub streams: Mutex<Streams>,
    pub heads: Mutex<Heads>,
}

impl Files {
    /// Opens a store with its files, which count against its capacity from the start. Only after a
    /// crash of a store with a capacity does the time depend on their number.
    pub fn open(io: Io, store: StoreOptions, options: FilesOptions) -> Result<(Store, Self)> {
        options.check()?;
        Store::open_with(io, store, |store| Self::attach(store, options))
    }

    fn attach(store: &Store, options: FilesOptions) -> Result<Self> {
        let services = store.services().clone();
        let (registry, summary) = Registry::open(store.system().clone())?;
        for tier in Tier::ALL {
            services.drives().ledger().claim_existing(tier, summary.footprint[tier as usize]);
        }
        let shared = Arc::new(Shared {
            holds: Mutex::default(),
            unlinking: Mutex::new(()),
            sweep: Sweep::new(&summary, services.drives()),
            name_syncs: NameSyncs::default(),
            footprint: summary.footprint.map(AtomicU64::new),
            is_closed: AtomicBool::new(services.drives().is_read_only()),
            upkeep: Mutex::new(()),
            pipelines: Default::default(),
            streams: Mutex::default(),
            heads: Mutex::default(),
            services,
            options,
            registry,
        });
        if !shared.drives().is_read_only() {
            // Nothing records the size of what unfinished writers left, so it must go before a
            // ceiling can be kept.
            if shared.drives().ledger().has_capacity() {
                shared.remove_all_unregistered().unwrap_or_else(|it| shared.services.report(&it));
            }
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

    pub fn claim(&self, tier: Tier, bytes: u64) -> Result<()> {
        self.drives().ledger().claim(tier, bytes)?;
        self.footprint[tier as usize].fetch_add(bytes, Relaxed);
        Ok(())
    }

    pub fn release(&self, tier: Tier, bytes: u64) {
        // The total and the layouts both come from disk, and nothing there makes them agree.
        let less = |held: u64| Some(held.saturating_sub(bytes));
        let held = self.footprint[tier as usize].fetch_update(Relaxed, Relaxed, less);
        self.drives().ledger().release(tier, bytes.min(held.unwrap_or(0)));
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
        if !self.sweep.is_done()
            || !self.holds.lock().is_settled()
            || self.name_syncs.check().is_err()
        {
            return Ok(());
        }
        self.name_syncs.sync(self.drives(), self.drives().all_drive_ids())?;
        self.registry.mark_clean()
    }
}

impl Chore for Shared {
    fn run(&self) -> Result<Option<Duration>> {
        let Some(_upkeep) = self.upkeep.try_lock() else { return Ok(None) };
        if self.is_closed.load(Relaxed) || self.services.check_sound().is_err() {
            return Ok(None);
        }
        // A failure in one does not hold up the others.
        let (unlinked, forgot, swept) =
            (self.unlink_retired(Effort::Some), self.forget_unlinked(), self.sweep_step());
        let (come_back, has_more) = (unlinked?, forgot? | swept?);
        Ok(if has_more { Some(Duration::ZERO) } else { come_back })
    }

    fn make_room(&self) -> Result<()> {
        let (listing, mut census) = (self.remove_all_unregistered(), Ok(true));
        while matches!(census, Ok(true)) {
            census = self.census_step();
        }
        self.unlink_retired(Effort::All).and(census).and(listing)
    }
}
