//! Recovery: applying the log's whole groups to the index, through the code that commits use.

use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::Engine;
use crate::Result;
use crate::error::ensure;
use crate::store::entry::Entry;
use crate::store::index::PageId;
use crate::store::key::{Key, LaneId, NUMBER_LIMIT};
use crate::store::log::{Cursor, Kind, LOG_STREAM, Scan, Tail};
use crate::store::options::Level;
use crate::store::records::LaneRecord;
use crate::store::state::Writing;
use crate::sut::SegmentId;

impl Engine {
    pub(super) fn replay(&self, start: Cursor) -> Result<()> {
        self.resume_history()?;
        let mut scan = Scan::new(&self.sut, &self.pool, self.seed, start)?;
        let mut behind = Vec::new();
        let mut changes: Vec<(Key, Entry)> = Vec::new();
        loop {
            let segment = SegmentId(scan.cursor.segment);
            self.sut.adopt(segment, LOG_STREAM)?;
            // What follows the whole groups is the start of one that may never end.
            let mut whole = 0;
            let goes_on = scan.next_segment(|address, packet| {
                if packet.opens_group {
                    changes.truncate(whole);
                }
                if packet.kind != Kind::Page {
                    changes.push((packet.key, packet.entry(address)));
                }
                if packet.closes_group {
                    whole = changes.len();
                }
            });
            let goes_on = goes_on.or_else(|error| self.forgive_log(error).map(|()| false))?;
            self.adopt_written_through(&changes[..whole])?;
            self.apply_groups(&changes[..whole])?;
            changes.drain(..whole);
            if !goes_on {
                break;
            }
            behind.push(segment);
        }
        let end = scan.cursor;
        end.ahead().try_for_each(|segment| self.sut.adopt(segment, LOG_STREAM))?;

        if !self.is_read_only() && end.position > start.position {
            self.sut.sync()?;
            let bytes = end.position - start.position;
            self.say(Level::Info, || format!("recovered from a crash, with {bytes} bytes of log"));
        }
        let nonce = u128::from_le_bytes(self.sut.drives().io().random_bytes()) as u64;
        let mut state = self.lock();
        state.log = Tail::new(end, behind, self.seed, nonce, self.limits);
        state.log.durable.sequence = state.sequence;
        // Until it is undone, a transaction that the log ends in is hidden as an open one is.
        state.lanes.retain(|_, lane| lane.unfinished);
        if self.is_read_only() {
            state.unpruned.clear();
            // What the index keeps beyond its share comes out of that of charges.
            let excess_bytes = state.index.dirty_bytes().saturating_sub(self.limits.index_bytes);
            self.charged_bytes.fetch_add(excess_bytes, Relaxed);
        }
        self.fit_memory(&mut state);
        Ok(())
    }

    /// Undoes the transactions that the log ends in. They may be larger than memory, so this takes
    /// checkpoints as an abort does. A reader cannot, and leaves them hidden.
    pub fn undo_unfinished(&self) -> Result<()> {
        if self.is_read_only() {
            return Ok(());
        }
        let state = self.lock();
        let unfinished = state.lanes.iter().filter(|(_, lane)| lane.unfinished);
        let mut unfinished: Vec<LaneId> = unfinished.map(|(&id, _)| id).collect();
        drop(state);
        unfinished.sort_unstable_by_key(|lane| lane.0);
        unfinished.into_iter().try_for_each(|lane| self.undo_with_checkpoints(lane))?;
        let mut state = self.lock();
        state.lanes.retain(|_, lane| lane.users > 0);
        self.fit_memory(&mut state);
        Ok(())
    }

    /// A reader keeps the pages that replay changes for as long as it is open.
    fn check_replay_fits(&self) -> Result<()> {
        let most_bytes = self.limits.index_bytes + self.limits.charge_bytes / 2;
        ensure!(
            !self.is_read_only() || self.lock().index.dirty_bytes() <= most_bytes,
            NoMemory,
            "a read-only recovery needs more than memory_bytes ({}): raise it, or open to write first",
            self.options.memory_bytes
        );
        Ok(())
    }

    /// Finds the history in the checkpoint. None is needed now, except to undo the transactions
    /// that were unfinished then.
    fn resume_history(&self) -> Result<()> {
        let with_history = self.leaves_between(Key(0), Key(u64::MAX), Entry::has_history_below)?;
        let [first, last] = Key::LANE_RECORDS;
        for id in self.leaves_between(first, last, |_| true)? {
            let records: Vec<(u8, Entry)> = self.ask(|state| {
                Ok(state.index.page(id)?.iter().flat_map(|leaf| leaf.entries()).collect())
            })?;
            let mut state = self.lock();
            for (slot, entry) in records {
                let LaneRecord { sequence, stage } = LaneRecord::from_entry(entry);
                if stage.is_unfinished() {
                    let lane = state.lane(LaneId(id.key(slot).seid()));
                    (lane.visible, lane.unfinished) = (sequence, true);
                    lane.hold(sequence, Instant::now()).leaves.extend(&with_history);
                }
            }
        }
        self.lock().unpruned.extend(with_history.into_iter().map(|id| (id, 0..=u64::MAX)));
        Ok(())
    }

    fn apply_groups(&self, changes: &[(Key, Entry)]) -> Result<()> {
        let mut open: Option<(LaneId, LaneRecord, Writing)> = None;
        for run in changes.chunks(self.limits.batch_leaves) {
            let leaves = run.iter().map(|&(key, _)| PageId::leaf_of(key));
            let mut state = self.lock_with(leaves.clone())?;
            for &(key, entry) in run {
                if let Some(lane) = key.recorded_lane().filter(|_| entry.is_record()) {
                    open.take().into_iter().for_each(|(lane, record, _)| state.end(lane, record));
                    let record = LaneRecord::from_entry(entry);
                    ensure!(record.sequence < 1 << 61, Corrupt, "the log has an impossible commit");
                    if record.stage.begins() && state.lane(lane).unfinished {
                        drop(state);
                        self.undo(lane, || self.check_replay_fits())?;
                        state = self.lock_with(leaves.clone())?;
                    }
                    state.sequence = state.sequence.max(record.sequence);
                    open = Some((lane, record, state.begin(lane, record)));
                } else if let Some((.., writing)) = open {
                    state.apply(writing, key, entry);
                    self.note_numbers(key);
                }
            }
            drop(state);
            self.check_replay_fits()?;
        }
        open.into_iter().for_each(|(lane, record, _)| self.lock().end(lane, record));
        Ok(())
    }

    /// Makes sure that no number in `key` is handed out again.
    fn note_numbers(&self, key: Key) {
        if let Some(number) = key.chunk_number() {
            self.next_chunk.fetch_max(number + 1, Relaxed);
            return;
        }
        // A transaction that never ended may have logged objects of a new Space, and not its record.
        // Every replay undoes them, which must not touch a later Space of the same number.
        let number = key.recorded_space().unwrap_or(key.space()).number();
        if number < NUMBER_LIMIT {
            self.next_number.fetch_max(u64::from(number) + 1, Relaxed);
        }
    }
}
