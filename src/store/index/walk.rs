//! Going through the index in key order.

use super::page::LEVELS;
use super::{Index, PageId, Resident};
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
                (first_slot..=u8::MAX).find(|&slot| {
                    let link = page.current(slot);
                    !link.is_absent() && wanted(link)
                })
            });
            if let Some(slot) = slot {
                from = from.max(id.key(slot));
                if level == 1 {
                    return Ok((from <= last).then(|| id.child(slot)));
                }
                level -= 1;
            } else {
                let Some(next) = id.key(u8::MAX).0.checked_add(1 << (8 * level)) else { break };
                (from, level) = (Key(next), LEVELS - 1);
            }
        }
        Ok(None)
    }
}

impl PageId {
    /// The first key after this leaf.
    pub fn key_after(self) -> Option<Key> {
        self.key(u8::MAX).0.checked_add(1).map(Key)
    }
}
