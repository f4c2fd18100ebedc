//! An open store: its partitions, its upkeep and its end.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use parking_lot::Mutex;

use super::background::{Beds, Threads};
use super::commit::Durability;
use super::names::{Namespace, check_name};
use super::partition::Partition;
use super::services::Services;
use super::spaces::stored_id;
use super::txn::Txn;
use crate::error::{ensure, error};
use crate::io::Io;
use crate::store::engine::{CheckReport, Engine, Stats};
use crate::store::entry::Entry;
use crate::store::key::{Lane, LaneId, Space};
use crate::store::options::StoreOptions;
use crate::{ErrorKind, Result};

/// An open store. Dropping it without [`close`](Self::close) is like a crash of the process.
pub struct Store {
    // First, so that they stop before anything that they use is dropped.
    threads: Threads,
    services: Services,
    /// Holds the names of the others.
    system: Partition,
    /// Held while a partition is looked up, made or marked to be dropped.
    pub(super) opening: Mutex<()>,
}

impl Store {
    /// Opens a store, recovering it if it was not closed.
    pub fn open(io: Io, options: StoreOptions) -> Result<Self> {
        Self::open_with(io, options, |_| Ok(())).map(|(store, ())| store)
    }

    /// As [`open`](Self::open), for a layer above that has its own share of the capacity to claim.
    /// `attach` runs before anything can take more disk. It may read, and must not write.
    pub fn open_with<T>(
        io: Io,
        options: StoreOptions,
        attach: impl FnOnce(&Self) -> Result<T>,
    ) -> Result<(Self, T)> {
        let beds = Beds::default();
        let engine = Engine::open(io, options, beds.wakers())?;
        let has_threads = engine.options.background_threads && !engine.is_read_only();
        let services = Services::new(engine, beds.schedule());
        let system = Partition::open(services.clone(), 0, b"")?;
        system.refuse_unfinished_copy()?;
        let mut store =
            Self { threads: Threads::default(), services, system, opening: Mutex::new(()) };
        let attached = attach(&store)?;
        store.services.engine().undo_unfinished()?;
        if has_threads {
            store.threads = Threads::start(&store.services, beds)?;
        }
        Ok((store, attached))
    }

    /// What the layers above build on.
    pub fn services(&self) -> &Services {
        &self.services
    }

    /// The partition that hosts cannot open, for names that belong to the whole store.
    pub fn system(&self) -> &Partition {
        &self.system
    }

    /// The partition with this name, made if `create` and it is not there.
    pub fn partition(&self, name: &[u8], create: bool) -> Result<Partition> {
        let _opening = self.opening.lock();
        self.open_partition(name, create)
    }

    fn open_partition(&self, name: &[u8], create: bool) -> Result<Partition> {
        check_name("partition", name)?;
        let id = match self.system.view()?.name(Lane::Writer, Namespace::PARTITIONS, name)? {
            Some(value) => stored_id(&value)?,
            None if create => self.create_partition(name)?,
            None => {
                return Err(error!(
                    NotFound,
                    "there is no partition named {}",
                    name.escape_ascii()
                ));
            }
        };
        let open = self.services.partitions().get(&id).and_then(Weak::upgrade);
        if let Some(shared) = open {
            let is_being_dropped = shared.is_being_dropped.load(Relaxed);
            ensure!(!is_being_dropped, Busy, "partition {} is being dropped", name.escape_ascii());
            return Ok(Partition(shared));
        }
        let partition = Partition::open(self.services.clone(), id, name)?;
        let mut partitions = self.services.partitions();
        if partitions.len() == partitions.capacity() {
            partitions.retain(|_, shared| shared.strong_count() > 0);
        }
        partitions.insert(id, Arc::downgrade(&partition.0));
        Ok(partition)
    }

    fn create_partition(&self, name: &[u8]) -> Result<u32> {
        let mut txn = self.system.begin(None)?;
        let id = txn.draw_number()?;
        // Replay learns from records of Spaces which numbers are taken.
        txn.record_space(Space::new(id, Lane::Writer, false))?;
        txn.set_name(Namespace::PARTITIONS, name, &id.to_le_bytes())?;
        txn.commit(Durability::Lazy).map(|_| id)
    }

