//! How the memory ceiling is shared out, and every bound that follows from it.

use super::options::StoreOptions;
use crate::Result;
use crate::drives::Access;
use crate::error::ensure;

const KIB: usize = 1 << 10;
const MIB: usize = 1 << 20;

const MIN_MEMORY_BYTES: u64 = 8 << 20;
const MIN_CAPACITY_SEGMENTS: u64 = 32;
/// The reserve and the open segments are about 17, and a hot tier should lose little to them.
const HOT_TIER_SEGMENTS: u64 = 512;

/// The most that one resident index leaf takes, history apart.
pub const LEAF_BYTES: usize = 4400;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub segment_bytes: usize,
    /// The largest object that is stored whole.
    pub piece_bytes: usize,
    /// The pieces that a larger one is cut into: a little short, so that they fill segments.
    pub chunk_bytes: usize,
    pub frame_bytes: usize,
    /// The unit in which the cache takes and gives up memory.
    pub arena_bytes: usize,
    /// What the index, charges, the tiers and the cache share. The cache has what the others leave.
    pub shared_bytes: usize,
    pub index_bytes: usize,
    pub charge_bytes: usize,
    pub unwritten_bytes: usize,
    /// A transaction that outgrows any of these three is logged in parts.
    pub batch_bytes: usize,
    pub batch_changes: usize,
    pub batch_leaves: usize,
    /// Either of these two starts a checkpoint. Together they bound the work of recovery.
    pub checkpoint_log_bytes: u64,
    pub checkpoint_leaves: usize,
    /// The garbage that is never worth cleaning while there is room.
    pub garbage_bytes: u64,
    /// How much is written to the cold tier at once.
    pub cold_run_bytes: usize,
    /// How much is promoted at once.
    pub promotion_bytes: usize,
    /// The most that the table of buckets takes.
    pub heat_bytes: usize,
}

impl Limits {
    pub const SEGMENT_BYTES: std::ops::RangeInclusive<u32> = 32 << 10..=16 << 20;

    pub fn check(options: &StoreOptions) -> Result<()> {
        let (memory, segment) = (options.memory_bytes, Self::new_segment_bytes(options));
        ensure!(
            segment.is_power_of_two() && Self::SEGMENT_BYTES.contains(&segment),
            Invalid,
            "segment_bytes is {segment}, not a power of two from 32 KiB to 16 MiB"
        );
        ensure!(
            memory >= MIN_MEMORY_BYTES,
            Invalid,
            "memory_bytes is {memory}, below the least that works, {MIN_MEMORY_BYTES}"
        );
        let may_forgive = options.access == Access::ReadOnly || !options.forgives_damage;
        ensure!(may_forgive, Invalid, "only a read-only open can go past damage");
        Self::check_segment_fits(options, segment)?;
        ensure!(!options.flush_interval.is_zero(), Invalid, "the flush interval is zero");
        if options.cold_dirs.is_empty() {
            let is_unset = options.cold_capacity_bytes.is_none();
            ensure!(is_unset, Invalid, "cold_capacity_bytes needs cold_dirs");
        } else {
            ensure!(
                options.capacity_bytes.is_some() || options.access == Access::ReadOnly,
                Invalid,
                "cold_dirs needs capacity_bytes, the size of the hot tier"
            );
        }
        options.tiers.check()
    }

    /// The size of the segments of a store that is made with these options.
    pub fn new_segment_bytes(options: &StoreOptions) -> u32 {
        let hot_bytes = options.capacity_bytes.filter(|_| !options.cold_dirs.is_empty());
        let fitting = hot_bytes.unwrap_or(u64::MAX) / HOT_TIER_SEGMENTS;
        match options.segment_bytes {
            // Below 256 KiB the largest piece would shrink too.
            0 => 1 << fitting.clamp(256 << 10, 1 << 20).ilog2(),
            given => given,
        }
    }

    /// Checks the ceilings against the size of a segment, which an existing store has fixed.
    pub fn check_segment_fits(options: &StoreOptions, segment_bytes: u32) -> Result<()> {
        for (name, ceiling, segments) in [
            // Recovery and the cleaner each read a whole segment into memory.
            ("memory_bytes", Some(options.memory_bytes), 4),
            ("capacity_bytes", options.capacity_bytes, MIN_CAPACITY_SEGMENTS),
            ("cold_capacity_bytes", options.cold_capacity_bytes, MIN_CAPACITY_SEGMENTS),
        ] {
            let (ceiling, least) =
                (ceiling.unwrap_or(u64::MAX), segments * u64::from(segment_bytes));
            ensure!(
                ceiling >= least,
                Invalid,
                "{name} is {ceiling}, and segments of {segment_bytes} bytes need at least {least}"
            );
        }
        Ok(())
    }

    /// The segment table's share.
    pub fn table_bytes(options: &StoreOptions) -> u64 {
        options.memory_bytes / 64
    }

