//! Going through the index in key order.

use super::page::LEVELS;
use super::{Bitmap, Index, Missing, PageId, Resident};
use crate::store::entry::Entry;
use crate::store::key::Key;

impl Index {
    /// The first leaf at or after the key `from`, and not after `last`, whose link is `wanted`
    /// at every level. The leaf itself need not be resident.
    pub fn next_leaf(
        &mut self,
        mut from: Key,
        last: Key,
        wanted: impl Fn(Entry) -> bool,
    ) -> Resident<Option<PageId>> {
        let mut level = LEVELS - 1;
        while from <= last {
            let id = PageId::covering(from, level);
            let first_slot = (from.0 >> (8 * level)) as u8;
            let slot = self.page(id)?.and_then(|page| {
                let mut slots = page.slots.used().at_least(first_slot).iter();
                slots.find(|&slot| wanted(page.current(slot)))
            });
            if let Some(slot) = slot {
                from = from.max(id.key(slot));
                if level == 1 {
                    return Ok((from <= last).then(|| id.child(slot)));
                }
                level -= 1;
            } else {
                let Some(next) = id.key_after() else { break };
                (from, level) = (next, LEVELS - 1);
            }
        }
        Ok(None)
    }

    /// The first leaf in a range that is not known to be empty, and the slots in which the snapshot
    /// at `sequence` sees something.
    pub fn next_seen(
        &mut self,
        from: Key,
        last: Key,
        sequence: u64,
    ) -> Resident<Option<(PageId, Bitmap)>> {
        let from = self.gaps.jump(from, sequence);
        let Some(id) = self.next_leaf(from, last, |_| true)? else { return Ok(None) };
        let Some(leaf) = self.page(id)? else { return Ok(Some((id, Bitmap::default()))) };
        let seen = leaf.seen(sequence);
        if leaf.is_vacant() {
            let since = leaf.history.iter().map(|past| past.until).max().unwrap_or(0);
            self.gaps.note(PageId::leaf_of(from), id, since);
        }
        Ok(Some((id, seen)))
    }

    /// Adds the pages that are missing on the way to the first `count` leaves of a range.
    pub fn missing_ahead(
        &mut self,
        mut from: Key,
        last: Key,
        count: usize,
        missing: &mut Vec<Missing>,
    ) {
        for _ in 0..count {
            let passed = match self.next_leaf(from, last, |_| true) {
                Ok(leaf) => leaf.inspect(|&id| missing.extend(self.page(id).err())),
                Err(page) => {
                    missing.push(page);
                    Some(page.id)
                }
            };
            let Some(next) = passed.and_then(PageId::key_after) else { return };
            from = next;
        }
    }
}

impl PageId {
    /// The first key after this page.
    pub fn key_after(self) -> Option<Key> {
        self.key(u8::MAX).0.checked_add(1 << (8 * self.level())).map(Key)
    }
}
