//! Both tiers' trees under one lock, kept in step with the allocations made without it.

use parking_lot::MutexGuard;

use super::free_set::Birth;
use super::section::{Backing, Entry};
use super::tree::Tree;
use super::{SegmentId, Sut};
use crate::Result;
use crate::drives::Tier;
use crate::error::ensure;

/// As `doubt_from`: every recorded backing is true.
pub const NO_DOUBT: u32 = u32::MAX;

pub struct Table {
    pub trees: [Tree; 2],
    /// For each tier, the lowest spare segment that may have been punched without the tree's knowing.
    pub doubt_from: [u32; 2],
}

impl Table {
    pub fn tree(&mut self, tier: Tier) -> &mut Tree {
        &mut self.trees[tier as usize]
    }

    pub fn entry(&mut self, segment: SegmentId) -> Result<Entry> {
        self.tree_holding(segment)?.entry(segment.index())
    }

    pub fn entry_mut(&mut self, segment: SegmentId) -> Result<&mut Entry> {
        self.tree_holding(segment)?.entry_mut(segment.index())
    }

    fn tree_holding(&mut self, segment: SegmentId) -> Result<&mut Tree> {
        let tree = self.tree(segment.tier());
        let len = tree.len();
        ensure!(segment.index() < len, Invalid, "there is no {segment}: the tier has {len}");
        Ok(tree)
    }

    pub fn record(&mut self, births: Vec<Birth>, clock: u64) -> Result<()> {
        self.trees.iter_mut().for_each(|tree| tree.scorer.clock = clock);
        for Birth { segment, stream, born, incarnation } in births {
            let entry = self.entry_mut(segment)?;
            (entry.stream, entry.born, entry.incarnation) = (stream, born, incarnation);
            entry.set_backing(Backing::Written);
        }
        Ok(())
    }

    pub fn thaw(&mut self, generation: u64) {
        self.trees.iter_mut().for_each(|tree| tree.thaw(generation));
    }
}

impl Sut {
    /// The table, with every allocation so far recorded in it.
    pub(super) fn table(&self) -> Result<MutexGuard<'_, Table>> {
        let mut table = self.table.lock();
        let mut free = self.free.lock();
        let (births, clock) = (std::mem::take(&mut free.births), free.clock);
        drop(free);
        self.or_fail(table.record(births, clock))?;
        Ok(table)
    }

    /// For a step that cannot be undone: if it stops halfway, the table must never be written again.
    pub(super) fn or_fail<T>(&self, step: Result<T>) -> Result<T> {
        step.inspect_err(|cause| self.disk.fail(cause))
    }
}
