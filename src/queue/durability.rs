//! Waits for commits. However many there are, they take one thread and share its syncs.

use std::collections::BTreeSet;

use crate::Result;
use crate::io::Task;
use crate::store::Services;

#[derive(Default)]
pub(super) struct Waits {
    /// Each wait's sequence number and slot.
    waiting: BTreeSet<(u64, usize)>,
    /// The last commit that the sync under way will cover.
    syncing: Option<u64>,
}

impl Waits {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    pub fn add(&mut self, sequence: u64, slot: usize) {
        self.waiting.insert((sequence, slot));
    }

    pub fn remove(&mut self, sequence: u64, slot: usize) {
        self.waiting.remove(&(sequence, slot));
    }

    /// A task that makes every awaited commit durable, unless one is under way or none is needed.
    pub fn next_sync(&mut self, services: &Services) -> Option<Task> {
        let &(sequence, _) = self.waiting.last().filter(|_| self.syncing.is_none())?;
        self.syncing = Some(sequence);
        let services = services.clone();
        Some(Task::new().call(move || services.make_durable(sequence).map(|()| 0)))
    }

    /// Given the result of that task: the slots whose waits are over, and how each ended.
    pub fn synced(&mut self, services: &Services, result: Result<()>) -> Vec<(usize, Result<()>)> {
        let durable = services.durable_sequence();
        let settled = self.syncing.take().unwrap_or_default().max(durable);
        let later = self.waiting.split_off(&(settled + 1, 0));
        let outcome = |sequence| if sequence <= durable { Ok(()) } else { result.clone() };
        let over = std::mem::replace(&mut self.waiting, later);
        over.into_iter().map(|(sequence, slot)| (slot, outcome(sequence))).collect()
    }
}
