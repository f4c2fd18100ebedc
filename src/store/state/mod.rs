//! Everything that the store's one lock guards, and the changes made to it. Nothing here does I/O.
//!
//! Versions: the index holds each key's current entry. When a commit replaces one that a snapshot
//! sees, the old entry moves to the leaf's history, marked with the commit's stamp. History counts
//! as live, and is pruned once no snapshot sees it.

mod history;
mod lanes;
mod tiers;
mod usage;

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::time::Instant;

use rustc_hash::FxHashMap;
use zerocopy::IntoBytes;

pub use lanes::LaneState;
pub use tiers::TierCounters;
pub use usage::Usage;

use super::batch::{Batch, Change};
use super::cache::{Cache, Label, Unseen};
use super::entry::{Entry, PACKET_HEADER_BYTES};
use super::heat::SharedHeat;
use super::index::{Index, PageId, Past};
use super::key::{Key, Lane, LaneId};
use super::log::{INLINE_BYTES, Inline, Kind, Packet, Tail};
use super::records::{LaneRecord, Stage};
use super::reserve::Reserve;
use crate::Error;
use crate::sut::SegmentId;

/// A sequence number that sees whatever is current, finished or not.
pub const LATEST: u64 = u64::MAX - 1;

/// How many changes ahead of the one being applied the processor is told what will be needed. A
/// transaction tells it of its first so many itself, before the lock is taken.
pub const EXPECTED_AHEAD: usize = 12;

/// One lane's share of a group of packets.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub lane: LaneId,
    pub stage: Stage,
    pub batch: &'a Batch,
}

impl Part<'_> {
    const RECORD_BYTES: usize = PACKET_HEADER_BYTES + INLINE_BYTES;

    pub fn log_bytes(&self) -> usize {
        Self::RECORD_BYTES + self.batch.log_bytes()
    }

    pub fn packet_sizes(&self) -> impl Iterator<Item = usize> {
        let changes = self.batch.changes().iter();
        let changes = changes.map(|change| self.batch.packet(change).encoded_bytes());
        std::iter::once(Self::RECORD_BYTES).chain(changes)
    }

    pub fn leaves(&self) -> impl Iterator<Item = PageId> {
        let record = PageId::leaf_of(self.lane.record());
        std::iter::once(record).chain(self.batch.leaves().iter().copied())
    }
}

/// Running totals since the store was opened.
#[derive(Default)]
pub struct Counters {
    pub commits: u64,
    pub put_bytes: u64,
    pub log_bytes: u64,
    pub syncs: u64,
    pub index_bytes: u64,
    pub cleaner_bytes: u64,
    pub checkpoints: u64,
    pub cleaned_segments: u64,
    pub locked_hits: u64,
    pub disk_reads: u64,
    pub page_reads: u64,
    pub tiers: TierCounters,
}

pub struct State {
    pub index: Index,
    pub cache: Cache,
    pub log: Tail,
    pub lanes: FxHashMap<LaneId, LaneState>,
    pub usage: Usage,
    /// Leaves whose history may no longer be needed, with the `until`s of the pasts that are in doubt.
    pub unpruned: BTreeMap<PageId, RangeInclusive<u64>>,
    /// Of the last commit.
    pub sequence: u64,
    /// The live bytes that `usage` is a change from.
    pub counted_live_bytes: u64,
    pub counted_cold_bytes: u64,
    /// Only with a cold tier.
    pub heat: Option<SharedHeat>,
    /// Reservations of cold segments that the log refers to, for the next checkpoint to release.
    pub written_through: Vec<SegmentId>,
    /// Of the pieces that only history refers to.
    pub pinned_bytes: u64,
    /// Where in the log the last checkpoint was captured.
    pub captured_position: u64,
    pub reserve: Reserve,
    /// How many threads keep losing the pages they load to others' eviction.
    pub starved_loaders: usize,
    /// A thread is writing the log.
    pub flushing: bool,
    /// The last write of the log found no space, and its frames are still waiting.
    pub log_is_blocked: bool,
    /// Why writes have stopped.
    pub failure: Option<Error>,
    /// A panic may have left this half changed, so reads have stopped too.
    pub is_poisoned: bool,
    pub counters: Counters,
}

