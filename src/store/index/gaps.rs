//! Runs of leaves that listings have found empty, so that the next listing can jump them.
//!
//! A leaf stays in the index until a checkpoint, and for as long as a view needs its history. A host
//! that deletes from the front of a Space and then looks for the first object would pass them all.

use std::collections::BTreeMap;

use super::PageId;
use crate::store::key::Key;

/// Past this many, all are forgotten, and those in use are found again.
const MAX_GAPS: usize = 1024;

#[derive(Clone, Copy)]
struct Gap {
    end: Key,
    /// No snapshot from this one on sees anything in it.
    since: u64,
}

/// By first key. They hold whole leaves, none of which has a current entry, and do not overlap.
#[derive(Default)]
pub struct Gaps(BTreeMap<Key, Gap>);

impl Gaps {
    fn last_from(&self, key: Key) -> Option<(Key, Gap)> {
        self.0.range(..=key).next_back().map(|(&first, &gap)| (first, gap))
    }

    fn insert(&mut self, first: Key, gap: Gap) {
        if self.0.len() == MAX_GAPS {
            self.0.clear();
        }
        if first < gap.end {
            self.0.insert(first, gap);
        }
    }

    /// The first key from `from` on at which the snapshot at `sequence` may see something.
    pub fn jump(&self, from: Key, sequence: u64) -> Key {
        let gap = self.last_from(from).filter(|(_, gap)| gap.since <= sequence);
        gap.map_or(from, |(_, gap)| gap.end.max(from))
    }

    /// Notes that the leaves from `first` to `last` are empty for snapshots from `since` on.
    pub fn note(&mut self, first: PageId, last: PageId, since: u64) {
        let Some(end) = last.key_after() else { return };
        let (mut first, mut gap) = (first.key(0), Gap { end, since });
        while let Some((start, other)) = self.last_from(gap.end).filter(|(_, it)| it.end >= first) {
            self.0.remove(&start);
            first = first.min(start);
            gap = Gap { end: gap.end.max(other.end), since: gap.since.max(other.since) };
        }
        self.insert(first, gap);
    }

    /// Takes out a leaf that now has an entry.
    pub fn fill(&mut self, leaf: PageId) {
        let key = leaf.key(0);
        if let Some((first, gap)) = self.last_from(key).filter(|(_, gap)| key < gap.end) {
            self.0.remove(&first);
            self.insert(first, Gap { end: key, ..gap });
            self.insert(leaf.key_after().unwrap_or(gap.end), gap);
        }
    }
}
