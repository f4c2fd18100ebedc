//! The end of a transaction: a commit, alone or with other partitions', or an abort.

use std::sync::Arc;

use smallvec::SmallVec;

use super::txn::Txn;
use crate::error::ensure;
use crate::store::batch::Batch;
use crate::store::entry::Entry;
use crate::store::key::Lane;
use crate::store::records::Stage;
use crate::store::state::Part;
use crate::{ErrorKind, Result};

/// When a commit must be on stable storage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Durability {
    /// When the call returns.
    Durable,
    /// Within the flush interval.
    Lazy,
}

impl Txn {
    /// Commits, and returns the commit's place in the store's order. One that changed nothing
    /// returns the place of the last commit that it saw.
    pub fn commit(mut self, durability: Durability) -> Result<u64> {
        let sequence = Self::apply_together(std::slice::from_mut(&mut self))?;
        self.finish(sequence, durability)
    }

    /// Commits transactions of one store, all or none.
    pub fn commit_together(mut txns: Vec<Self>, durability: Durability) -> Result<u64> {
        ensure!(!txns.is_empty(), Invalid, "there are no transactions to commit");
        let is_one_store = txns.iter().all(|txn| Arc::ptr_eq(txn.engine(), txns[0].engine()));
        ensure!(is_one_store, Invalid, "transactions of different stores cannot commit together");
        let sequence = Self::apply_together(&mut txns)?;
        let last = txns.swap_remove(0);
        drop(txns);
        last.finish(sequence, durability)
    }

    /// Releases the lane, and only then waits for the disk, so that commits share a sync.
    fn finish(self, sequence: u64, durability: Durability) -> Result<u64> {
        if durability == Durability::Durable {
            let engine = self.engine().clone();
            drop(self);
            engine.make_durable(sequence).map_err(|error| {
                error
                    .caused(ErrorKind::InDoubt, format!("commit {sequence} may or may not survive"))
            })?;
        }
        Ok(sequence)
    }

    fn apply_together(txns: &mut [Self]) -> Result<u64> {
        let limits = txns[0].engine().limits;
        let (mut bytes, mut leaves) = (0, 0);
        for txn in txns.iter_mut() {
            txn.write(Self::batch_space_records)?;
            // What a commit refers to must not be left behind it in memory.
            if txn.lane == Lane::Writer {
                txn.view.partition.flush_deferred()?;
            }
            let batch = &txn.own().batch;
            (bytes, leaves) = (bytes + batch.log_bytes(), leaves + batch.leaves().len());
            if bytes > 2 * limits.batch_bytes || leaves > 2 * limits.batch_leaves {
                txn.spill()?;
            }
            for key in std::mem::take(&mut txn.last_deletes) {
                txn.own().batch.set(key, Entry::ABSENT);
            }
            txn.own().batch.finish_filling();
        }
        let changed = || txns.iter().filter(|txn| txn.has_parts || !txn.batch().is_empty());
        let sequence = match changed().map(|txn| txn.rank).min() {
            Some(rank) => {
                let stage = |txn: &Self| if txn.has_parts { Stage::Last } else { Stage::Whole };
                let parts: SmallVec<[Part<'_>; 2]> =
                    changed().map(|txn| txn.part(stage(txn))).collect();
                txns[0].engine().commit(&parts, rank)?
            }
            None => txns.iter().map(|txn| txn.view.sequence()).max().unwrap_or(0),
        };
        for txn in txns {
            txn.has_committed = true;
            txn.endings.drain(..).for_each(|ending| ending(Some(sequence)));
        }
        Ok(sequence)
    }

    fn batch(&self) -> &Batch {
        &self.view.own.as_ref().expect("a transaction's view holds its lane").batch
    }

    fn part(&self, stage: Stage) -> Part<'_> {
        Part { lane: self.view.partition.lane(self.lane), stage, batch: self.batch() }
    }

    /// Logs and applies the batch as a part that no view sees until the commit.
    pub(super) fn spill(&mut self) -> Result<()> {
        if self.batch().is_empty() {
            return Ok(());
        }
        self.own().batch.finish_filling();
        let stage = if self.has_parts { Stage::Middle } else { Stage::First };
        self.engine().commit(&[self.part(stage)], self.rank)?;
        self.has_parts = true;
        self.own().batch.clear();
        Ok(())
    }
}

impl Drop for Txn {
    fn drop(&mut self) {
        let engine = self.engine();
        let may_keep_memory = engine.charged_bytes() <= engine.limits.charge_bytes / 8;
        if self.has_parts && !self.has_committed {
            engine.roll_back(self.view.partition.lane(self.lane));
        }
        let has_committed = self.has_committed;
        let own = self.own();
        own.batch.clear();
        if !has_committed {
            own.spaces.clear();
            own.changed_spaces.clear();
            own.filling = None;
        }
        if !may_keep_memory {
            own.batch = Batch::default();
            own.charge.insist(0);
        }
        self.endings.drain(..).for_each(|ending| ending(None));
    }
}