impl State {
    /// In the hot tier.
    pub fn live_bytes(&self) -> u64 {
        self.counted_live_bytes.saturating_add_signed(self.usage.net_bytes)
    }

    pub fn lane(&mut self, lane: LaneId) -> &mut LaneState {
        self.lanes.entry(lane).or_default()
    }

    /// Lets go of a snapshot. True if that left history to prune.
    pub fn release(&mut self, lane: LaneId, sequence: u64) -> bool {
        let Some(snapshot) = self.lane(lane).release(sequence) else { return false };
        if snapshot.leaves.is_empty() {
            return false;
        }
        // Later pasts are seen by the next snapshot, or were never seen by this one.
        let next = self.lane(lane).snapshot_after(sequence).unwrap_or(u64::MAX);
        for id in snapshot.leaves {
            let doubted = self.unpruned.entry(id).or_insert(sequence..=next);
            *doubted = sequence.min(*doubted.start())..=next.max(*doubted.end());
        }
        true
    }

    /// Logs a group and applies it. Its leaves are resident, and the log has room for it.
    pub fn append(&mut self, parts: &[Part<'_>]) {
        if parts.iter().any(|part| !part.stage.is_unfinished()) {
            self.sequence += 1;
            self.counters.commits += 1;
        }
        for (number, &Part { lane, stage, batch }) in parts.iter().enumerate() {
            let sequence =
                if stage.is_unfinished() { self.lane(lane).visible } else { self.sequence };
            let record = LaneRecord { sequence, stage };
            let mut left =
                if number + 1 == parts.len() { batch.changes().len() } else { usize::MAX };
            let body = Inline::of(record.entry());
            let packet = Packet::new(lane.record(), Kind::Record, body.as_bytes());
            self.log.append(Packet { opens_group: number == 0, closes_group: left == 0, ..packet });
            let first = batch.changes().iter().take(EXPECTED_AHEAD / 2);
            first.for_each(|change| self.cache.expect_cell(change.key, change.entry.len()));
            let writing = self.begin(lane, record);
            // A host's transaction reads its own parts with no snapshot. So do PSpaces their lane,
            // but never a key that is being written, and a later view can go to the log for it.
            let is_unwatched = lane.lane() == Lane::Deferred && self.lane(lane).has_no_views();
            let is_whole = stage == Stage::Whole && lane.lane() == Lane::Writer;
            // PSpaces are meant to be in memory, and with two tiers a miss fetches no neighbours.
            let may_be_load = lane.lane() == Lane::Writer && self.heat.is_none();
            for (position, change) in batch.changes().iter().enumerate() {
                self.expect_after(&batch.changes()[position..]);
                left -= 1;
                let packet = Packet { closes_group: left == 0, ..batch.packet(change) };
                let address = self.log.append(packet);
                if packet.kind != Kind::Piece {
                    self.apply(writing, change.key, change.entry);
                    continue;
                }
                let (key, partition, born) = (change.key, lane.partition(), writing.stamp);
                let label = Label { key, partition, born, until: u64::MAX };
                let replaced = self.index_change(writing, key, change.entry.at(address));
                let is_unseen = match replaced {
                    Replaced::NoPiece => false,
                    Replaced::Kept => is_unwatched,
                    Replaced::Dropped => is_unwatched || is_whole,
                };
                if !(is_unseen && self.cache.overwrite(label, packet.body, Unseen)) {
                    let replaced = if is_unseen { Replaced::Dropped } else { replaced };
                    let was_cached = self.uncache(key, born, replaced);
                    if !was_cached && may_be_load && batch.is_in_order_around(position) {
                        self.cache.insert_on_credit(label, packet.body);
                    } else {
                        self.cache.insert(label, packet.body);
                    }
                }
                self.counters.put_bytes += packet.body.len() as u64;
            }
            self.end(lane, record);
        }
    }

    /// Starts fetching what later `changes` need, so that their cache misses overlap.
    #[inline]
    fn expect_after(&self, changes: &[Change]) {
        // The processor follows keys that are in order by itself.
        let is_scattered = |at: &usize| changes[*at].key.0 != changes[0].key.0 + *at as u64;
        let ahead = |at: usize| Some(at).filter(|&at| at < changes.len()).filter(is_scattered);
        if let Some(far) = ahead(EXPECTED_AHEAD) {
            self.cache.expect(changes[far].key);
            self.index.hints.expect(changes[far].key);
        }
        if let Some(near) = ahead(EXPECTED_AHEAD / 2) {
            self.cache.expect_cell(changes[near].key, changes[near].entry.len());
        }
    }

    /// Starts on the changes that `record` heads.
    pub fn begin(&mut self, id: LaneId, record: LaneRecord) -> Writing {
        let key = id.record();
        self.index.edit(PageId::leaf_of(key), |leaf| leaf.replace(key.0 as u8, record.entry()));
        let lane = self.lane(id);
        if record.stage.is_unfinished() && !lane.unfinished {
            lane.visible = record.sequence;
            lane.unfinished = true;
            lane.hold(record.sequence, Instant::now());
        }
        Writing {
            lane: id,
            stamp: if lane.unfinished { lane.visible + 1 } else { record.sequence },
            newest_snapshot: lane.snapshots.back().map(|snapshot| snapshot.sequence),
        }
    }

    /// Makes the changes since [`begin`](Self::begin) visible, if they finish a transaction.
    pub fn end(&mut self, id: LaneId, record: LaneRecord) {
        if !record.stage.is_unfinished() {
            let lane = self.lane(id);
            let before = std::mem::replace(&mut lane.visible, record.sequence);
            if std::mem::take(&mut lane.unfinished) {
                self.release(id, before);
            }
        }
    }

    /// Gives `key` a new current entry, and keeps the old one if a snapshot sees it.
    pub fn apply(&mut self, writing: Writing, key: Key, entry: Entry) {
        let replaced = self.index_change(writing, key, entry);
        self.uncache(key, writing.stamp, replaced);
    }

    /// True if what was replaced had been cached.
    #[inline]
    fn uncache(&mut self, key: Key, stamp: u64, replaced: Replaced) -> bool {
        replaced != Replaced::NoPiece
            && self.cache.supersede(key, stamp, replaced == Replaced::Kept)
    }

    #[inline]
    fn index_change(&mut self, writing: Writing, key: Key, entry: Entry) -> Replaced {
        let Writing { lane, stamp, newest_snapshot } = writing;
        let (id, slot) = (PageId::leaf_of(key), key.0 as u8);
        if self.heat.is_some() {
            self.note_write(key, entry);
        }
        let (old, is_kept) = self.index.edit(id, |leaf| {
            let old = leaf.replace(slot, entry);
            let past = Past { entry: old, until: stamp, lane: lane.0, slot, padding: [0; 3] };
            let is_kept = old != entry
                && newest_snapshot.is_some_and(|snapshot| leaf.remember_for(snapshot, past));
            (old, is_kept)
        });
        self.usage.add(entry);
        if !is_kept {
            self.usage.remove(old);
        } else if let Some(snapshot) = self.lane(lane).snapshots.back_mut() {
            snapshot.note_leaf(id);
            self.pinned_bytes += old.stored_bytes();
        }
        match (old.is_piece(), is_kept) {
            (false, _) => Replaced::NoPiece,
            (true, true) => Replaced::Kept,
            (true, false) => Replaced::Dropped,
        }
    }
}

/// What became of the piece that a change replaced.
#[derive(Clone, Copy, PartialEq)]
enum Replaced {
    NoPiece,
    Kept,
    Dropped,
}

/// The lane that is being changed, and how.
#[derive(Clone, Copy)]
pub struct Writing {
    lane: LaneId,
    stamp: u64,
    newest_snapshot: Option<u64>,
}