    /// The share of I/O buffers that wait to be used again.
    pub fn idle_buffer_bytes(options: &StoreOptions) -> u64 {
        (options.memory_bytes / 16).min(64 << 20)
    }

    pub fn new(options: &StoreOptions, segment_bytes: usize) -> Self {
        let memory = options.memory_bytes.min(1 << 46) as usize;
        let piece_bytes = (segment_bytes / 4).min(64 * KIB);
        let arena_bytes = if memory < 128 * MIB { 256 * KIB } else { 512 * KIB };
        let frame_bytes = arena_bytes.min(segment_bytes);
        let unwritten_bytes = (memory / 16).min(16 * MIB);
        let cleaner_bytes = segment_bytes + 2 * frame_bytes;
        let set_aside = (Self::table_bytes(options) + Self::idle_buffer_bytes(options)) as usize
            + unwritten_bytes
            + cleaner_bytes;
        let index_bytes = memory / 4;
        let shared_bytes = memory.saturating_sub(set_aside);
        let (heat_bytes, cold_run_bytes) = (memory / 16, (memory / 64).min(8 * MIB));
        let promotion_bytes = options.tiers.promotion_bytes.min(memory as u64 / 32) as usize;
        // Up to two batches wait for promotion.
        let tier_bytes = match options.cold_dirs.is_empty() {
            true => 0,
            false => heat_bytes + cold_run_bytes + 2 * promotion_bytes,
        };
        let limits = Self {
            segment_bytes,
            piece_bytes,
            chunk_bytes: piece_bytes - 64,
            frame_bytes,
            arena_bytes,
            shared_bytes,
            index_bytes,
            charge_bytes: shared_bytes.saturating_sub(index_bytes + tier_bytes).min(memory / 8 * 5),
            unwritten_bytes,
            batch_bytes: (memory / 32).min(MIB),
            batch_changes: 4096,
            batch_leaves: index_bytes / 8 / LEAF_BYTES,
            checkpoint_log_bytes: 32 << 20,
            checkpoint_leaves: 16384,
            garbage_bytes: 24 << 20,
            cold_run_bytes,
            promotion_bytes,
            heat_bytes,
        };
        if options.cramped { limits.cramped() } else { limits }
    }

    fn cramped(self) -> Self {
        let arena_bytes = 2 * self.piece_bytes;
        let index_bytes = 48 * KIB;
        Self {
            frame_bytes: 2 * self.piece_bytes,
            arena_bytes,
            shared_bytes: index_bytes + 12 * arena_bytes,
            index_bytes,
            unwritten_bytes: 4 * self.piece_bytes,
            batch_bytes: 2 * self.piece_bytes,
            batch_changes: 24,
            batch_leaves: 6,
            checkpoint_log_bytes: 4 * self.segment_bytes as u64,
            garbage_bytes: 4 * self.segment_bytes as u64,
            cold_run_bytes: 2 * self.segment_bytes,
            promotion_bytes: self.promotion_bytes.min(2 * self.piece_bytes),
            heat_bytes: 16 * KIB,
            ..self
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_shares_fit_in_the_ceiling_and_leave_room_for_charges() {
        for (memory, segment_bytes) in
            [(8, 32 * KIB), (8, 2 * MIB), (64, 16 * MIB), (200, MIB), (4096, MIB)]
        {
            for cold_dirs in [Vec::new(), vec!["cold".into()]] {
                let tiers = cold_dirs.len();
                let options = StoreOptions {
                    memory_bytes: memory << 20,
                    cold_dirs,
                    ..StoreOptions::default()
                };
                let it = Limits::new(&options, segment_bytes);
                let bytes = it.index_bytes
                    + it.charge_bytes
                    + it.unwritten_bytes
                    + (segment_bytes + 2 * it.frame_bytes)
                    + tiers * (it.heat_bytes + it.cold_run_bytes + 2 * it.promotion_bytes);
                let bytes = bytes as u64
                    + Limits::table_bytes(&options)
                    + Limits::idle_buffer_bytes(&options);
                assert!(bytes <= options.memory_bytes, "{memory} MiB: {bytes}");
                assert!(it.charge_bytes as u64 >= options.memory_bytes / 8, "{memory} MiB");
            }
        }
    }

    #[test]
    fn only_a_small_hot_tier_gets_small_segments() {
        let chosen = |capacity_mib: u64, cold_dirs| {
            let capacity_bytes = Some(capacity_mib << 20);
            let options = StoreOptions { capacity_bytes, cold_dirs, ..StoreOptions::default() };
            Limits::new_segment_bytes(&options) >> 10
        };
        let sizes = [8, 255, 256, 511, 512, 1 << 30].map(|mib| chosen(mib, vec!["cold".into()]));
        assert_eq!((sizes, chosen(64, Vec::new())), ([256, 256, 512, 512, 1024, 1024], 1024));
    }
}
