//! A partition's PSpaces, which flush together so that what survives a crash is a prefix.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::{Duration, Instant};

use parking_lot::{Mutex, MutexGuard};

use super::generation::Generation;
use super::ledger::Ledger;
use crate::store::{Chore, Deferred, Durability, Lane, Partition, Services, Txn};
use crate::{ErrorKind, Result};

type Cut = Vec<(Arc<Ledger>, Arc<Generation>)>;

pub struct Group {
    pub services: Services,
    /// Some commit is not in the store yet. Changed under `queue`.
    is_pending: AtomicBool,
    queue: Mutex<Queue>,
    /// Held for the whole of a flush. It is left filled by one that fails.
    frozen: Mutex<Cut>,
    /// Of the last commit that it made.
    sequence: AtomicU64,
}

#[derive(Default)]
pub struct Queue {
    dirty: Vec<Arc<Ledger>>,
    /// The background should flush now.
    is_urgent: bool,
    /// When the background should flush and sync.
    deadline: Option<Instant>,
}

impl Group {
    pub fn new(services: Services) -> Self {
        let (is_pending, queue, frozen, sequence) = Default::default();
        Self { services, is_pending, queue, frozen, sequence }
    }

    pub fn queue(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock()
    }

    /// Adds a PSpace that has just become dirty, and must be durable within `interval`.
    pub fn enqueue(&self, queue: &mut Queue, ledger: Arc<Ledger>, interval: Option<Duration>) {
        queue.dirty.push(ledger);
        self.is_pending.store(true, Release);
        // Early enough that the flush itself fits in the interval.
        let wanted = interval.and_then(|interval| Instant::now().checked_add(interval / 4 * 3));
        if wanted.is_some_and(|wanted| queue.deadline.is_none_or(|set| wanted < set)) {
            queue.deadline = wanted;
            self.services.wake_chores();
        }
    }

    /// Asks the background for a flush.
    pub fn hasten(&self, queue: &mut Queue) {
        if !std::mem::replace(&mut queue.is_urgent, true) {
            self.services.wake_chores();
        }
    }

    /// Waits for the flush that is running. False if there is none.
    pub fn await_flush(&self) -> bool {
        let is_running = self.frozen.is_locked();
        is_running && self.frozen.lock().is_empty()
    }

    /// Freezes every dirty generation at one instant.
    fn cut(&self) -> Cut {
        let mut queue = self.queue.lock();
        queue.is_urgent = false;
        let ledgers = std::mem::take(&mut queue.dirty);
        let mut books: Vec<_> = ledgers.iter().map(|ledger| ledger.books.lock()).collect();
        let frozen = ledgers.iter().zip(&mut books);
        frozen.filter_map(|(ledger, books)| Some((ledger.clone(), books.freeze()?))).collect()
    }

    fn write(&self, cut: &mut Cut) -> Result<()> {
        let Some((first, _)) = cut.first() else { return Ok(()) };
        self.commit(&first.partition, |txn| {
            txn.use_promised_space();
            cut.iter().try_for_each(|(ledger, generation)| ledger.write(generation, txn))
        })?;
        cut.drain(..).for_each(|(ledger, _)| ledger.thaw());
        Ok(())
    }

    /// Commits `writes` lazily in the partition's deferred lane.
    pub fn commit<T>(
        &self,
        partition: &Partition,
        writes: impl FnOnce(&mut Txn) -> Result<T>,
    ) -> Result<T> {
        let mut txn = partition.begin_in(Lane::Deferred, None)?;
        let result = writes(&mut txn)?;
        self.sequence.fetch_max(txn.commit(Durability::Lazy)?, Release);
        Ok(result)
    }

    /// Makes every commit so far durable.
    pub fn sync(&self) -> Result<()> {
        self.flush()?;
        self.services.make_durable(self.sequence.load(Acquire))
    }

    /// As [`sync`](Self::sync), for a commit that has happened and asked to be durable.
    pub fn sync_commit(&self) -> Result<()> {
        let doubt = "the commit may or may not survive";
        self.sync().map_err(|error| error.caused(ErrorKind::InDoubt, doubt))
    }

    /// Has a sync wait for what the partition's PSpaces flushed before this group was made.
    pub fn inherit(&self, sequence: u64) {
        self.sequence.fetch_max(sequence, Relaxed);
    }
}

impl Deferred for Group {
    fn flush(&self) -> Result<()> {
        if !self.is_pending.load(Acquire) {
            return Ok(());
        }
        let mut frozen = self.frozen.lock();
        self.write(&mut frozen)?;
        *frozen = self.cut();
        self.write(&mut frozen)?;
        let queue = self.queue.lock();
        self.is_pending.store(!queue.dirty.is_empty(), Release);
        Ok(())
    }
}

impl Chore for Group {
    fn run(&self) -> Result<Option<Duration>> {
        let mut queue = self.queue.lock();
        let is_due = queue.deadline.take_if(|deadline| *deadline <= Instant::now()).is_some();
        let is_urgent = queue.is_urgent;
        drop(queue);
        if is_due {
            self.sync()?;
        } else if is_urgent {
            self.flush()?;
        }
        let deadline = self.queue.lock().deadline;
        Ok(deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())))
    }
}
