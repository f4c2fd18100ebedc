//! Changing where a piece lies: within a tier, or from one to the other. None of it is logged, and
//! each change is made only if the piece is still where its mover found it.

use super::State;
use crate::drives::Tier;
use crate::store::entry::Entry;
use crate::store::index::{Page, PageId};
use crate::store::key::Key;

/// What has moved between the tiers since the store was opened. Bytes include each piece's header.
#[derive(Clone, Copy, Debug, Default)]
pub struct TierCounters {
    /// Pieces read from the cold tier for views and transactions.
    pub cold_reads: u64,
    /// Copied to the hot tier.
    pub promoted_bytes: u64,
    /// Taken out of the hot tier, with a shadow or without.
    pub demoted_bytes: u64,
    /// Written to the cold tier to demote what had no shadow.
    pub demotion_written_bytes: u64,
    /// Put straight in the cold tier.
    pub written_through_bytes: u64,
    /// Cold segments that the cleaner emptied.
    pub cold_cleaned_segments: u64,
    /// Hot copies that could not be read, and gave way to their shadows.
    pub shadow_rescues: u64,
}

impl State {
    pub fn cold_live_bytes(&self) -> u64 {
        self.counted_cold_bytes.saturating_add_signed(self.usage.cold_net_bytes)
    }

    /// The leaf of `key`, which a lookup under this lock did not find missing.
    fn leaf(&mut self, key: Key) -> Option<&Page> {
        self.index.page(PageId::leaf_of(key)).ok()?
    }

    /// Does what the tiers need when `entry` becomes current at `key`.
    #[inline(never)]
    pub fn note_write(&mut self, key: Key, entry: Entry) {
        let Some(heat) = &self.heat else { return };
        let mut heat = heat.lock();
        heat.take_waiting(key);
        heat.follow_pin(key, entry);
        if entry.is_piece_in(Tier::Hot) {
            heat.wrote(key, entry.len());
        }
        let shadow = self.index.edit(PageId::leaf_of(key), |leaf| leaf.take_shadow(key.0 as u8));
        self.usage.remove(shadow);
    }

    /// Points whichever version of `key` is `from` at a copy. False if none is.
    pub fn relocate(&mut self, key: Key, from: Entry, to: Entry) -> bool {
        let slot = key.0 as u8;
        let is_live =
            self.leaf(key).is_some_and(|leaf| leaf.all_versions(slot).any(|it| it == from));
        if is_live {
            self.index.edit(PageId::leaf_of(key), |leaf| leaf.relocate(slot, from, to));
            self.usage.remove(from);
            self.usage.add(to);
        }
        is_live
    }

    /// Gives the current entry, which is `hot` or `cold`, the other as its second copy.
    pub fn mirror(&mut self, key: Key, hot: Entry, cold: Entry) {
        let slot = key.0 as u8;
        let copy = match self.leaf(key).map(|leaf| (leaf.current(slot), leaf.shadow(slot))) {
            Some((current, None)) if current == hot => cold,
            Some((current, None)) if current == cold => hot,
            _ => return,
        };
        self.index.edit(PageId::leaf_of(key), |leaf| {
            leaf.replace(slot, hot);
            leaf.set_shadow(slot, cold);
        });
        self.usage.add(copy);
        self.heat.iter().for_each(|heat| heat.lock().arrived(key, true));
    }

    /// Gives up the shadow of the current entry, if it has one.
    pub fn drop_shadow(&mut self, key: Key) {
        let slot = key.0 as u8;
        if let Some(shadow) = self.leaf(key).and_then(|leaf| leaf.shadow(slot)) {
            self.index.edit(PageId::leaf_of(key), |leaf| {
                leaf.take_shadow(slot);
                // So that the next image has the slot.
                leaf.replace(slot, leaf.current(slot));
            });
            self.usage.remove(shadow);
        }
    }

    /// Makes the shadow of the current entry, if that is `hot`, its only copy. False if it has none.
    pub fn drop_hot_copy(&mut self, key: Key, hot: Entry) -> bool {
        let slot = key.0 as u8;
        let has_shadow = |leaf: &Page| leaf.current(slot) == hot && leaf.shadow(slot).is_some();
        let has_shadow = self.leaf(key).is_some_and(has_shadow);
        if has_shadow {
            self.index.edit(PageId::leaf_of(key), |leaf| {
                let shadow = leaf.take_shadow(slot);
                leaf.replace(slot, shadow)
            });
            self.usage.remove(hot);
        }
        has_shadow
    }
}
