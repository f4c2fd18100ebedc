//! Going through a Space in Seid order.

use std::collections::BTreeMap;

use super::view::View;
use crate::Result;
use crate::store::index::PageId;
use crate::store::key::{Key, Seid, Space};

impl View {
    /// Fills `into` with the first Seids from `from` on that have objects, and returns how many.
    /// Fewer than fit means that there are no more. It reads only the index.
    pub fn list(&mut self, space: Space, from: Seid, into: &mut [Seid]) -> Result<usize> {
        if !self.is_readable(space)? {
            return Ok(0);
        }
        let (first, last) = (Key::new(space, from), Key::new(space, Seid::MAX));
        let sequence = self.sequence_for(first);
        let mut own = self.own_changes(first, last);
        let mut filled = 0;
        let mut next = Some(first);
        while let Some(from) = next.filter(|&key| key <= last && filled < into.len()) {
            let mut present = [false; 256];
            let leaf = self.partition.engine.ask(|state| {
                let Some(id) = state.index.next_leaf(from, last, |_| true)? else {
                    return Ok(None);
                };
                if let Some(leaf) = state.index.page(id)? {
                    let is_seen = |&slot: &u8| !leaf.version(slot, sequence).entry.is_absent();
                    leaf.occupied()
                        .iter()
                        .filter(is_seen)
                        .for_each(|slot| present[usize::from(slot)] = true);
                }
                Ok(Some(id))
            })?;
            next = leaf.and_then(PageId::key_after);
            // The transaction's own changes up to the end of this leaf overrule what it holds.
            let later = next.map(|key| own.split_off(&key)).unwrap_or_default();
            let mut seen = std::mem::replace(&mut own, later);
            let stored = (0..=u8::MAX).filter(|&slot| present[usize::from(slot)]);
            let stored =
                stored.filter_map(|slot| leaf.map(|id| id.key(slot))).filter(|&key| key >= from);
            let mut emit = |key: Key| {
                if let Some(place) = into.get_mut(filled) {
                    *place = key.seid();
                    filled += 1;
                }
            };
            if seen.is_empty() {
                stored.for_each(emit);
            } else {
                stored.for_each(|key| _ = seen.entry(key).or_insert(true));
                seen.into_iter().filter(|&(_, exists)| exists).for_each(|(key, _)| emit(key));
            }
        }
        Ok(filled)
    }

    /// Whether each key in a range that the view's transaction has changed has an object.
    fn own_changes(&self, first: Key, last: Key) -> BTreeMap<Key, bool> {
        let Some(own) = &self.own else { return BTreeMap::new() };
        let changes =
            own.batch.changes().iter().map(|change| (change.key, !change.entry.is_absent()));
        let filling = own.filling.iter().map(|&(key, _)| (key, true));
        changes.chain(filling).filter(|(key, _)| (first..=last).contains(key)).collect()
    }
}
