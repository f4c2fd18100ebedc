//! Claiming disk before a commit becomes visible, and making room when there is none.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::Engine;
use super::tiers::COLD_RESERVE_SEGMENTS;
use crate::drives::Tier;
use crate::store::log::LOG_STREAM;
use crate::store::reserve::{Rank, Reserve};
use crate::store::state::State;
use crate::sut::Request;
use crate::{Error, ErrorKind, Result};

/// With this many syncs to a segment, writing it with zeros first is repaid many times over.
const SMALL_FLUSHES: u64 = 16;

/// What a commit needs.
#[derive(Clone, Copy)]
pub struct Claim {
    pub rank: Rank,
    /// In the log's hands.
    pub log_segments: usize,
    /// Free, for the checkpoint of its changes.
    pub index_segments: u32,
}

impl Claim {
    #[inline]
    pub fn is_met(&self, state: &State) -> bool {
        state.log.segments_held() >= self.log_segments
            && state.reserve.index_segments >= self.index_segments
            && !(state.reserve.is_overdrawn && self.rank == Rank::Put)
    }
}

/// What has been tried for one request that found no space.
#[derive(Default)]
pub struct Reclaiming {
    pub(super) has_waited: bool,
    pub(super) has_cleaned: bool,
    pub(super) has_checkpointed: bool,
    /// With a cold tier a file can do without the hot one, so nothing is demoted early for it.
    is_for_file: bool,
}

/// Disk set aside for work that has been acknowledged and is still in memory.
pub struct Promise {
    engine: Arc<Engine>,
    bytes: u64,
}

impl Promise {
    pub(in crate::store) fn new(engine: Arc<Engine>) -> Self {
        Self { engine, bytes: 0 }
    }

    /// What is set aside now.
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Sets aside `bytes` more, cleaning if need be, or gives `NoSpace`. Work that only deletes may
    /// draw on the reserve for deletes.
    pub fn grow(&mut self, bytes: u64, only_deletes: bool) -> Result<()> {
        let engine = &self.engine;
        let rank = if only_deletes { Rank::Delete } else { Rank::Put };
        engine.with_room(Reclaiming::default(), || {
            let _claiming = engine.claiming.lock();
            let mut state = engine.lock();
            state.check_sound()?;
            state.reserve.promised_bytes += bytes;
            let floor = engine.floor(&state, rank);
            drop(state);
            let result = engine.sut.ensure_free(Tier::Hot, floor);
            result.inspect_err(|_| engine.lock().reserve.promised_bytes -= bytes)
        })?;
        self.bytes += bytes;
        Ok(())
    }

    /// Takes over what `other` has set aside.
    pub fn absorb(&mut self, mut other: Self) {
        self.bytes += std::mem::take(&mut other.bytes);
    }

    /// Gives back `bytes`, whose work has been committed or abandoned.
    pub fn shrink(&mut self, bytes: u64) {
        let bytes = bytes.min(self.bytes);
        self.bytes -= bytes;
        self.engine.lock().reserve.promised_bytes -= bytes;
    }
}

impl Drop for Promise {
    fn drop(&mut self) {
        self.shrink(self.bytes);
    }
}

impl Engine {
    /// The segments that checkpoints may need, if so many more leaves and bytes become dirty.
    #[inline]
    pub(super) fn index_segments(&self, state: &State, leaves: usize, bytes: usize) -> u32 {
        let bytes = state.index.worst_checkpoint_bytes(leaves, bytes);
        Reserve::index_segments_for(bytes, self.limits.segment_bytes)
    }

    /// How many free segments a claim of this rank must leave.
    pub(super) fn floor(&self, state: &State, rank: Rank) -> u32 {
        let live_segments = state.live_bytes() / self.limits.segment_bytes as u64;
        state.reserve.index_segments.max(self.index_segments(state, 0, 0))
            + state.reserve.kept_from(rank, live_segments, self.limits.segment_bytes)
    }

    pub(super) fn claim(&self, claim: Claim, reclaiming: &Reclaiming) -> Result<()> {
        // Pacing makes garbage of its own, so one that is reclaiming would never run out of steps.
        if !reclaiming.has_waited && self.lock().log.segments_held() < claim.log_segments {
            self.pace()?;
        }
        let result = match self.claim_down_to(claim, Rank::Put) {
            Err(full) if full.kind() == ErrorKind::NoSpace && claim.rank > Rank::Put => {
                self.claim_down_to(claim, claim.rank)
            }
            result => result,
        };
        self.wakers.maintenance.unpark();
        result
    }

