//! How much of each tier's capacity is spoken for, by segments and files together.

use std::sync::atomic::{AtomicU64, Ordering};

use super::Tier;
use crate::Result;
use crate::error::error;

/// Each tier's ceiling, and the bytes claimed against it. It lives in memory: at open, each user
/// of the drives claims what it finds there.
#[derive(Debug)]
pub struct CapacityLedger {
    capacity_bytes: [Option<u64>; 2],
    used_bytes: [AtomicU64; 2],
}

impl CapacityLedger {
    pub(super) fn new(hot_bytes: Option<u64>, cold_bytes: Option<u64>) -> Self {
        Self { capacity_bytes: [hot_bytes, cold_bytes], used_bytes: Default::default() }
    }

    /// Claims space before it is taken: `NoSpace` if it would pass the ceiling.
    pub fn claim(&self, tier: Tier, bytes: u64) -> Result<()> {
        let capacity = self.capacity(tier).unwrap_or(u64::MAX);
        let add = |used: u64| used.checked_add(bytes).filter(|&sum| sum <= capacity || bytes == 0);
        self.update(tier, add).map(drop).map_err(|used| {
            error!(
                NoSpace,
                "the {tier} tier has no room for {bytes} bytes: {used} of {capacity} are used"
            )
        })
    }

    /// Counts space that is already taken, even past the ceiling, so that a full store opens.
    pub fn claim_existing(&self, tier: Tier, bytes: u64) {
        let _ = self.update(tier, |used| Some(used.saturating_add(bytes)));
    }

    /// Gives back what was claimed.
    pub fn release(&self, tier: Tier, bytes: u64) {
        let before = self.update(tier, |used| Some(used.saturating_sub(bytes)));
        debug_assert!(before.is_ok_and(|used| used >= bytes), "released more than was claimed");
    }

    /// The bytes claimed.
    pub fn used(&self, tier: Tier) -> u64 {
        self.used_bytes[tier as usize].load(Ordering::Relaxed)
    }

    /// The ceiling in bytes, if there is one.
    pub fn capacity(&self, tier: Tier) -> Option<u64> {
        self.capacity_bytes[tier as usize]
    }

    /// The bytes that could still be claimed.
    pub fn room(&self, tier: Tier) -> u64 {
        self.capacity(tier).unwrap_or(u64::MAX).saturating_sub(self.used(tier))
    }

    /// Whether either tier has a ceiling.
    pub fn has_capacity(&self) -> bool {
        self.capacity_bytes.iter().any(Option::is_some)
    }

    fn update(&self, tier: Tier, change: impl FnMut(u64) -> Option<u64>) -> Result<u64, u64> {
        self.used_bytes[tier as usize].fetch_update(Ordering::Relaxed, Ordering::Relaxed, change)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ErrorKind;

    #[test]
    fn claims_stop_at_each_tiers_own_ceiling() {
        let ledger = CapacityLedger::new(Some(100), None);
        ledger.claim(Tier::Hot, 100).unwrap();
        assert_eq!(ledger.claim(Tier::Hot, 1).unwrap_err().kind(), ErrorKind::NoSpace);
        ledger.claim(Tier::Cold, 1 << 60).unwrap();
        assert_eq!(ledger.claim(Tier::Cold, u64::MAX).unwrap_err().kind(), ErrorKind::NoSpace);

        ledger.claim_existing(Tier::Hot, 50);
        ledger.claim(Tier::Hot, 0).unwrap();
        ledger.release(Tier::Hot, 60);
        ledger.claim(Tier::Hot, 10).unwrap();
        assert_eq!(ledger.used(Tier::Hot), 100);
    }
}
