//! Finding the buckets that have hot pieces, by walking the index a few leaves a step.
//!
//! It runs after each open, and after the table has had to turn a bucket away. Links say which
//! parts of the index are all cold, so its cost follows the size of the hot tier.

use super::TABLE_HIGH;
use crate::Result;
use crate::drives::Tier;
use crate::store::engine::Engine;
use crate::store::engine::commit::LEAVES_AT_ONCE;
use crate::store::engine::maintenance::Maintenance;
use crate::store::entry::Entry;
use crate::store::heat::SharedHeat;
use crate::store::index::PageId;
use crate::store::key::Key;

impl Maintenance {
    /// False if none is owed, or the table has no room for what it would find.
    pub(super) fn take_census(&mut self, engine: &Engine, heat: &SharedHeat) -> Result<bool> {
        if heat.lock().residents_over(TABLE_HIGH) > 0 {
            return Ok(false);
        }
        if self.moving.census.is_none() {
            if !std::mem::take(&mut heat.lock().needs_census) {
                return Ok(false);
            }
            // Links are only as new as the last checkpoint.
            self.moving.census = Some(Key(0));
            self.checkpoint(engine)?;
        }
        for _ in 0..LEAVES_AT_ONCE {
            heat.lock().make_room();
            let Some(from) = self.moving.census.filter(|_| !heat.lock().is_crowded()) else {
                break;
            };
            let mut reached = PageId::leaf_of(from);
            let counted = engine.ask(|state| {
                let found = state.index.next_leaf(from, Key(u64::MAX), Entry::has_hot_below);
                let Some(id) = found.inspect_err(|missing| reached = missing.id)? else {
                    reached = PageId::ROOT;
                    return Ok(());
                };
                reached = id;
                let Some(leaf) = state.index.page(id)? else { return Ok(()) };
                let mut heat = heat.lock();
                leaf.entries_and_history()
                    .filter(|(_, entry)| entry.is_piece_in(Tier::Hot))
                    .for_each(|(slot, _)| heat.arrived(id.key(slot), leaf.shadow(slot).is_some()));
                Ok(())
            });
            // A page that cannot be read is passed over, with all that is under it.
            self.moving.census = reached.key_after();
            counted.unwrap_or_else(|error| engine.report(&error));
        }
        Ok(true)
    }
}
