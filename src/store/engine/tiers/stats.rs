//! Each tier's figures at one moment.

use crate::drives::Tier;
use crate::store::engine::Engine;
use crate::store::state::TierCounters;

/// Each array is indexed by [`Tier`]. Sizes are as of now, and counts are since the store was opened.
#[derive(Clone, Debug, Default)]
pub struct TierStats {
    /// Pieces with their headers. A promoted one counts in both tiers, and the index in the hot one.
    pub live_bytes: [u64; 2],
    /// The segments that hold them, garbage included.
    pub used_bytes: [u64; 2],
    /// All that counts against the tier's capacity.
    pub disk_bytes: [u64; 2],
    /// Pieces read from the hot tier for views and transactions.
    pub hot_reads: u64,
    /// The buckets that are known to have hot pieces.
    pub hot_buckets: u64,
    /// What has moved.
    pub counters: TierCounters,
}

impl Engine {
    pub fn tier_stats(&self) -> TierStats {
        let (state, segment_bytes) = (self.lock(), self.limits.segment_bytes as u64);
        TierStats {
            live_bytes: [state.live_bytes(), state.cold_live_bytes()],
            used_bytes: Tier::ALL.map(|tier| self.sut.stats(tier).used_segments * segment_bytes),
            disk_bytes: Tier::ALL.map(|tier| self.sut.drives().ledger().used(tier)),
            hot_reads: state.counters.disk_reads.saturating_sub(state.counters.tiers.cold_reads),
            hot_buckets: self.heat.as_ref().map_or(0, |heat| heat.lock().residents() as u64),
            counters: state.counters.tiers,
        }
    }
}
