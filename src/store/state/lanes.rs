//! What each open lane has committed, and the snapshots that are held on it.

use std::collections::VecDeque;
use std::time::Instant;

use rustc_hash::FxHashSet;

use crate::store::index::PageId;

pub struct Snapshot {
    pub sequence: u64,
    holders: usize,
    pub opened: Instant,
    /// Leaves with history for which this is the newest snapshot that needs it.
    pub leaves: FxHashSet<PageId>,
    last_leaf: Option<PageId>,
}

impl Snapshot {
    #[inline]
    pub fn note_leaf(&mut self, leaf: PageId) {
        if self.last_leaf.replace(leaf) != Some(leaf) {
            self.leaves.insert(leaf);
        }
    }
}

#[derive(Default)]
pub struct LaneState {
    /// The last commit, which is what a new view sees.
    pub visible: u64,
    /// A transaction's parts are in the index, stamped `visible + 1`. It holds a snapshot at
    /// `visible`, so that what it replaced is kept for views and for a rollback.
    pub unfinished: bool,
    pub users: usize,
    /// Oldest first.
    pub snapshots: VecDeque<Snapshot>,
}

impl LaneState {
    /// Holds the snapshot at `sequence`, which is `visible` or is held already.
    pub fn hold(&mut self, sequence: u64, now: Instant) -> &mut Snapshot {
        let position = self.snapshots.partition_point(|snapshot| snapshot.sequence < sequence);
        if position == self.snapshots.len() {
            let (leaves, last_leaf) = Default::default();
            self.snapshots.push_back(Snapshot {
                sequence,
                holders: 0,
                opened: now,
                leaves,
                last_leaf,
            });
        }
        self.snapshots[position].holders += 1;
        &mut self.snapshots[position]
    }

    /// Lets go of a snapshot, and returns it if that was the last hold.
    pub fn release(&mut self, sequence: u64) -> Option<Snapshot> {
        let position = self.snapshots.partition_point(|snapshot| snapshot.sequence < sequence);
        self.snapshots[position].holders -= 1;
        (self.snapshots[position].holders == 0).then(|| self.snapshots.remove(position))?
    }

    /// Whether the only snapshot, if any, is the one that an unfinished transaction holds.
    pub fn has_no_views(&self) -> bool {
        match self.snapshots.len() {
            0 => true,
            1 => self.unfinished && self.snapshots[0].holders == 1,
            _ => false,
        }
    }

    /// The oldest snapshot that is newer than `sequence`.
    pub fn snapshot_after(&self, sequence: u64) -> Option<u64> {
        let after = self.snapshots.partition_point(|snapshot| snapshot.sequence <= sequence);
        self.snapshots.get(after).map(|snapshot| snapshot.sequence)
    }

    /// The newest snapshot that sees a version.
    pub fn newest_within(&mut self, born: u64, until: u64) -> Option<&mut Snapshot> {
        let after = self.snapshots.partition_point(|snapshot| snapshot.sequence < until);
        self.snapshots.get_mut(after.checked_sub(1)?).filter(|snapshot| snapshot.sequence >= born)
    }
}
