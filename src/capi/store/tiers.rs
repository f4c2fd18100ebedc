//! Hints and figures for a store with a cold tier.

use static_assertions::const_assert_eq;

use super::partition::{bpl_partition, using_partition};
use super::view::{bpl_seid, bpl_space, bpl_view, using_view};
use super::{bpl_store, using_store};
use crate::capi::boundary::call;
use crate::capi::options::{SizedStruct, write_sized};
use crate::capi::status::bpl_status;
use crate::error::error;
use crate::store::{Placement, TierStats};

/// A placement: wherever their heat puts them. It ends a pin.
pub const BPL_PLACE_BY_HEAT: u32 = 0;
/// A placement: in the hot tier, with whatever is put in the range later, however large. It lasts
/// until the range is placed otherwise, and gives way only to a write that has no other room.
pub const BPL_PLACE_PINNED: u32 = 1;
/// A placement: in the cold tier now, with no heat and no pin. They may warm again.
/// As a file's `placement`: all on the cold drives.
pub const BPL_PLACE_COLD: u32 = 2;

/// Places the objects from `first` up to but not including `end`, widened to whole buckets, and
/// returns when they have moved. It waits for no transaction. Without a cold tier it does nothing.
///
/// It is a hint, and no commit: a close keeps it, and a crash may forget it. After `BPL_NO_SPACE`
/// part of the range may have moved, and none of it is pinned.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_partition_place(
    partition: Option<&bpl_partition>,
    space: bpl_space,
    first: bpl_seid,
    end: bpl_seid,
    placement: u32,
) -> bpl_status {
    call(|| {
        using_partition(partition, |handle| {
            let placement = match placement {
                BPL_PLACE_BY_HEAT => Placement::ByHeat,
                BPL_PLACE_PINNED => Placement::Pinned,
                BPL_PLACE_COLD => Placement::Cold,
                _ => return Err(error!(Invalid, "{placement} is not a placement")),
            };
            handle.partition.place(space.checked()?, first..end, placement)
        })
    })
}

/// While `scanning` is not zero, what the view reads from disk gains no heat and is not promoted.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_view_set_scanning(view: Option<&mut bpl_view>, scanning: u32) -> bpl_status {
    call(|| {
        using_view(view, |view| {
            view.set_scanning(scanning != 0);
            Ok(())
        })
    })
}

/// Start from `BPL_TIER_STATS_INIT`. Sizes are as of now, and counts are since the store was opened.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bpl_tier_stats {
    /// The size of this struct.
    pub size: usize,
    /// Objects with their headers, the versions that views pin, and the index.
    pub hot_live_bytes: u64,
    /// The segments that hold them, garbage included.
    pub hot_used_bytes: u64,
    /// All that counts against `capacity_bytes`.
    pub hot_disk_bytes: u64,
    /// Objects, and chunks of large ones, that were read from the hot tier.
    pub hot_reads: u64,
    /// The buckets that are known to have something in the hot tier.
    pub hot_buckets: u64,
    /// As `hot_live_bytes`. An object that was promoted counts in both.
    pub cold_live_bytes: u64,
    /// The segments that hold them, garbage included.
    pub cold_used_bytes: u64,
    /// All that counts against `cold_capacity_bytes`.
    pub cold_disk_bytes: u64,
    /// Objects, and chunks of large ones, that were read from the cold tier.
    pub cold_reads: u64,
    /// The cold tier's part of `cleaned_segments`.
    pub cold_cleaned_segments: u64,
    /// Copied to the hot tier.
    pub promoted_bytes: u64,
    /// Taken out of the hot tier.
    pub demoted_bytes: u64,
    /// Written to the cold tier to demote what had no copy there.
    pub demotion_written_bytes: u64,
    /// Put straight in the cold tier.
    pub written_through_bytes: u64,
    /// Hot copies that could not be read, and gave way to their cold ones.
    pub shadow_rescues: u64,
}

const_assert_eq!(size_of::<bpl_tier_stats>(), 16 * 8);

// SAFETY: integers of one size.
unsafe impl SizedStruct for bpl_tier_stats {}

/// Fills `out`, whose `size` must be set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_store_tier_stats(
    store: Option<&bpl_store>,
    out: *mut bpl_tier_stats,
) -> bpl_status {
    // SAFETY: the host passes NULL, or a struct of the size that it states.
    call(|| unsafe {
        write_sized(out, || {
            using_store(store, |lease| Ok(flatten(lease.opened.store.tier_stats())))
        })
    })
}

fn flatten(stats: TierStats) -> bpl_tier_stats {
    let TierStats { live_bytes, used_bytes, disk_bytes, hot_reads, hot_buckets, counters } = stats;
    bpl_tier_stats {
        size: size_of::<bpl_tier_stats>(),
        hot_live_bytes: live_bytes[0],
        hot_used_bytes: used_bytes[0],
        hot_disk_bytes: disk_bytes[0],
        hot_reads,
        hot_buckets,
        cold_live_bytes: live_bytes[1],
        cold_used_bytes: used_bytes[1],
        cold_disk_bytes: disk_bytes[1],
        cold_reads: counters.cold_reads,
        cold_cleaned_segments: counters.cold_cleaned_segments,
        promoted_bytes: counters.promoted_bytes,
        demoted_bytes: counters.demoted_bytes,
        demotion_written_bytes: counters.demotion_written_bytes,
        written_through_bytes: counters.written_through_bytes,
        shadow_rescues: counters.shadow_rescues,
    }
}
