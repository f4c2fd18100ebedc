//! Deciding what upkeep comes next, and doing it one bounded step at a time.
//!
//! Cleaning goes in rounds: a checkpoint brings the table up to date, victims are chosen from it and
//! emptied one a step, and the next checkpoint frees them.

use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashSet;

use super::Engine;
use super::checkpoint::Checkpoint;
use super::cleaner::{Victim, relocate};
use super::commit::LEAVES_AT_ONCE;
use super::room::Reclaiming;
use crate::drives::Tier;
use crate::pool::Pool;
use crate::store::index::PageId;
use crate::store::limits::Limits;
use crate::store::log::{CLEANER_STREAMS, INDEX_STREAM, Seed, Stream};
use crate::store::options::Level;
use crate::store::reserve::Rank;
use crate::store::state::State;
use crate::sut::{Policy, SegmentId, SegmentInfo};
use crate::{ErrorKind, Result};

pub const ZEROED_SEGMENTS: u32 = 4;
const MAX_VICTIMS: usize = 256;

pub struct Maintenance {
    /// One that found no space, and must be completed before anything else.
    checkpoint: Option<Checkpoint>,
    index_stream: Stream,
    cleaner_streams: [Stream; CLEANER_STREAMS],
    /// Segments that the cleaner has filled, and whose moves are all in the index.
    filled: Vec<SegmentId>,
    /// The rest of this round, best last.
    victims: Vec<(SegmentId, SegmentInfo)>,
    round: Option<Round>,
    /// A round gained nothing. The next is not worth trying until there is this much garbage.
    stalled_until: Option<i64>,
    /// Segments that damage keeps from being emptied.
    stuck: FxHashSet<SegmentId>,
}

struct Round {
    consumed_bytes_before: u64,
    /// With their incarnations.
    emptied: Vec<(SegmentId, u64)>,
}

/// How far the cleaner is behind, and how much one round should gain, in segments.
#[derive(Clone, Copy)]
pub struct Debt {
    pub segments: u64,
    round_segments: u64,
}

