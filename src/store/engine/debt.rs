//! When cleaning is owed, and how much.

use super::Engine;
use crate::drives::Tier;
use crate::store::log::CLEANER_STREAMS;
use crate::store::reserve::Rank;
use crate::store::state::State;

/// How far the cleaner is behind, and how much one round should gain, in segments.
#[derive(Clone, Copy)]
pub struct Debt {
    pub segments: u64,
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
        let used = self.sut.stats(Tier::Hot).used_segments;
        let by_share = used.saturating_sub(live + slack + garbage + open);
        let round_segments = (live / 128).clamp(2, 64);
        let wanted =
            u64::from(self.floor(state, Rank::Put) + self.overdrawn_segments()) + round_segments;
        let by_room = wanted.saturating_sub(self.sut.available(Tier::Hot));
        if by_room > 0 {
            Debt { segments: by_room.max(by_share), round_segments }
        } else {
            Debt { segments: by_share, round_segments: (live / 64).max(garbage / 2).clamp(2, 64) }
        }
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
        allowed.min(4 * round).max(round / 2 + 1) as u32
    }

    /// Whether more than a round is owed, so that committers must help.
    pub(super) fn cleaning_is_behind(&self) -> bool {
        let debt = self.cleaning_debt(&self.lock());
        debt.segments > debt.round_segments || self.tiers_are_behind()
    }

    /// Grows with each byte that is logged and does not stay live.
    pub(super) fn garbage_clock(&self) -> i64 {
        let state = self.lock();
        state.log.end() as i64 - state.live_bytes() as i64
    }
}
