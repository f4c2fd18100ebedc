//! The store's figures at one moment.

use std::time::Duration;

use super::Engine;
use crate::drives::Tier;

/// Sizes are as of now. Counts are since the store was opened.
#[derive(Clone, Debug, Default)]
pub struct Stats {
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
    /// Commits that changed something.
    pub commits: u64,
    /// The bytes of the objects that they put.
    pub put_bytes: u64,
    /// Written to the log.
    pub log_written_bytes: u64,
    /// Written by the cleaner.
    pub cleaner_written_bytes: u64,
    /// Index pages written by checkpoints.
    pub index_written_bytes: u64,
    /// The segment table and the root block.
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
    /// The oldest snapshot that is held, and for how long it has been.
    pub oldest_view: Option<(u64, Duration)>,
    /// Old versions that are kept only for views and unfinished transactions.
    pub pinned_bytes: u64,
    /// Whether a failure has stopped writes.
    pub has_failed: bool,
}

impl Engine {
    pub fn stats(&self) -> Stats {
        let segment_bytes = self.limits.segment_bytes as u64;
        let table_bytes = self.sut.resident_bytes();
        let state = self.lock();
        let counters = &state.counters;
        let (cache_bytes, index_bytes) = (state.cache.memory_bytes(), state.index.memory_bytes());
        let other_bytes =
            state.log.unwritten_bytes() + self.charged_bytes() + self.tier_memory_bytes();
        let snapshots = state.lanes.values().filter_map(|lane| lane.snapshots.front());
        // A lane that is seldom written has a low number and says little, so ties go to the higher.
        let oldest = snapshots.min_by_key(|held| (held.opened, std::cmp::Reverse(held.sequence)));
        Stats {
            sequence: state.sequence,
            durable_sequence: state.log.durable.sequence,
            live_bytes: state.live_bytes() + state.cold_live_bytes(),
            used_bytes: Tier::ALL
                .map(|tier| self.sut.stats(tier).used_segments * segment_bytes)
                .iter()
                .sum(),
            disk_bytes: self.sut.drives().ledger().used(Tier::Hot),
            memory_bytes: (cache_bytes + index_bytes + other_bytes) as u64 + table_bytes,
            cache_bytes: cache_bytes as u64,
            index_bytes: index_bytes as u64,
            commits: counters.commits,
            put_bytes: counters.put_bytes,
            log_written_bytes: counters.log_bytes,
            cleaner_written_bytes: counters.cleaner_bytes,
            index_written_bytes: counters.index_bytes,
            table_written_bytes: self.sut.bytes_written(),
            syncs: counters.syncs,
            checkpoints: counters.checkpoints,
            cleaned_segments: counters.cleaned_segments,
            cleaner_debt_bytes: self.cleaning_debt(&state).segments * segment_bytes,
            cache_hits: state.cache.readers.hits() + counters.locked_hits,
            cache_misses: counters.disk_reads,
            index_page_reads: counters.page_reads,
            oldest_view: oldest.map(|held| (held.sequence, held.opened.elapsed())),
            pinned_bytes: state.pinned_bytes,
            has_failed: state.failure.is_some(),
        }
    }
}