impl Engine {
    /// Cleaning is owed when free segments run short, or when garbage is a large share of the disk.
    pub(super) fn cleaning_debt(&self, state: &State) -> Debt {
        let segment_bytes = self.limits.segment_bytes as u64;
        let live = state.live_bytes() / segment_bytes;
        let garbage = self.limits.garbage_bytes / segment_bytes;
        let open = (state.log.segments_held() + CLEANER_STREAMS + 1) as u64;
        // A host that set a capacity has given us that room to save writes with.
        let slack = if self.options.capacity_bytes.is_some() { live } else { live * 3 / 8 };
        let used = self.sut.stats(Tier::Hot).used_segments;
        let by_share = used.saturating_sub(live + slack + garbage + open);
        let round_segments = (live / 128).clamp(2, 64);
        let wanted = u64::from(self.floor(state, Rank::Put)) + round_segments;
        let by_room = wanted.saturating_sub(self.sut.available(Tier::Hot));
        if by_room > 0 {
            Debt { segments: by_room.max(by_share), round_segments }
        } else {
            Debt { segments: by_share, round_segments: (live / 64).max(garbage / 2).clamp(2, 64) }
        }
    }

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
        let is_behind = || {
            let debt = self.cleaning_debt(&self.lock());
            debt.segments > debt.round_segments
        };
        if is_behind() {
            let mut maintenance = self.maintenance.lock();
            // At the fullest that cleaning is left to a share of garbage, four victims gain a segment.
            for _ in 0..4 {
                if !is_behind() || !maintenance.step_unless_full(self)? {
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
        while maintenance.step_unless_full(self)? && {
            let debt = self.cleaning_debt(&self.lock());
            debt.segments > debt.round_segments
        } {}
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
        maintenance.stalled_until = None;
        // Commits go on meanwhile, and their garbage must not keep this from ending.
        let limit =
            self.lock().counters.cleaned_segments + 2 * self.sut.stats(Tier::Hot).used_segments;
        let mut reclaiming = Reclaiming::default();
        while maintenance.step_for_room(self, &mut reclaiming)?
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
        let stream = |number| Stream::new(Tier::Hot, number, pool.clone(), seed, limits);
        Self {
            checkpoint: None,
            index_stream: stream(INDEX_STREAM),
            cleaner_streams: std::array::from_fn(|age| stream(age as u8 + 1)),
            filled: Vec::new(),
            victims: Vec::new(),
            round: None,
            stalled_until: None,
            stuck: FxHashSet::default(),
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
            || (debt.segments > 0 && self.start_round(engine, debt)?))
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
        if !std::mem::replace(&mut reclaiming.has_checkpointed, true) && self.has_changes(engine) {
            self.checkpoint(engine)?;
            return Ok(true);
        }
        let debt = engine.cleaning_debt(&engine.lock());
        self.start_round(engine, debt)
    }

    fn has_changes(&self, engine: &Engine) -> bool {
        let state = engine.lock();
        state.log.end() > state.captured_position
            || state.index.has_dirty_pages()
            || !self.filled.is_empty()
            || self.round.is_some()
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

    fn keep_up(&mut self, engine: &Engine) -> Result<()> {
        if engine.index_needs_checkpoint() { self.checkpoint(engine) } else { Ok(()) }
    }

    pub fn checkpoint(&mut self, engine: &Engine) -> Result<()> {
        if self.checkpoint.is_none() {
            let mut state = engine.lock();
            state.check_sound()?;
            let filled = std::mem::take(&mut self.filled);
            self.checkpoint = Some(Checkpoint::capture(engine, &mut state, filled));
        }
        self.finish_checkpoint(engine).map(drop)
    }

    /// Completes the checkpoint that has been captured. False if there is none.
    fn finish_checkpoint(&mut self, engine: &Engine) -> Result<bool> {
        let Some(checkpoint) = &mut self.checkpoint else { return Ok(false) };
        // It may free a segment that was chosen, which is then no longer what was chosen.
        self.victims.clear();
        engine.lock().check_sound()?;
        engine.latch(checkpoint.complete(engine, &mut self.index_stream))?;
        self.checkpoint = None;
        let debt = engine.cleaning_debt(&engine.lock());
        engine.latch(engine.trim(debt.round_segments as u32 + ZEROED_SEGMENTS))?;
        Ok(true)
    }

    /// Prunes a few leaves. False if none was waiting.
    fn prune(&mut self, engine: &Engine) -> Result<bool> {
        let leaves: Vec<PageId> =
            engine.lock().unpruned.iter().take(LEAVES_AT_ONCE).copied().collect();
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

    /// Grows with each byte that is logged and does not stay live.
    fn garbage_clock(engine: &Engine) -> i64 {
        let state = engine.lock();
        state.log.end() as i64 - state.live_bytes() as i64
    }

    fn consumed_bytes(&self) -> u64 {
        self.cleaner_streams
            .iter()
            .chain([&self.index_stream])
            .map(|stream| stream.consumed_bytes)
            .sum()
    }

    /// Chooses victims, after a checkpoint if the table is too old to choose from. False if
    /// cleaning would gain nothing.
    fn start_round(&mut self, engine: &Engine, debt: Debt) -> Result<bool> {
        let segment_bytes = engine.limits.segment_bytes as u64;
        if self.stalled_until.is_some_and(|until| Self::garbage_clock(engine) < until) {
            return Ok(false);
        }
        let state = engine.lock();
        let unknown_bytes =
            state.log.end() - state.captured_position + state.usage.net_bytes.unsigned_abs();
        drop(state);
        if unknown_bytes >= 2 * debt.round_segments * segment_bytes
            || self.stalled_until.take().is_some()
        {
            self.checkpoint(engine)?;
            if engine.cleaning_debt(&engine.lock()).segments < debt.segments.min(1) {
                return Ok(true);
            }
        }
        let mut wanted =
            debt.segments.clamp(debt.round_segments, 4 * debt.round_segments) * segment_bytes;
        for policy in [Policy::CostBenefit, Policy::Emptiest] {
            let ranked = engine.sut.victims(Tier::Hot, MAX_VICTIMS + self.stuck.len(), policy)?;
            for (segment, info) in ranked {
                let gain = segment_bytes - u64::from(info.live_bytes);
                if wanted > 0 && gain > segment_bytes / 32 && !self.stuck.contains(&segment) {
                    wanted = wanted.saturating_sub(gain);
                    self.victims.push((segment, info));
                }
            }
            if !self.victims.is_empty() {
                break;
            }
        }
        self.victims.reverse();
        self.round =
            Some(Round { consumed_bytes_before: self.consumed_bytes(), emptied: Vec::new() });
        Ok(true)
    }

    /// Empties the round's next victim, or ends the round. False if there is no round.
    fn continue_round(&mut self, engine: &Engine) -> Result<bool> {
        if self.round.is_none() {
            return Ok(false);
        }
        let Some((segment, info)) = self.victims.pop() else {
            return self.end_round(engine).map(|()| true);
        };
        // A checkpoint in the middle must not free it, or its addresses could come to mean others.
        engine.sut.reserve(segment)?;
        let result = self.empty(engine, segment, info);
        engine.sut.release(segment);
        match result {
            Ok(()) => self
                .round
                .iter_mut()
                .for_each(|round| round.emptied.push((segment, info.incarnation))),
            Err(error) if error.kind() == ErrorKind::NoSpace => self.victims.clear(),
            Err(error) if engine.lock().failure.is_some() => return Err(error),
            Err(error) => {
                self.stuck.insert(segment);
                engine.report(&error);
            }
        }
        Ok(true)
    }

    fn empty(&mut self, engine: &Engine, segment: SegmentId, info: SegmentInfo) -> Result<()> {
        // What has survived once more is likely to live longer, and joins its like.
        let age = usize::from(info.stream).min(CLEANER_STREAMS - 1);
        let stream = &mut self.cleaner_streams[age];
        let mut moves = Vec::new();
        let copied = Victim::read(engine, segment)?.copy(engine, stream, &mut moves);
        engine.latch(stream.flush(&engine.sut))?;
        let relocated = relocate(engine, &moves, || self.keep_up(engine));
        self.filled.append(&mut self.cleaner_streams[age].take_filled());
        let mut state = engine.lock();
        state.counters.cleaned_segments += 1;
        state.counters.cleaner_bytes =
            self.cleaner_streams.iter().map(|stream| stream.written_bytes).sum();
        copied.and(relocated)
    }

    fn end_round(&mut self, engine: &Engine) -> Result<()> {
        let Some(Round { consumed_bytes_before, emptied }) = self.round.take() else {
            return Ok(());
        };
        if self.has_changes(engine) || !emptied.is_empty() {
            self.checkpoint(engine)?;
        }
        let segment_bytes = engine.limits.segment_bytes as u64;
        let mut freed_bytes = 0;
        for (segment, incarnation) in emptied {
            let info = engine.sut.info(segment)?;
            if info.live_bytes == 0 || info.incarnation != incarnation {
                freed_bytes += segment_bytes;
            } else if self.stuck.insert(segment) {
                let place = engine.sut.describe(crate::sut::Address::new(segment, 0));
                engine
                    .say(Level::Warning, || format!("damage keeps the segment at {place} in use"));
            }
        }
        if freed_bytes <= self.consumed_bytes() - consumed_bytes_before {
            self.stalled_until = Some(Self::garbage_clock(engine) + segment_bytes as i64);
        }
        Ok(())
    }
}