    /// Visits the partitions' names from `from` on, in byte order, while `visit` is true.
    pub fn partitions(&self, from: &[u8], mut visit: impl FnMut(&[u8]) -> bool) -> Result<()> {
        self.system
            .view()?
            .names(Lane::Writer, Namespace::PARTITIONS, from, |name, _| Ok(visit(name)))
    }

    /// Deletes a partition and all in it, in one durable commit. `Busy` if it is open. `prepare`
    /// runs first, for a layer above to let go of what the partition holds outside the log.
    pub fn drop_partition(
        &self,
        name: &[u8],
        prepare: impl FnOnce(&Partition, &mut Txn) -> Result<()>,
    ) -> Result<()> {
        let opening = self.opening.lock();
        let partition = self.open_partition(name, false)?;
        let is_unused = Arc::strong_count(&partition.0) == 1;
        ensure!(is_unused, Busy, "partition {} is open", name.escape_ascii());
        partition.0.is_being_dropped.store(true, Relaxed);
        drop(opening);

        let mut writer = partition.begin(None)?;
        writer.freeing(|txn| prepare(&partition, txn))?;
        writer.erase_lane()?;
        let mut deferred = partition.begin_in(Lane::Deferred, None)?;
        deferred.erase_lane()?;
        let mut system = self.system.begin(None)?;
        system.remove_name(Namespace::PARTITIONS, name)?;
        let placeholder = Space::new(partition.id(), Lane::Writer, false);
        system.own().spaces.remove(&placeholder);
        system.set(placeholder.record(), Entry::ABSENT)?;
        system
            .last_deletes
            .extend(Lane::BOTH.map(|lane| LaneId::new(partition.id(), lane).record()));
        Txn::commit_together(vec![writer, deferred, system], Durability::Durable).map(drop)
    }

    /// Makes every commit so far durable, deferred ones too.
    pub fn sync(&self) -> Result<()> {
        self.services.sync()
    }

    /// Does background work for about `budget`, and at least one step. True if more is waiting.
    pub fn maintain(&self, budget: Duration) -> Result<bool> {
        let (engine, start) = (self.services.engine(), Instant::now());
        if engine.is_read_only() {
            return Ok(false);
        }
        loop {
            let has_chores = self.services.run_schedule()?.is_zero();
            engine.write_sealed()?;
            let has_more = engine.maintain()? || has_chores;
            if !has_more || start.elapsed() >= budget {
                return Ok(has_more);
            }
        }
    }

    /// Takes a checkpoint now, so that an open after a crash has nothing to replay up to here.
    pub fn checkpoint(&self) -> Result<()> {
        self.writable()?.checkpoint()
    }

    /// Cleans until no more can be gained, and gives what is free back to the file system.
    pub fn compact(&self) -> Result<()> {
        self.writable()?.compact()
    }

    fn writable(&self) -> Result<&Engine> {
        self.services.engine().check_writable()?;
        Ok(self.services.engine())
    }

    /// Verifies every page and piece of a checkpoint, and its utilisations. A writable store takes
    /// that checkpoint first. `progress` is told the bytes verified so far.
    pub fn check(&self, mut progress: impl FnMut(u64)) -> Result<CheckReport> {
        self.services.engine().check(&mut progress)
    }

    /// Its figures now.
    pub fn stats(&self) -> Stats {
        self.services.engine().stats()
    }

    /// Syncs, and leaves nothing to replay. The drives are free once every partition has gone too.
    pub fn close(self) -> Result<()> {
        let Self { threads, services, .. } = self;
        drop(threads);
        if services.engine().is_read_only() {
            return Ok(());
        }
        services.sync()?;
        // All is durable now. A checkpoint that finds no space only leaves more to replay.
        services.engine().settle().or_else(|error| match error.kind() {
            ErrorKind::NoSpace => Ok(()),
            _ => Err(error),
        })
    }
}
