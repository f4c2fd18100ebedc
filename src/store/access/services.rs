//! What a store offers to the layers above: its drives, memory, disk, durability and threads.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Arc, Weak};

use parking_lot::{Mutex, MutexGuard};
use rustc_hash::FxHashMap;

use super::background::{Chore, Deferred, Schedule};
use super::partition::Shared;
use crate::drives::Drives;
use crate::error::ensure;
use crate::pool::Pool;
use crate::store::engine::{Charge, Engine, Promise, Scratch};
use crate::store::key::{Lane, LaneId};
use crate::store::options::{Level, StoreOptions};
use crate::sut::Sut;
use crate::{Error, Result};

/// What a store offers to the layers above, and to its own threads.
#[derive(Clone)]
pub struct Services(Arc<Common>);

struct Common {
    engine: Arc<Engine>,
    schedule: Schedule,
    partitions: Mutex<FxHashMap<u32, Weak<Shared>>>,
    /// By partition.
    deferred: Mutex<BTreeMap<u32, Weak<dyn Deferred>>>,
}

impl Services {
    pub(super) fn new(engine: Arc<Engine>, schedule: Schedule) -> Self {
        let (partitions, deferred) = Default::default();
        let common = Arc::new(Common { engine, schedule, partitions, deferred });
        let weak = Arc::downgrade(&common);
        let ask = move || weak.upgrade().into_iter().for_each(|it| Self(it).ask_chores_for_room());
        common.engine.ask_above_for_room.get_or_init(|| Box::new(ask));
        Self(common)
    }

    /// Those that have been open, by id.
    pub(super) fn partitions(&self) -> MutexGuard<'_, FxHashMap<u32, Weak<Shared>>> {
        self.0.partitions.lock()
    }

    #[inline]
    pub(super) fn engine(&self) -> &Arc<Engine> {
        &self.0.engine
    }

    pub(super) fn set_deferred(&self, partition: u32, deferred: Weak<dyn Deferred>) {
        let mut all = self.0.deferred.lock();
        all.retain(|_, deferred| deferred.strong_count() > 0);
        all.insert(partition, deferred);
    }

    pub(super) fn schedule(&self) -> &Schedule {
        &self.0.schedule
    }

    /// What the store was opened with.
    pub fn options(&self) -> &StoreOptions {
        &self.engine().options
    }

    /// Its drives.
    pub fn drives(&self) -> &Arc<Drives> {
        self.engine().sut.drives()
    }

    /// Its segments and their table.
    pub fn sut(&self) -> &Arc<Sut> {
        &self.engine().sut
    }

    /// Memory for I/O. What is taken from it should be charged.
    pub fn pool(&self) -> &Pool {
        &self.engine().pool
    }

    /// An empty charge against the memory ceiling.
    pub fn charge(&self) -> Charge {
        Charge::new(self.engine().clone())
    }

    /// How much more could be charged to the memory ceiling.
    pub fn chargeable_bytes(&self) -> usize {
        self.engine().limits.charge_bytes.saturating_sub(self.engine().charged_bytes())
    }

    /// An aligned buffer that is charged to the memory ceiling.
    pub fn scratch(&self, bytes: usize) -> Result<Scratch> {
        Scratch::new(self.engine(), bytes)
    }

    /// The largest object that is stored whole.
    pub fn piece_bytes(&self) -> usize {
        self.engine().limits.piece_bytes
    }

    /// How many chunks hold a larger one of `len` bytes.
    pub fn chunks_in(&self, len: usize) -> usize {
        len.div_ceil(self.engine().limits.chunk_bytes)
    }

    /// An empty promise of disk.
    pub fn promise(&self) -> Promise {
        Promise::new(self.engine().clone())
    }

    /// Repeats `attempt` while it gives `NoSpace` and the log can give back more of the drives.
    pub fn with_disk<T>(&self, attempt: impl FnMut() -> Result<T>) -> Result<T> {
        self.engine().with_disk(attempt)
    }

    /// Commits lazily what every partition has deferred.
    pub fn flush_deferred(&self) -> Result<()> {
        let deferred: Vec<_> = self.0.deferred.lock().values().filter_map(Weak::upgrade).collect();
        // One partition's failure must not keep the others' commits from the disk.
        deferred.into_iter().map(|deferred| deferred.flush()).fold(Ok(()), Result::and)
    }

    /// Makes every commit so far durable, deferred ones too.
    pub fn sync(&self) -> Result<()> {
        let flushed = self.flush_deferred();
        // A PSpace that was closed after a failure has taken its last commits with it.
        self.engine().sync().and(flushed).and_then(|()| self.check_sound())
    }

    /// The last commit that is durable.
    pub fn durable_sequence(&self) -> u64 {
        self.engine().lock().log.durable.sequence
    }

    /// Whether a snapshot of a partition's writer lane is held at one of these commits.
    pub fn has_snapshot(&self, partition: u32, sequences: Range<u64>) -> bool {
        let mut state = self.engine().lock();
        let lane = state.lanes.get_mut(&LaneId::new(partition, Lane::Writer));
        lane.is_some_and(|lane| lane.newest_within(sequences.start, sequences.end).is_some())
    }

    /// Returns once the commit numbered `sequence` is durable, syncing the log if need be.
    pub fn make_durable(&self, sequence: u64) -> Result<()> {
        if self.is_durable(sequence)? { Ok(()) } else { self.engine().make_durable(sequence) }
    }

    /// Whether the commit numbered `sequence` is durable. `Invalid` if it has not been made.
    pub fn is_durable(&self, sequence: u64) -> Result<bool> {
        let state = self.engine().lock();
        let last = state.sequence;
        ensure!(sequence <= last, Invalid, "there is no commit {sequence}: the last is {last}");
        Ok(sequence <= state.log.durable.sequence)
    }

    /// Refuses with `Failed` if an earlier failure has stopped writes.
    #[inline]
    pub fn check_sound(&self) -> Result<()> {
        self.engine().check_sound()
    }

    /// Refuses with `Failed` if a panic has stopped reads too.
    #[inline]
    pub fn check_readable(&self) -> Result<()> {
        self.check_sound().or_else(|_| self.engine().lock().check_readable())
    }

    /// Stops all writes until the store is reopened.
    pub fn fail(&self, cause: &Error) {
        self.engine().fail(cause);
    }

    /// Stops reads and writes, after a panic that may have left something half changed.
    pub fn poison(&self) {
        self.engine().poison();
    }

    /// Has a chore run in the background for as long as it lives.
    pub fn add_chore(&self, chore: Weak<dyn Chore>) {
        self.schedule().chores.lock().push(chore);
        self.wake_chores();
    }

    /// Has the chores run soon.
    pub fn wake_chores(&self) {
        self.schedule().waker.unpark();
    }

    /// Writes a line to the host's log.
    pub fn say(&self, level: Level, text: impl FnOnce() -> String) {
        self.engine().say(level, text);
    }

    /// Tells the host of a failure that no caller is waiting for.
    pub fn report(&self, error: &Error) {
        self.engine().report(error);
    }
}
