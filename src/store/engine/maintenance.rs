//! Deciding what upkeep comes next, and doing it one bounded step at a time.

use std::sync::atomic::Ordering::Relaxed;

use super::Engine;
use super::checkpoint::Checkpoint;
use super::commit::LEAVES_AT_ONCE;
use super::room::Reclaiming;
use super::rounds::Cleaning;
use super::tiers::Moving;
use crate::drives::Tier;
use crate::pool::Pool;
use crate::store::index::PageId;
use crate::store::limits::Limits;
use crate::store::log::{INDEX_STREAM, Seed, Stream};
use crate::{ErrorKind, Result};

pub const ZEROED_SEGMENTS: u32 = 4;

pub struct Maintenance {
    /// One that found no space, and must be completed before anything else.
    checkpoint: Option<Checkpoint>,
    pub(super) index_stream: Stream,
    pub(super) cleaning: Cleaning,
    pub(super) moving: Moving,
}

impl Engine {
    /// Takes one step of upkeep. False if there was none to take.
    pub fn maintain(&self) -> Result<bool> {
        if self.is_read_only() || self.lock().failure.is_some() {
            return Ok(false);
        }
        if self.wants_zeroed.swap(false, Relaxed) {
            self.zero_ahead()?;
        }
        let mut maintenance = self.maintenance.lock();
        let result = maintenance.step(self);
        // A committer that is waiting to take a step must not be starved by this thread's next.
        parking_lot::MutexGuard::unlock_fair(maintenance);
        result
    }

    pub(super) fn zero_ahead(&self) -> Result<()> {
        match self.latch(self.sut.zero_ahead(ZEROED_SEGMENTS)) {
            Err(error) if error.kind() == ErrorKind::NoSpace => Ok(()),
            result => result,
        }
    }

