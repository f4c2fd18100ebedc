//! The ranges of keys that the host has pinned in the hot tier.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Bucket, Heat};
use crate::store::key::Key;

/// From each range's start to its end. No two touch.
#[derive(Default)]
pub struct Pins(pub(super) BTreeMap<Key, Key>);

impl Pins {
    pub fn contains(&self, key: Key) -> bool {
        self.0.range(..=key).next_back().is_some_and(|(_, &end)| key < end)
    }

    pub fn set(&mut self, range: Range<Key>, is_pinned: bool) {
        let touching = self.0.range(..=range.end).rev().take_while(|&(_, &end)| end >= range.start);
        let touching: Vec<(Key, Key)> = touching.map(|(&start, &end)| (start, end)).collect();
        let mut whole = range.clone();
        for (start, end) in touching {
            self.0.remove(&start);
            whole = whole.start.min(start)..whole.end.max(end);
        }
        let kept = [whole.start..range.start, range.end..whole.end];
        let kept = if is_pinned { std::slice::from_ref(&whole) } else { &kept };
        self.0.extend(kept.iter().filter(|it| !it.is_empty()).map(|it| (it.start, it.end)));
    }
}

impl Heat {
    pub fn is_pinned(&self, key: Key) -> bool {
        self.pins.contains(self.bucket_of(key).first)
    }

    /// Pins or unpins the buckets from `first` to `last`, those that are still empty too.
    pub fn pin_range(&mut self, first: Bucket, last: Bucket, is_pinned: bool) {
        let range = first.first..Key(last.last().0 + 1);
        self.pins.set(range.clone(), is_pinned);
        self.pins_are_unsaved = true;
        if range.end.0 - range.start.0 < self.buckets.len() as u64 {
            for key in (range.start.0..range.end.0).step_by(first.keys as usize) {
                self.buckets.entry(Key(key)).and_modify(|warmth| warmth.is_pinned = is_pinned);
            }
        } else {
            let inside = self.buckets.iter_mut().filter(|(key, _)| range.contains(key));
            inside.for_each(|(_, warmth)| warmth.is_pinned = is_pinned);
        }
    }

    /// Pins or unpins one bucket: for the chunks of a large object, which lie outside its range.
    pub fn pin_bucket(&mut self, bucket: Bucket, is_pinned: bool) {
        self.warmth(bucket).into_iter().for_each(|warmth| warmth.is_pinned = is_pinned);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_match_a_plain_array() {
        let (mut pins, mut plain) = (Pins::default(), [false; 40]);
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (start, is_pinned) = (rng.usize(..40), rng.bool());
            let end = rng.usize(start + 1..=40.min(start + 8));
            pins.set(Key(start as u64)..Key(end as u64), is_pinned);
            plain[start..end].fill(is_pinned);
            assert_eq!(std::array::from_fn(|key| pins.contains(Key(key as u64))), plain);
            assert_eq!(pins.0.len(), plain.chunk_by(bool::eq).filter(|run| run[0]).count());
        }
    }
}
