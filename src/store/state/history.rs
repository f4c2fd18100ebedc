//! The two ends of history: pruned when no snapshot sees it, or restored when its transaction aborts.

use super::State;
use crate::store::index::{PageId, Past, Resident};
use crate::store::key::LaneId;
use crate::store::records::{LaneRecord, Stage};

impl State {
    /// Drops the history of a leaf that no snapshot sees, and charges the rest to one that does.
    pub fn prune(&mut self, id: PageId) -> Resident<()> {
        let Some(doubted) = self.unpruned.get(&id) else { return Ok(()) };
        let history = self.index.page(id)?.map_or(&[][..], |leaf| &leaf.history);
        let mut kept: Vec<Past> = Vec::new();
        let mut dropped = Vec::new();
        for past in history {
            if !doubted.contains(&past.until) {
                kept.push(*past);
                continue;
            }
            let before = kept.last().filter(|before| before.slot == past.slot);
            let born = before.map_or(0, |before| before.until);
            let lane = self.lanes.get_mut(&LaneId(past.lane));
            if let Some(snapshot) = lane.and_then(|lane| lane.newest_within(born, past.until)) {
                snapshot.note_leaf(id);
                kept.push(*past);
            } else {
                dropped.push((id.key(past.slot), past.until, past.entry));
            }
        }
        if !dropped.is_empty() {
            self.index.edit(id, |leaf| leaf.history = kept);
        }
        dropped.retain(|(.., entry)| entry.is_piece());
        self.cache.forget_past(dropped.iter().map(|&(key, until, _)| (key, until)));
        for (.., entry) in dropped {
            self.usage.remove(entry);
            self.pinned_bytes = self.pinned_bytes.saturating_sub(entry.stored_bytes());
        }
        self.unpruned.remove(&id);
        Ok(())
    }

    /// The leaves that a lane's unfinished transaction may have changed.
    pub fn unfinished_leaves(&mut self, lane: LaneId) -> Vec<PageId> {
        let snapshot = self.lane(lane).snapshots.back();
        let mut leaves = Vec::from_iter(snapshot.iter().flat_map(|held| &held.leaves).copied());
        leaves.sort_unstable();
        leaves
    }

    /// Puts back what a lane's unfinished transaction replaced in one leaf.
    pub fn undo(&mut self, lane: LaneId, id: PageId) -> Resident<()> {
        let stamp = self.lane(lane).visible + 1;
        let is_its = |past: &Past| past.lane == lane.0 && past.until == stamp;
        if !self.index.page(id)?.is_some_and(|leaf| leaf.history.iter().any(is_its)) {
            return Ok(());
        }
        let undone: Vec<_> = self.index.edit(id, |leaf| {
            let pasts: Vec<Past> = leaf.history.extract_if(.., |past| is_its(past)).collect();
            leaf.history.shrink_to_fit();
            pasts.into_iter().map(|past| (past, leaf.replace(past.slot, past.entry))).collect()
        });
        for (past, abandoned) in undone {
            self.note_write(id.key(past.slot), past.entry);
            self.usage.remove(abandoned);
            self.pinned_bytes = self.pinned_bytes.saturating_sub(past.entry.stored_bytes());
            self.cache.remove(id.key(past.slot), |until| until >= stamp);
        }
        Ok(())
    }

    /// Ends an unfinished transaction, all of which has been undone.
    ///
    /// This is not logged: replay undoes it too, at the lane's next beginning or at the log's end.
    pub fn forget_unfinished(&mut self, lane: LaneId) -> Resident<()> {
        self.index.page(PageId::leaf_of(lane.record()))?;
        let record = LaneRecord { sequence: self.lane(lane).visible, stage: Stage::Whole };
        self.begin(lane, record);
        self.end(lane, record);
        Ok(())
    }
}
