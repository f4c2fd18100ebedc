//! Generations that no key names any more, from the commit that retires them to their removal.

use std::collections::{BTreeSet, VecDeque};
use std::sync::Arc;
use std::time::Duration;

use rustc_hash::FxHashMap;

use super::layout::Layout;
use super::service::Shared;
use crate::drives::{DriveId, Tier};
use crate::store::{Charge, Txn};
use crate::{ErrorKind, Result};

/// The most that one piece of background work looks at, and removes.
const LOOKS: usize = 4096;
const REMOVALS: usize = 64;

/// How soon to look again at what waits for a sync, and at what a reader holds.
const SYNC_PATIENCE: Duration = Duration::from_millis(5);
const READER_PATIENCE: Duration = Duration::from_millis(100);

/// A generation that the partition's snapshots from `born` up to but not including `until` see.
#[derive(Clone, Copy)]
struct Retired {
    generation: u64,
    born: u64,
    until: u64,
    partition: u32,
}

impl Retired {
    /// One that no commit has named.
    fn unseen(generation: u64) -> Self {
        Self { generation, born: 0, until: 0, partition: 0 }
    }
}

/// What an open transaction has done.
#[derive(Default)]
struct Pending {
    published: Vec<u64>,
    retired: Vec<Retired>,
}

/// All that keeps a generation, other than a key.
#[derive(Default)]
pub struct Holds {
    /// By partition.
    pending: FxHashMap<u32, Pending>,
    /// The newest first, since they are the likeliest to be free.
    retired: VecDeque<Retired>,
    /// How many open files have each generation.
    open: FxHashMap<u64, usize>,
    /// Gone from the drives and the ledger, and still registered.
    unlinked: BTreeSet<u64>,
    /// A writer could not remove what it had made.
    has_strays: bool,
    charge: Option<Charge>,
}

impl Holds {
    pub fn is_settled(&self) -> bool {
        self.pending.is_empty()
            && self.retired.is_empty()
            && self.unlinked.is_empty()
            && !self.has_strays
    }

    pub fn open(&mut self, generation: u64) {
        *self.open.entry(generation).or_default() += 1;
    }

    pub fn close(&mut self, generation: u64) {
        if let Some(count) = self.open.remove(&generation).filter(|&count| count > 1) {
            self.open.insert(generation, count - 1);
        }
    }

    /// Those that have lost their key since the store was opened, or are about to.
    pub fn retiring(&self) -> impl Iterator<Item = u64> {
        let pending = self.pending.values().flat_map(|pending| &pending.retired);
        pending.chain(&self.retired).map(|retired| retired.generation)
    }

    /// Takes a generation that nothing can come to need.
    pub fn abandon(&mut self, generation: u64) {
        self.retired.push_front(Retired::unseen(generation));
    }

    /// Takes a generation whose writer has removed its files, or has tried to.
    pub fn discard(&mut self, layout: &Layout, is_removed: bool) {
        self.has_strays |= !is_removed;
        if layout.sums_space != 0 {
            self.unlinked.insert(layout.generation);
        }
    }
}

/// Generations that have been unlinked together, and share one sync of each directory.
#[derive(Default)]
struct Removal {
    generations: BTreeSet<u64>,
    drives: BTreeSet<DriveId>,
    bytes: [u64; 2],
}

#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// A short piece of work, which waits for no sync of the log.
    Some,
    /// Everything that no reader holds.
    All,
}

impl Shared {
    /// `txn` names a new generation, which an abort must remove.
    pub fn note_published(self: &Arc<Self>, txn: &mut Txn, generation: u64) {
        self.note(txn, |pending, _| pending.published.push(generation));
    }

    /// `txn` takes a generation's key away.
    pub fn note_retired(self: &Arc<Self>, txn: &mut Txn, generation: u64, born: u64) -> Result<()> {
        self.registry.ask_for_sweep()?;
        self.note(txn, |pending, partition| {
            pending.retired.push(Retired { generation, born, until: 0, partition });
        });
        Ok(())
    }

    fn note(self: &Arc<Self>, txn: &mut Txn, change: impl FnOnce(&mut Pending, u32)) {
        let partition = txn.view().partition().id();
        let mut holds = self.holds.lock();
        let pending = holds.pending.entry(partition).or_insert_with(|| {
            let shared = self.clone();
            txn.on_end(move |sequence| shared.end_transaction(partition, sequence));
            Pending::default()
        });
        change(pending, partition);
        self.charge_for(&mut holds);
    }

    fn charge_for(&self, holds: &mut Holds) {
        let pending = holds.pending.values();
        let entries = pending.map(|it| it.retired.capacity() + it.published.capacity() / 4);
        let bytes = (entries.sum::<usize>() + holds.retired.capacity()) * size_of::<Retired>();
        holds.charge.get_or_insert_with(|| self.services.charge()).insist(bytes);
    }

    fn end_transaction(&self, partition: u32, sequence: Option<u64>) {
        let mut holds = self.holds.lock();
        let Pending { published, retired } = holds.pending.remove(&partition).unwrap_or_default();
        let before = holds.retired.len();
        match sequence {
            Some(until) => {
                retired
                    .into_iter()
                    .for_each(|it| holds.retired.push_front(Retired { until, ..it }));
            }
            None => published.into_iter().for_each(|generation| holds.abandon(generation)),
        }
        self.charge_for(&mut holds);
        if holds.retired.len() > before {
            self.services.wake_chores();
        }
    }

