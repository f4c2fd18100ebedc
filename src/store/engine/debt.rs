//! When cleaning is owed, and how much.

use super::Engine;
use crate::drives::Tier;
use crate::store::log::CLEANER_STREAMS;
use crate::store::reserve::Rank;
use crate::store::state::State;

/// The most room that is left to committers when a round starts, in what a round gains.
const HEADROOM_ROUNDS: u64 = 5;
/// The room that is left to committers when a round starts, while they outrun the cleaner.
const LEAST_HEADROOM_SEGMENTS: u64 = 2;

/// How far the cleaner is behind, in segments.
#[derive(Clone, Copy)]
pub struct Debt {
    pub segments: u64,
    /// The part that cannot be left to the cleaner's own pace.
    pub pressing_segments: u64,
    /// What one round should gain, besides that.
    pub round_segments: u64,
}

impl Engine {
    /// Cleaning is owed when free segments run short, or when garbage is a large share of the disk.
    pub(super) fn cleaning_debt(&self, state: &State) -> Debt {
        let segment_bytes = self.limits.segment_bytes as u64;
        let live = state.live_bytes() / segment_bytes;
        let garbage = self.limits.garbage_bytes / segment_bytes;
        let open = (state.log.segments_held() + CLEANER_STREAMS + 1) as u64;
        // A host that set a capacity has given us that room to save writes with.
        let slack = if self.options.capacity_bytes.is_some() { live } else { live / 3 };
        let (used, available) =
            (self.sut.stats(Tier::Hot).used_segments, self.sut.available(Tier::Hot));
        let by_share = used.saturating_sub(live + slack + garbage + open);
        let floor = u64::from(self.floor(state, Rank::Put) + self.overdrawn_segments(Tier::Hot));
        let round_segments = (live / 128).clamp(2, 64);
        // A round fills a few times what it gains before it frees anything, and with room for that
        // no commit waits for it. But idle room makes victims fuller, so it is not kept for
        // committers that would take it and wait all the same.
        let headroom = if self.race.is_lost() {
            LEAST_HEADROOM_SEGMENTS
        } else {
            let reclaimable = (used + available).saturating_sub(live + floor);
            (reclaimable / 5).clamp(round_segments, HEADROOM_ROUNDS * round_segments)
        };
        let (by_room, below_floor) =
            ((floor + headroom).saturating_sub(available), floor.saturating_sub(available));
        let (segments, round_segments) = match by_room {
            0 => (by_share, (live / 64).max(garbage / 2).clamp(2, 64)),
            _ => (by_room.max(by_share), round_segments),
        };
        let pressing_segments = below_floor.max(by_share.saturating_sub(round_segments));
        Debt { segments, pressing_segments, round_segments }
    }

    /// How many free segments to keep beyond the reserve. Syncs into a segment that is used again
    /// are faster than into a new one, so it is as many as the bound on disk use allows.
    pub(super) fn spare_segments(&self, state: &State) -> u32 {
        let segment_bytes = self.limits.segment_bytes as u64;
        let (live, garbage) =
            (state.live_bytes() / segment_bytes, self.limits.garbage_bytes / segment_bytes);
        let taken =
            self.sut.stats(Tier::Hot).used_segments + u64::from(self.floor(state, Rank::Put));
        let allowed = (live * 3 / 2 + 2 * garbage + CLEANER_STREAMS as u64).saturating_sub(taken);
        let round = self.cleaning_debt(state).round_segments;
        allowed.min((HEADROOM_ROUNDS + 2) * round).max(round / 2 + 1) as u32
    }

    /// Whether committers must help.
    pub(super) fn cleaning_is_behind(&self) -> bool {
        let debt = self.cleaning_debt(&self.lock());
        debt.pressing_segments > 0 || self.tiers_are_behind()
    }

    /// Grows with each byte that is logged and does not stay live.
    pub(super) fn garbage_clock(&self) -> i64 {
        let state = self.lock();
        state.log.end() as i64 - state.live_bytes() as i64
    }
}
