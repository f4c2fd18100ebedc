//! Changes to segments' live bytes, gathered here until a checkpoint hands them to the table.

use rustc_hash::FxHashMap;

use crate::drives::Tier;
use crate::store::entry::Entry;
use crate::sut::SegmentId;

#[derive(Default)]
pub struct Usage {
    changes: FxHashMap<SegmentId, i64>,
    /// The sum of the changes in the hot tier.
    pub net_bytes: i64,
    pub cold_net_bytes: i64,
}

impl Usage {
    #[inline]
    pub fn add(&mut self, entry: Entry) {
        self.adjust(entry, entry.stored_bytes() as i64);
    }

    #[inline]
    pub fn remove(&mut self, entry: Entry) {
        self.adjust(entry, -(entry.stored_bytes() as i64));
    }

    #[inline]
    fn adjust(&mut self, entry: Entry, bytes: i64) {
        if bytes != 0 {
            *self.changes.entry(entry.address().segment()).or_default() += bytes;
            match entry.address().segment().tier() {
                Tier::Hot => self.net_bytes += bytes,
                Tier::Cold => self.cold_net_bytes += bytes,
            }
        }
    }

    /// In order, so that the table's sections are each visited once.
    pub fn sorted(&self) -> Vec<(SegmentId, i64)> {
        let mut changes: Vec<_> = self.changes.iter().map(|(&id, &bytes)| (id, bytes)).collect();
        changes.sort_unstable();
        changes
    }
}