    /// Makes a committer that is about to use another segment clean one, if the cleaner is behind.
    pub(super) fn pace(&self) -> Result<()> {
        if self.cleaning_is_behind() {
            self.race.note_wait();
            let mut maintenance = self.maintenance.lock();
            // At the fullest that cleaning is left to a share of garbage, four victims gain a segment.
            for _ in 0..4 {
                if !self.cleaning_is_behind() || !maintenance.step_unless_full(self)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Takes a checkpoint if the changes since the last are more than may wait.
    pub(super) fn keep_up(&self) -> Result<()> {
        if self.index_needs_checkpoint() {
            self.maintenance.lock().keep_up(self)?;
        }
        Ok(())
    }

    fn index_needs_checkpoint(&self) -> bool {
        let state = self.lock();
        let (is_behind, needed) =
            (self.checkpoints_are_behind(&state), self.index_segments(&state, 0, 0));
        let is_covered = needed <= state.reserve.index_segments;
        drop(state);
        is_behind || !(is_covered || self.sut.ensure_free(Tier::Hot, needed + 1).is_ok())
    }

    /// Prunes, takes a checkpoint, and cleans as much as is overdue. The log is left with no tail.
    pub fn settle(&self) -> Result<()> {
        let mut maintenance = self.maintenance.lock();
        while maintenance.step_unless_full(self)? && self.cleaning_is_behind() {}
        maintenance.finish_checkpoint(self)?;
        maintenance.save_heat_and_pins(self)?;
        maintenance.checkpoint_everything(self)?;
        self.trim(0)
    }

    pub fn checkpoint(&self) -> Result<()> {
        self.maintenance.lock().checkpoint_everything(self)
    }

    /// Cleans until no more can be gained, and gives what is free back to the file system.
    pub fn compact(&self) -> Result<()> {
        let mut maintenance = self.maintenance.lock();
        maintenance.finish_checkpoint(self)?;
        maintenance.cleaning.stalled_until = [None; 2];
        // Commits go on meanwhile, and their garbage must not keep this from ending.
        let used: u64 = Tier::ALL.map(|tier| self.sut.stats(tier).used_segments).iter().sum();
        let limit = self.lock().counters.cleaned_segments + 2 * used;
        let mut reclaiming = Reclaiming::default();
        while (maintenance.step_for_room(self, &mut reclaiming)?
            || maintenance.clean_cold_tier(self)?)
            && self.lock().counters.cleaned_segments <= limit
        {
            parking_lot::MutexGuard::bump(&mut maintenance);
        }
        maintenance.checkpoint_everything(self)?;
        self.trim(0)
    }
}

impl Maintenance {
    pub fn new(pool: &Pool, seed: Seed, limits: Limits) -> Self {
        let stream = |tier, number| Stream::new(tier, number, pool.clone(), seed, limits);
        Self {
            checkpoint: None,
            index_stream: stream(Tier::Hot, INDEX_STREAM),
            cleaning: Cleaning::new(stream),
            moving: Moving::new(stream),
        }
    }

    fn step(&mut self, engine: &Engine) -> Result<bool> {
        let state = engine.lock();
        let (is_due, debt) = (engine.checkpoint_is_due(&state), engine.cleaning_debt(&state));
        drop(state);
        if is_due || self.checkpoint.is_some() {
            self.checkpoint(engine)?;
            return Ok(true);
        }
        Ok(self.continue_round(engine)?
            || self.prune(engine)?
            || self.relieve_hot_tier(engine)?
            || (debt.segments > 0 && self.start_round(engine, Tier::Hot, debt)?)
            || self.tend_tiers(engine)?)
    }

    /// A step for a caller to whom a lack of room is no failure.
    fn step_unless_full(&mut self, engine: &Engine) -> Result<bool> {
        match self.step(engine) {
            Err(error) if error.kind() == ErrorKind::NoSpace => Ok(false),
            result => result,
        }
    }

    /// A step for a caller that has found no space. False if nothing more can be gained.
    pub fn step_for_room(&mut self, engine: &Engine, reclaiming: &mut Reclaiming) -> Result<bool> {
        if self.finish_checkpoint(engine)? || self.continue_round(engine)? || self.prune(engine)? {
            return Ok(true);
        }
        let debt = engine.cleaning_debt(&engine.lock());
        // While cleaning gains, the checkpoint that ends the next round will do.
        if self.cleaning.is_gaining()
            && !std::mem::replace(&mut reclaiming.has_cleaned, true)
            && self.start_round(engine, Tier::Hot, debt)?
        {
            return Ok(true);
        }
        if !std::mem::replace(&mut reclaiming.has_checkpointed, true) && self.has_changes(engine) {
            self.checkpoint(engine)?;
            return Ok(true);
        }
        Ok(self.relieve_hot_tier(engine)? || self.start_round(engine, Tier::Hot, debt)?)
    }

    pub(super) fn has_changes(&self, engine: &Engine) -> bool {
        let state = engine.lock();
        state.log.end() > state.captured_position
            || state.index.has_dirty_pages()
            || !self.cleaning.filled.is_empty()
            || !state.written_through.is_empty()
            || self.cleaning.round.is_some()
    }

    pub fn checkpoint_everything(&mut self, engine: &Engine) -> Result<()> {
        self.finish_checkpoint(engine)?;
        // Views that close meanwhile add to what there is to prune, so this does not wait for none.
        let leaves = engine.lock().unpruned.len();
        for _ in 0..leaves.div_ceil(LEAVES_AT_ONCE) {
            self.prune(engine)?;
        }
        if self.has_changes(engine) { self.checkpoint(engine) } else { engine.lock().check_sound() }
    }

    pub(super) fn keep_up(&mut self, engine: &Engine) -> Result<()> {
        if engine.index_needs_checkpoint() { self.checkpoint(engine) } else { Ok(()) }
    }

    pub fn checkpoint(&mut self, engine: &Engine) -> Result<()> {
        if self.checkpoint.is_none() {
            let mut state = engine.lock();
            state.check_sound()?;
            let filled = std::mem::take(&mut self.cleaning.filled);
            self.checkpoint = Some(Checkpoint::capture(engine, &mut state, filled));
        }
        self.finish_checkpoint(engine).map(drop)
    }

    /// Completes the checkpoint that has been captured. False if there is none.
    pub(super) fn finish_checkpoint(&mut self, engine: &Engine) -> Result<bool> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(false) };
        // It may free a segment that was chosen, which is then no longer what was chosen.
        self.cleaning.victims.clear();
        engine.lock().check_sound()?;
        engine.latch(checkpoint.complete(engine, &mut self.index_stream))?;
        self.checkpoint = None;
        let spare = engine.spare_segments(&engine.lock());
        engine.latch(engine.trim(spare))?;
        Ok(true)
    }

    /// Prunes a few leaves. False if none was waiting.
    fn prune(&mut self, engine: &Engine) -> Result<bool> {
        let leaves: Vec<PageId> =
            engine.lock().unpruned.keys().take(LEAVES_AT_ONCE).copied().collect();
        if leaves.is_empty() {
            return Ok(false);
        }
        // Loads them together. A page that cannot be loaded fails again below, by itself.
        drop(engine.lock_with(leaves.iter().copied()));
        for leaf in leaves {
            if let Err(error) = engine.ask(|state| state.prune(leaf)) {
                engine.lock().unpruned.remove(&leaf);
                engine.report(&error);
            }
        }
        self.keep_up(engine).map(|()| true)
    }
}
