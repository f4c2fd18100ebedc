//! Changes to segments' live bytes, gathered here until a checkpoint hands them to the table.

use rustc_hash::FxHashMap;

use crate::drives::Tier;
use crate::store::entry::Entry;
use crate::sut::SegmentId;

#[derive(Default)]
pub struct Usage {
    changes: FxHashMap<SegmentId, i64>,
    /// Not yet among `changes`: what was added to the segment that was last added to.
    latest: Option<(SegmentId, i64)>,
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
            let segment = entry.address().segment();
            let settled = match &mut self.latest {
                Some((latest, sum)) if *latest == segment => {
                    *sum += bytes;
                    None
                }
                latest if bytes > 0 => latest.replace((segment, bytes)),
                _ => Some((segment, bytes)),
            };
            self.settle(settled);
            match segment.tier() {
                Tier::Hot => self.net_bytes += bytes,
                Tier::Cold => self.cold_net_bytes += bytes,
            }
        }
    }

    #[inline]
    fn settle(&mut self, change: Option<(SegmentId, i64)>) {
        if let Some((segment, bytes)) = change {
            *self.changes.entry(segment).or_default() += bytes;
        }
    }

    /// In order, so that the table's sections are each visited once.
    pub fn sorted(&mut self) -> Vec<(SegmentId, i64)> {
        let latest = self.latest.take();
        self.settle(latest);
        let mut changes: Vec<_> = self.changes.iter().map(|(&id, &bytes)| (id, bytes)).collect();
        changes.sort_unstable();
        changes
    }
}
