//! Going through a Space in Seid order.

use std::ops::RangeInclusive;

use super::own::Own;
use super::view::View;
use crate::Result;
use crate::store::index::{Bitmap, PageId};
use crate::store::key::{Key, Seid, Space};
use crate::store::state::State;

/// A listing reads ahead at most this many leaves for each that it has passed.
const AHEAD_PER_LEAF: usize = 8;

impl View {
    /// How many Spaces are worth giving to [`expect_spaces`](Self::expect_spaces) at once.
    pub const SPACES_AHEAD: usize = 128;

    /// Fills `into` with the first Seids from `from` on that have objects, and returns how many.
    /// Fewer than fit means that there are no more. It reads only the index.
    pub fn list(&mut self, space: Space, from: Seid, into: &mut [Seid]) -> Result<usize> {
        self.list_range(space, from..=Seid::MAX, into)
    }

    pub(super) fn list_range(
        &mut self,
        space: Space,
        seids: RangeInclusive<Seid>,
        into: &mut [Seid],
    ) -> Result<usize> {
        if !self.is_readable(space)? {
            return Ok(0);
        }
        let (first, last) = (Key::new(space, *seids.start()), Key::new(space, *seids.end()));
        let (mut next, mut leaves, mut filled) = (Some(first), 0, 0);
        while let Some(from) = next.filter(|&key| key <= last && filled < into.len()) {
            // As many as would fill the rest, if they are like those so far.
            let ahead = (into.len() - filled).saturating_mul(leaves) / filled.max(1);
            let ahead = ahead.min(AHEAD_PER_LEAF * leaves);
            let mut found = self.stored_leaf(from, last, ahead)?;
            if let Some(own) = &mut self.own {
                found = own.overrule(found, from, last);
            }
            let Some((leaf, slots)) = found else { break };
            let keys = slots.at_least(if leaf.key(0) < from { from.0 as u8 } else { 0 }).iter();
            let keys = keys.map(|slot| leaf.key(slot)).take_while(|&key| key <= last);
            for (place, key) in into[filled..].iter_mut().zip(keys) {
                *place = key.seid();
                filled += 1;
            }
            (next, leaves) = (leaf.key_after(), leaves + 1);
        }
        Ok(filled)
    }

    /// The index's first leaf in a range, and the slots that have objects. If that needs a read, so
    /// many leaves `ahead` share it.
    fn stored_leaf(
        &mut self,
        from: Key,
        last: Key,
        ahead: usize,
    ) -> Result<Option<(PageId, Bitmap)>> {
        let (sequence, engine) = (self.sequence_for(from), &self.partition.engine);
        let look = |state: &mut State| state.index.next_seen(from, last, sequence);
        engine.ask(|state| Ok(look(state)))?.or_else(|missing| {
            engine.load_ahead(&[(from.max(missing.id.key(0)), last)], ahead);
            engine.ask(look)
        })
    }

    /// Reads together the first index pages of Spaces that are about to be listed.
    pub fn expect_spaces(&self, spaces: impl Iterator<Item = Space>) {
        let range = |space| (Key::new(space, 0), Key::new(space, Seid::MAX));
        let ranges: Vec<_> = spaces.map(range).collect();
        self.partition.engine.load_ahead(&ranges, 1);
    }
}

impl Own {
    /// The first leaf in a range, once the transaction's changes are laid over the `stored` one.
    fn overrule(
        &mut self,
        stored: Option<(PageId, Bitmap)>,
        from: Key,
        last: Key,
    ) -> Option<(PageId, Bitmap)> {
        let filling = self.filling.as_ref().map(|&(key, _)| key);
        let filling = filling.filter(|key| (from..=last).contains(key));
        let mut changes = self.batch.in_order(from..=last).peekable();
        let own_keys = changes.peek().map(|change| change.key).into_iter().chain(filling);
        let leaf = own_keys.map(PageId::leaf_of).chain(stored.map(|(id, _)| id)).min()?;
        let mut slots = stored.filter(|&(id, _)| id == leaf).map(|it| it.1).unwrap_or_default();
        let changes = changes.map(|change| (change.key, !change.entry.is_absent()));
        let is_inside = |&(key, _): &(Key, bool)| PageId::leaf_of(key) == leaf;
        let filling = filling.map(|key| (key, true)).filter(is_inside);
        for (key, exists) in changes.take_while(is_inside).chain(filling) {
            slots.set(key.0 as u8, exists);
        }
        Some((leaf, slots))
    }
}
