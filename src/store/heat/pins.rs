//! The ranges of keys that are pinned in the hot tier: those that the host named, and the chunks of
//! the large objects in them. A bucket is pinned if any of its keys is.

use std::collections::BTreeMap;
use std::ops::Range;

use super::{Bucket, Heat};
use crate::store::entry::Entry;
use crate::store::key::Key;

/// From each range's start to its end. No two touch.
#[derive(Default)]
pub struct Pins(pub(super) BTreeMap<Key, Key>);

impl Pins {
    pub fn touches(&self, first: Key, last: Key) -> bool {
        self.0.range(..=last).next_back().is_some_and(|(_, &end)| first < end)
    }

    fn covers(&self, range: &Range<Key>) -> bool {
        self.0.range(..=range.start).next_back().is_some_and(|(_, &end)| range.end <= end)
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
        let bucket = self.bucket_of(key);
        self.pins.touches(bucket.first, bucket.last())
    }

    /// Pins or unpins the buckets from `first` to `last`, those that are still empty too.
    pub fn pin_range(&mut self, first: Bucket, last: Bucket, is_pinned: bool) {
        if self.set_pins(first.first..Key(last.last().0 + 1), is_pinned) {
            self.unsaved_pin_changes = usize::MAX;
        }
    }

    /// Whether any key from `first` to `last` is pinned.
    pub fn has_pins(&self, first: Key, last: Key) -> bool {
        self.pins.touches(first, last)
    }

    /// Pins or unpins the chunks of a large object.
    pub fn pin_chunks(&mut self, head: Entry, is_pinned: bool) {
        let count = head.len().div_ceil(self.limits.chunk_bytes) as u64;
        self.set_pins(Key(head.value)..Key(head.value.saturating_add(count)), is_pinned);
    }

    /// Keeps the pins of chunks in step with `entry`, which is current at `key`.
    pub fn follow_pin(&mut self, key: Key, entry: Entry) {
        if entry.is_large() {
            self.pin_chunks(entry, self.is_pinned(key));
        } else if entry.is_absent() && key.chunk_number().is_some() {
            self.set_pins(key..Key(key.0.saturating_add(1)), false);
        }
    }

    /// False if that changed nothing.
    fn set_pins(&mut self, range: Range<Key>, is_pinned: bool) -> bool {
        let is_so_already = range.is_empty()
            || match is_pinned {
                true => self.pins.covers(&range),
                false => !self.pins.touches(range.start, Key(range.end.0 - 1)),
            };
        if is_so_already {
            return false;
        }
        self.pins.set(range.clone(), is_pinned);
        self.unsaved_pin_changes = self.unsaved_pin_changes.saturating_add(1);
        let Bucket { first, keys } = self.bucket_of(range.start);
        let touches = |key| self.pins.touches(key, Bucket { first: key, keys }.last());
        if (range.end.0 - first.0) / u64::from(keys) < self.buckets.len() as u64 {
            for key in (first.0..range.end.0).step_by(keys as usize).map(Key) {
                self.buckets.entry(key).and_modify(|warmth| warmth.is_pinned = touches(key));
            }
        } else {
            let inside =
                self.buckets.iter_mut().filter(|(key, _)| (first..range.end).contains(key));
            inside.for_each(|(&key, warmth)| warmth.is_pinned = touches(key));
        }
        true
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
            let is_pinned = |key| pins.touches(key, key);
            assert_eq!(std::array::from_fn(|key| is_pinned(Key(key as u64))), plain);
            assert_eq!(pins.0.len(), plain.chunk_by(bool::eq).filter(|run| run[0]).count());
        }
    }
}
