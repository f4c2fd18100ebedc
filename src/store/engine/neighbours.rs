//! Reading an object's neighbours along with it, where one larger read is likely to save many.

use super::Engine;
use super::fetch::Sight;
use crate::store::entry::Entry;
use crate::store::key::Key;
use crate::store::state::State;

/// How far from the object, on disk, a neighbour may be. A leaf of small objects fits.
const REACH_BYTES: usize = 128 << 10;

impl Engine {
    /// Caches what lies beside `key` both in the index and on disk, if the store would mostly fit in
    /// the cache's free room or the reader `is_in_order`. Returns the key after those considered.
    pub fn fetch_neighbours(&self, sight: Sight, key: Key, is_in_order: bool) -> Key {
        let next = Key(key.0 + 1);
        // With two tiers each read counts towards heat, and none that was not asked for may.
        if sight.spares_cache || self.heat.is_some() {
            return next;
        }
        let mut state = self.lock();
        let is_filling = state.cache.could_hold(state.live_bytes() / 2, 2 * REACH_BYTES);
        if state.is_poisoned || !(is_filling || is_in_order) {
            return next;
        }
        let Some((keys, end)) = neighbours(&mut state, sight, key, is_filling) else { return next };
        drop(state);
        if keys.len() > 1 {
            // A fault in the object itself is met again when it is read alone.
            let _ = self.fetch(Sight { is_ahead: !is_filling, ..sight }, &keys, |_, _| ());
        }
        end
    }
}

/// The keys to read, in an aligned group around `key`, and the end of that group.
fn neighbours(
    state: &mut State,
    sight: Sight,
    key: Key,
    looks_back: bool,
) -> Option<(Vec<Key>, Key)> {
    let sequence = sight.sequence_for(key);
    let State { index, cache, .. } = state;
    let mut piece_at = |key: Key| -> Option<Entry> {
        let entry = index.version(key, sequence).ok()?.entry;
        (entry.is_piece() && !cache.has(key, sight.partition, sequence)).then_some(entry)
    };
    let wanted = piece_at(key)?;
    let count = 1 << (REACH_BYTES as u64 / wanted.stored_bytes()).clamp(1, 256).ilog2();
    let group = key.0 - key.0 % count..key.0 - key.0 % count + count;
    let is_near = |entry: Entry| {
        entry.address().0.abs_diff(wanted.address().0) + entry.stored_bytes() <= REACH_BYTES as u64
    };
    let keys = (if looks_back { group.start } else { key.0 }..group.end).map(Key);
    keys.clone().for_each(|key| cache.expect(key));
    Some((keys.filter(|&key| piece_at(key).is_some_and(is_near)).collect(), Key(group.end)))
}
