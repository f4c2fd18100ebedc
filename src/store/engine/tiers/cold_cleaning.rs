//! When the cold tier is cleaned. The rounds themselves are the same in both tiers.

use crate::Result;
use crate::drives::Tier;
use crate::store::engine::Engine;
use crate::store::engine::debt::Debt;
use crate::store::engine::maintenance::Maintenance;
use crate::store::log::CLEANER_STREAMS;

/// Free cold segments that only the cleaner may take: one for each stream, and two to copy into.
pub const COLD_RESERVE_SEGMENTS: u32 = CLEANER_STREAMS as u32 + 2;

impl Engine {
    pub(in crate::store::engine) fn debt_of(&self, tier: Tier) -> Debt {
        let state = self.lock();
        if tier == Tier::Hot {
            return self.cleaning_debt(&state);
        }
        let segment_bytes = self.limits.segment_bytes as u64;
        let live = state.cold_live_bytes() / segment_bytes;
        let slack = if self.options.cold_capacity_bytes.is_some() { live } else { live * 3 / 8 };
        let allowed = live + slack + self.limits.garbage_bytes / segment_bytes;
        let used = self.sut.stats(tier).used_segments.saturating_sub(CLEANER_STREAMS as u64 + 2);
        // A round is slow here, and the hot tier waits for its end.
        let round_segments = (live / 256).clamp(2, 8);
        let wanted =
            u64::from(COLD_RESERVE_SEGMENTS + self.overdrawn_segments(tier)) + 2 * round_segments;
        let by_room = wanted.saturating_sub(self.sut.available(tier));
        let segments = used.saturating_sub(allowed).max(by_room);
        Debt {
            segments,
            pressing_segments: segments.saturating_sub(round_segments),
            round_segments,
        }
    }

    /// Grows with each byte that is written to the tier and does not stay live there.
    pub(in crate::store::engine) fn garbage_clock_of(&self, tier: Tier) -> i64 {
        if tier == Tier::Hot {
            return self.garbage_clock() + self.lock().counters.tiers.promoted_bytes as i64;
        }
        let state = self.lock();
        let counters = &state.counters.tiers;
        (counters.demotion_written_bytes + counters.written_through_bytes) as i64
            - state.cold_live_bytes() as i64
    }
}

impl Maintenance {
    /// Starts a round in the cold tier. False if there is none, or it would gain nothing.
    pub(in crate::store::engine) fn clean_cold_tier(&mut self, engine: &Engine) -> Result<bool> {
        Ok(engine.heat.is_some()
            && self.start_round(engine, Tier::Cold, engine.debt_of(Tier::Cold))?)
    }
}