    /// Unlinks generations that nothing needs, and gives their room back. It commits nothing, so a
    /// commit that has found the store full may call it. Returns how soon to come back.
    pub fn unlink_retired(&self, effort: Effort) -> Result<Option<Duration>> {
        let _unlinking = match effort {
            Effort::All => self.unlinking.lock(),
            // Lazy commits wait on this thread.
            Effort::Some => match self.unlinking.try_lock() {
                Some(unlinking) => unlinking,
                None => return Ok(Some(SYNC_PATIENCE)),
            },
        };
        if effort == Effort::All {
            let last = self.holds.lock().retired.iter().map(|retired| retired.until).max();
            last.map_or(Ok(()), |last| self.services.make_durable(last))?;
        }
        let (mut free, come_back) = self.take_unneeded(effort);
        let (mut removal, mut result) = (Removal::default(), Ok(()));
        let retry = |generation| self.holds.lock().retired.push_back(Retired::unseen(generation));
        while let Some(generation) = free.pop() {
            // One that cannot be unlinked is tried again later, and does not hold up the others.
            result = result
                .and(self.unlink(generation, &mut removal).inspect_err(|_| retry(generation)));
            // It cannot sync from here: the deferred commits may need this lock to make room.
            if effort == Effort::Some && self.services.sync_is_due() {
                break;
            }
        }
        free.iter().for_each(|&generation| self.holds.lock().abandon(generation));
        let counted = self.count_off(&removal);
        result.and(counted.inspect_err(|_| removal.generations.into_iter().for_each(retry)))?;
        Ok(if free.is_empty() { come_back } else { Some(Duration::ZERO) })
    }

    fn take_unneeded(&self, effort: Effort) -> (Vec<u64>, Option<Duration>) {
        let (looks, most) =
            if effort == Effort::All { (usize::MAX, usize::MAX) } else { (LOOKS, REMOVALS) };
        let durable = self.services.durable_sequence();
        let (mut free, mut unsynced) = (Vec::new(), Vec::new());
        // A file is opened under this lock, from a view. So it cannot slip between the two checks.
        let mut holds = self.holds.lock();
        for _ in 0..holds.retired.len().min(looks) {
            let Some(retired) = holds.retired.pop_front() else { break };
            if retired.until > durable {
                unsynced.push(retired);
            } else if holds.open.contains_key(&retired.generation)
                || self.services.has_snapshot(retired.partition, retired.born..retired.until)
            {
                holds.retired.push_back(retired);
            } else {
                free.push(retired.generation);
                if free.len() == most {
                    break;
                }
            }
        }
        let patience = if unsynced.is_empty() { READER_PATIENCE } else { SYNC_PATIENCE };
        unsynced.into_iter().for_each(|retired| holds.retired.push_front(retired));
        if holds.retired.is_empty() {
            holds.retired.shrink_to(REMOVALS);
            self.charge_for(&mut holds);
            return (free, None);
        }
        let come_back = if free.len() == most { Duration::ZERO } else { patience };
        (free, Some(come_back))
    }

    fn unlink(&self, generation: u64, removal: &mut Removal) -> Result<()> {
        if removal.generations.contains(&generation)
            || self.holds.lock().unlinked.contains(&generation)
        {
            return Ok(());
        }
        let Some(layout) = self.registry.layout(generation)? else { return Ok(()) };
        let name = layout.name();
        self.heads.lock().remove(generation);
        layout.runs(0..layout.size()).try_for_each(|run| self.unlink_if_there(run.drive, &name))?;
        removal.generations.insert(generation);
        removal.drives.extend(layout.runs(0..layout.size()).map(|run| run.drive));
        for tier in Tier::ALL {
            removal.bytes[tier as usize] += layout.footprint(tier);
        }
        Ok(())
    }

    /// Gives back the room of what has been unlinked.
    fn count_off(&self, removal: &Removal) -> Result<()> {
        // A name that a crash brought back would pass the capacity, if its room had been reused.
        if self.drives().ledger().has_capacity() && !removal.drives.is_empty() {
            self.name_syncs.sync(self.drives(), removal.drives.iter().copied())?;
        }
        Tier::ALL.into_iter().for_each(|tier| self.release(tier, removal.bytes[tier as usize]));
        self.holds.lock().unlinked.extend(&removal.generations);
        Ok(())
    }

    pub fn unlink_if_there(&self, drive: DriveId, name: &str) -> Result<()> {
        self.drives().unlink(drive, name).or_else(|error| match error.kind() {
            ErrorKind::NotFound => Ok(()),
            _ => Err(error),
        })
    }

    /// Takes some unlinked generations out of the registry. True if more are waiting.
    pub fn forget_unlinked(&self) -> Result<bool> {
        let some: Vec<u64> = self.holds.lock().unlinked.iter().copied().take(REMOVALS).collect();
        if some.is_empty() {
            return Ok(false);
        }
        self.registry.forget(&some)?;
        let mut holds = self.holds.lock();
        some.iter().for_each(|generation| _ = holds.unlinked.remove(generation));
        Ok(!holds.unlinked.is_empty())
    }
}
