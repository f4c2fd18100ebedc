//! Logging and applying a transaction's batch, and taking back the parts of one that aborted.

use super::Engine;
use super::room::{Claim, Reclaiming};
use crate::store::key::LaneId;
use crate::store::reserve::Rank;
use crate::store::state::{Part, State};
use crate::{ErrorKind, Result};

/// How many leaves are undone or pruned under one hold of the lock.
pub const LEAVES_AT_ONCE: usize = 32;

impl Engine {
    /// Makes `parts` one atomic group in the log, and returns the last commit's sequence number.
    /// All that could fail comes first, so after an error nothing has changed.
    pub fn commit(&self, parts: &[Part<'_>], rank: Rank) -> Result<u64> {
        let log_bytes = parts.iter().map(Part::log_bytes).sum();
        let mut has_kept_up = false;
        let mut reclaiming = Reclaiming::default();
        loop {
            let (mut state, (leaves, leaf_bytes)) = self.until_resident(|state, missing| {
                let costs = parts.iter().flat_map(Part::leaves).filter_map(|leaf| {
                    state.index.cost_of_dirtying(leaf).map_err(|page| missing.push(page)).ok()
                });
                costs.fold((0, 0), |(leaves, bytes), cost| (leaves + 1, bytes + cost))
            })?;
            state.check_sound()?;
            if state.log_is_blocked || state.log.unwritten_bytes() > self.limits.unwritten_bytes {
                drop(state);
                self.write_sealed()?;
                continue;
            }
            if !has_kept_up && self.checkpoints_are_behind(&state) {
                drop(state);
                has_kept_up = true;
                self.keep_up()?;
                continue;
            }
            let footprint =
                state.log.footprint(log_bytes, parts.iter().flat_map(Part::packet_sizes));
            // A change may add an entry and a piece of history.
            let changes: usize = parts.iter().map(|part| part.batch.changes().len()).sum();
            let claim = Claim {
                rank,
                log_segments: state.log.segments_held() + state.log.segments_lacking(footprint),
                index_segments: self.index_segments(&state, leaves, leaf_bytes + 64 * changes),
            };
            if !claim.is_met(&state) {
                drop(state);
                match self.claim(claim, &reclaiming) {
                    Err(full) if full.kind() == ErrorKind::NoSpace => {
                        self.reclaim(&mut reclaiming, full)?;
                    }
                    result => result?,
                }
                continue;
            }
            state.log.stock(&self.pool, footprint)?;
            state.append(parts);
            self.after_change(&mut state, leaves);
            return Ok(state.sequence);
        }
    }

    /// Tidies in proportion to the `leaves` just changed, and wakes whoever has work.
    pub fn after_change(&self, state: &mut State, leaves: usize) {
        for _ in 0..leaves {
            let leaf = state.unpruned.keys().next().copied();
            if leaf.is_none_or(|leaf| state.prune(leaf).is_err()) {
                break;
            }
        }
        self.fit_memory(state);
        if !state.flushing && state.log.unwritten_bytes() > 0 {
            self.wakers.log.unpark();
        }
        if state.unpruned.len() >= LEAVES_AT_ONCE || self.checkpoint_is_due(state) {
            self.wakers.maintenance.unpark();
        }
    }

    /// Undoes a lane's unfinished transaction, calling `between` after each few leaves.
    pub(super) fn undo(&self, lane: LaneId, between: impl Fn() -> Result<()>) -> Result<()> {
        let leaves = self.lock().unfinished_leaves(lane);
        for leaves in leaves.chunks(LEAVES_AT_ONCE) {
            drop(self.lock_with(leaves.iter().copied())?);
            self.ask(|state| leaves.iter().try_for_each(|&leaf| state.undo(lane, leaf)))?;
            between()?;
        }
        self.ask(|state| state.forget_unfinished(lane))
    }

    /// It goes on even if no checkpoint can be taken.
    pub(super) fn undo_with_checkpoints(&self, lane: LaneId) -> Result<()> {
        self.undo(lane, || {
            self.keep_up().unwrap_or_else(|error| self.report(&error));
            Ok(())
        })
    }

    /// Aborts a transaction that has logged some parts. If that cannot be done, writes stop, and
    /// views go on seeing what was there before it.
    pub fn roll_back(&self, lane: LaneId) {
        if let Err(error) = self.undo_with_checkpoints(lane) {
            self.fail(&error);
        }
        self.wakers.maintenance.unpark();
    }
}
