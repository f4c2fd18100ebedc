//! A store's figures, and how it does its I/O.

use std::ffi::c_char;

use static_assertions::const_assert_eq;

use super::{Opened, bpl_store, using_store};
use crate::capi::boundary::call;
use crate::capi::options::{SizedStruct, write_sized};
use crate::capi::status::bpl_status;
use crate::drives::Tier;
use crate::io::BackendKind;

/// Start from `BPL_STATS_INIT`. Sizes are as of now, and counts are since the store was opened.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bpl_stats {
    /// The size of this struct.
    pub size: usize,
    /// 1 with io_uring, 0 with blocking calls.
    pub uses_io_uring: u32,
    /// The drives of both tiers.
    pub drives: u32,
    /// Those of them that are used with O_DIRECT.
    pub direct_drives: u32,
    /// 1 if a failure has stopped writes.
    pub has_failed: u32,
    /// Why io_uring or O_DIRECT is not in use. Empty where both are.
    pub fallback_reason: [c_char; 256],
    /// The last commit.
    pub sequence: u64,
    /// The last commit that is durable.
    pub durable_sequence: u64,
    /// Objects with their headers, the versions that views pin, and the index, in both tiers.
    pub live_bytes: u64,
    /// The segments that hold them, garbage included.
    pub used_bytes: u64,
    /// All that counts against `capacity_bytes`: used and free segments, the table and files.
    pub disk_bytes: u64,
    /// All that counts against `memory_bytes`.
    pub memory_bytes: u64,
    /// The cache's part of that.
    pub cache_bytes: u64,
    /// The index's part of that.
    pub index_bytes: u64,
    /// Commits that changed something. A flush of PSpaces is one.
    pub commits: u64,
    /// The bytes of the objects that they put.
    pub put_bytes: u64,
    /// Written to the log.
    pub log_written_bytes: u64,
    /// Written by the cleaner.
    pub cleaner_written_bytes: u64,
    /// Index pages written by checkpoints.
    pub index_written_bytes: u64,
    /// Written to the segment table and the root block.
    pub table_written_bytes: u64,
    /// Syncs of the log.
    pub syncs: u64,
    /// Checkpoints completed.
    pub checkpoints: u64,
    /// Segments that the cleaner emptied.
    pub cleaned_segments: u64,
    /// How much the cleaner has to gain before it can rest.
    pub cleaner_debt_bytes: u64,
    /// Reads answered by the cache.
    pub cache_hits: u64,
    /// Objects and parts of large ones read from disk, those read ahead too.
    pub cache_misses: u64,
    /// Index pages read from disk.
    pub index_page_reads: u64,
    /// The sequence number of the oldest open view.
    pub oldest_view_sequence: u64,
    /// For how long that snapshot has been held, rounded up. Zero if no view is open.
    pub oldest_view_age_ms: u64,
    /// Old versions that are kept only for views and unfinished transactions.
    pub pinned_bytes: u64,
    /// What striped files take in `dirs`: those being written, and those not yet removed, too.
    pub file_bytes: u64,
    /// The same in `cold_dirs`.
    pub cold_file_bytes: u64,
}

const_assert_eq!(size_of::<bpl_stats>(), 280 + 26 * 8);

// SAFETY: integers, with the narrow ones in runs that end on a word.
unsafe impl SizedStruct for bpl_stats {}

/// Fills `out`, whose `size` must be set.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_store_stats(
    store: Option<&bpl_store>,
    out: *mut bpl_stats,
) -> bpl_status {
    // SAFETY: the host passes NULL, or a struct of the size that it states.
    call(|| unsafe { write_sized(out, || using_store(store, |lease| Ok(gather(&lease.opened)))) })
}

fn gather(Opened { store, files, .. }: &Opened) -> bpl_stats {
    let (stats, drives) = (store.stats(), store.services().drives());
    let directories =
        || [Tier::Hot, Tier::Cold].into_iter().flat_map(|tier| drives.directories(tier));
    let buffered = || directories().filter_map(|directory| directory.buffered_reason());
    let reasons: Vec<&str> = drives.io().blocking_reason().into_iter().chain(buffered()).collect();
    let mut fallback_reason = [0; 256];
    for (place, byte) in fallback_reason[..255].iter_mut().zip(reasons.join("; ").bytes()) {
        *place = byte as c_char;
    }
    bpl_stats {
        size: size_of::<bpl_stats>(),
        uses_io_uring: (drives.io().kind() == BackendKind::Uring).into(),
        drives: directories().count() as u32,
        direct_drives: (directories().count() - buffered().count()) as u32,
        has_failed: stats.has_failed.into(),
        fallback_reason,
        sequence: stats.sequence,
        durable_sequence: stats.durable_sequence,
        live_bytes: stats.live_bytes,
        used_bytes: stats.used_bytes,
        disk_bytes: stats.disk_bytes,
        memory_bytes: stats.memory_bytes,
        cache_bytes: stats.cache_bytes,
        index_bytes: stats.index_bytes,
        commits: stats.commits,
        put_bytes: stats.put_bytes,
        log_written_bytes: stats.log_written_bytes,
        cleaner_written_bytes: stats.cleaner_written_bytes,
        index_written_bytes: stats.index_written_bytes,
        table_written_bytes: stats.table_written_bytes,
        syncs: stats.syncs,
        checkpoints: stats.checkpoints,
        cleaned_segments: stats.cleaned_segments,
        cleaner_debt_bytes: stats.cleaner_debt_bytes,
        cache_hits: stats.cache_hits,
        cache_misses: stats.cache_misses,
        index_page_reads: stats.index_page_reads,
        oldest_view_sequence: stats.oldest_view.map_or(0, |(sequence, _)| sequence),
        oldest_view_age_ms: stats.oldest_view.map_or(0, |(_, age)| age.as_millis() as u64 + 1),
        pinned_bytes: stats.pinned_bytes,
        file_bytes: files.footprint_bytes(Tier::Hot),
        cold_file_bytes: files.footprint_bytes(Tier::Cold),
    }
}
