//! A pool's settings, and what it reports.

use super::ladder::MIN_ALIGNMENT;
use crate::Result;
use crate::error::ensure;

pub(super) const MAX_ALIGNMENT: usize = 64 << 10;

/// How a pool behaves.
#[derive(Clone, Copy, Debug)]
pub struct PoolOptions {
    /// Of every buffer: a power of two, 16 to 65536.
    pub alignment: usize,
    /// The most idle memory that the pool keeps, its threads' caches included.
    pub budget_bytes: u64,
    /// The most memory that it takes, held and idle together. A get past this fails.
    pub limit_bytes: Option<u64>,
    /// Catch overruns and pointers into a buffer's middle, at a cost in time and memory.
    pub checked: bool,
}

impl Default for PoolOptions {
    fn default() -> Self {
        Self { alignment: 4096, budget_bytes: 1 << 30, limit_bytes: None, checked: false }
    }
}

impl PoolOptions {
    pub(super) fn validate(&self) -> Result<()> {
        let alignment = self.alignment;
        ensure!(
            alignment.is_power_of_two() && (MIN_ALIGNMENT..=MAX_ALIGNMENT).contains(&alignment),
            Invalid,
            "alignment {alignment} is not a power of two from {MIN_ALIGNMENT} to {MAX_ALIGNMENT}"
        );
        Ok(())
    }
}

/// Where a pool's memory is. The figures are exact while no other thread is using the pool.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct PoolStats {
    /// The capacity of the buffers that callers hold.
    pub held_bytes: u64,
    /// Idle in threads' caches.
    pub cached_bytes: u64,
    /// Idle in the depot.
    pub depot_bytes: u64,
    /// Idle pages, ready for any size.
    pub spare_bytes: u64,
    /// Unused parts of slabs that also have buffers out. The budget cannot bound these.
    pub fragment_bytes: u64,
    /// How much of the budget is spoken for: at least all that is idle.
    pub leased_bytes: u64,
    /// Threads and explicit caches that have a part of the budget.
    pub cache_count: u64,
    /// Returns that were refused, of a buffer that was idle or of a pointer that starts none.
    pub bad_return_count: u64,
    /// Returns that a checked pool found written past their end.
    pub overrun_count: u64,
    /// Returns, anywhere in the process, of memory that no pool has.
    pub foreign_return_count: u64,
}

impl PoolStats {
    /// All that the budget bounds.
    pub fn idle_bytes(&self) -> u64 {
        self.cached_bytes + self.depot_bytes + self.spare_bytes
    }
}
