//! What a read from disk means to the tiers.

use crate::drives::Tier;
use crate::store::engine::{Engine, Sight};
use crate::store::entry::Entry;
use crate::store::index::PageId;
use crate::store::key::Key;
use crate::store::state::State;
use crate::{Error, ErrorKind, Result};

impl Engine {
    /// Notes a piece that has just been read and cached.
    #[inline]
    pub(in crate::store::engine) fn note_read(
        &self,
        state: &mut State,
        sight: Sight,
        key: Key,
        entry: Entry,
    ) {
        let Some(heat) = &self.heat else { return };
        let is_cold = entry.is_piece_in(Tier::Cold);
        state.counters.tiers.cold_reads += u64::from(is_cold);
        if sight.is_scanning || self.is_read_only() {
            return;
        }
        if is_cold {
            state.cache.mark_cold(key);
        }
        let mut heat = heat.lock();
        heat.read(key, entry.len());
        if heat.has_batch() || heat.is_crowded() {
            self.wakers.maintenance.unpark();
        }
    }

    /// After `error` in reading these pieces: drops the hot copies that have shadows, so that reading
    /// again may succeed, and reports the error. Gives it back if reading again would be no different.
    #[cold]
    pub fn fall_back_on_shadows(
        &self,
        pieces: impl Iterator<Item = (Key, Entry)> + Clone,
        error: Error,
    ) -> Result<()> {
        if self.heat.is_none() || !matches!(error.kind(), ErrorKind::Corrupt | ErrorKind::Io) {
            return Err(error);
        }
        let mut state = self.lock_with(pieces.clone().map(|(key, _)| PageId::leaf_of(key)))?;
        let (mut rescued, mut has_moved) = (0, false);
        for (key, entry) in pieces {
            rescued += u64::from(state.drop_hot_copy(key, entry));
            let leaf = state.index.page(PageId::leaf_of(key)).ok().flatten();
            has_moved |=
                !leaf.is_some_and(|leaf| leaf.all_versions(key.0 as u8).any(|it| it == entry));
        }
        state.counters.tiers.shadow_rescues += rescued;
        drop(state);
        if rescued > 0 {
            self.report(&error.caused(error.kind(), "a hot copy has given way to its cold one"));
        }
        if has_moved { Ok(()) } else { Err(error) }
    }
}