    fn claim_down_to(&self, claim: Claim, rank: Rank) -> Result<()> {
        let mut syncs_at_last_claim = self.claiming.lock();
        let state = self.lock();
        let lacking = claim.log_segments.saturating_sub(state.log.segments_held()) as u32;
        let index_segments = state.reserve.index_segments.max(self.index_segments(&state, 0, 0));
        let keep_free =
            self.floor(&state, rank) + claim.index_segments.saturating_sub(index_segments);
        let syncs = state.counters.syncs;
        drop(state);

        self.sut.ensure_free(Tier::Hot, keep_free + lacking)?;
        let mut state = self.lock();
        state.reserve.index_segments = state.reserve.index_segments.max(claim.index_segments);
        state.reserve.is_overdrawn = rank > Rank::Put;
        drop(state);
        if lacking > 0
            && syncs - std::mem::replace(&mut *syncs_at_last_claim, syncs) >= SMALL_FLUSHES
        {
            self.wants_zeroed.store(true, Relaxed);
        }
        for _ in 0..lacking {
            let request =
                Request { tier: Tier::Hot, stream: LOG_STREAM, keep_free, prefer_written: true };
            let segment = self.sut.allocate(request)?.segment;
            self.lock().log.extend(segment);
        }
        Ok(())
    }

    /// Takes one step towards more free segments. Gives `full` when there is none left to take.
    pub(super) fn reclaim(&self, reclaiming: &mut Reclaiming, full: Error) -> Result<()> {
        if let Some(ask) = self.ask_above_for_room.get().filter(|_| !reclaiming.has_waited) {
            ask();
        }
        self.race.note_wait();
        let mut maintenance = self.maintenance.lock();
        // Whoever held the lock may have been making room.
        if !std::mem::replace(&mut reclaiming.has_waited, true) {
            return Ok(());
        }
        let has_stepped = maintenance.step_for_room(self, reclaiming)?
            || !reclaiming.is_for_file && maintenance.demote_for_room(self)?
            || maintenance.clean_cold_tier(self)?;
        if has_stepped { Ok(()) } else { Err(full.caused(ErrorKind::NoSpace, "the store is full")) }
    }

    /// Repeats `attempt` while it finds no space and cleaning can make more.
    fn with_room<T>(
        &self,
        mut reclaiming: Reclaiming,
        mut attempt: impl FnMut() -> Result<T>,
    ) -> Result<T> {
        loop {
            match attempt() {
                Err(full) if full.kind() == ErrorKind::NoSpace => {
                    self.reclaim(&mut reclaiming, full)?
                }
                result => return result,
            }
        }
    }

    /// Repeats `attempt`, which needs disk outside the segments, while more can be given back for it.
    pub fn with_disk<T>(&self, mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
        self.with_room(
            Reclaiming { is_for_file: true, ..Reclaiming::default() },
            || match attempt() {
                Err(full) if full.kind() == ErrorKind::NoSpace => {
                    self.trim(0).and_then(|()| attempt())
                }
                result => result,
            },
        )
    }

    /// How far a tier is past a capacity that was lowered at this open.
    pub(super) fn overdrawn_segments(&self, tier: Tier) -> u32 {
        let ledger = self.sut.drives().ledger();
        let bytes = ledger.used(tier).saturating_sub(ledger.capacity(tier).unwrap_or(u64::MAX));
        bytes.div_ceil(self.limits.segment_bytes as u64) as u32
    }

    /// Gives back to the file system the free segments beyond the reserve and `spare` more.
    pub(super) fn trim(&self, spare: u32) -> Result<()> {
        // Claims go on meanwhile. What they raise the reserve by is small beside any `spare` but
        // zero, and they must not wait for the punching of holes.
        let _claiming = (spare == 0).then(|| self.claiming.lock());
        let floor = self.floor(&self.lock(), Rank::Put);
        let spare = |tier| if self.overdrawn_segments(tier) == 0 { spare } else { 0 };
        self.sut.trim(Tier::Hot, floor + spare(Tier::Hot))?;
        self.sut.trim(Tier::Cold, COLD_RESERVE_SEGMENTS + spare(Tier::Cold))
    }
}
