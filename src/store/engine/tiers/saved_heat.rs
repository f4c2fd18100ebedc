//! Keeping heat and pins across a reopen, in pieces that the next checkpoint records.

use super::unless_full;
use crate::Result;
use crate::checksum::checksum;
use crate::drives::Tier;
use crate::error::error;
use crate::store::engine::Engine;
use crate::store::engine::cleaner::edit_in_runs;
use crate::store::engine::maintenance::Maintenance;
use crate::store::engine::room::Reclaiming;
use crate::store::entry::Entry;
use crate::store::heat::{Heat, SharedHeat};
use crate::store::index::PageId;
use crate::store::key::Key;
use crate::store::reserve::Rank;
use crate::store::state::{LATEST, State};
use crate::sut::Address;

/// The key of each piece of one of the two lists.
type List = fn(u32) -> Key;

impl Engine {
    fn saved_pieces(&self, list: List) -> Result<Vec<(Key, Entry)>> {
        let mut pieces = Vec::new();
        loop {
            let key = list(pieces.len() as u32);
            match self.ask(|state| state.index.version(key, LATEST))?.entry {
                entry if entry.is_piece() => pieces.push((key, entry)),
                _ => return Ok(pieces),
            }
        }
    }

    /// The store works without them, so damage is only reported.
    pub(in crate::store::engine) fn load_heat(&self) {
        let Some(heat) = self.heat.as_ref().filter(|_| !self.is_read_only()) else { return };
        let load = |name: &str, list: List, restore: fn(&mut Heat, &[u8])| {
            let load_piece = |&(_, entry): &(Key, Entry)| {
                let read = self.read_pieces([entry].into_iter())?;
                restore(
                    &mut heat.lock(),
                    read.verified(0).ok_or_else(|| self.damaged(name, entry))?,
                );
                Ok(())
            };
            let loaded = self.saved_pieces(list).and_then(|it| it.iter().try_for_each(load_piece));
            loaded.unwrap_or_else(|error| self.report(&error));
        };
        load("the list of pins", Key::saved_pins, Heat::restore_pins);
        load("the saved heat", Key::saved_heat, Heat::restore_heat);
    }
}

impl Maintenance {
    /// For a close: it makes room for the pins, and reports it if they are lost all the same.
    pub(in crate::store::engine) fn save_heat_and_pins(&mut self, engine: &Engine) -> Result<()> {
        let Some(heat) = &engine.heat else { return Ok(()) };
        let mut reclaiming = Reclaiming::default();
        while heat.lock().has_unsaved_pins() && !self.save_pins(engine, heat)? {
            if !self.step_for_room(engine, &mut reclaiming)? && !self.demote_for_room(engine)? {
                engine.report(&error!(NoSpace, "the hot tier has no room to save the latest pins"));
                break;
            }
        }
        let has_unsaved = heat.lock().has_unsaved_heat();
        if has_unsaved { self.save_heat(engine, heat) } else { Ok(()) }
    }

    /// Does nothing if the hot tier has no room for it.
    pub(super) fn save_heat(&mut self, engine: &Engine, heat: &SharedHeat) -> Result<()> {
        let bytes = heat.lock().heat_to_save();
        unless_full(self.save(engine, Key::saved_heat, &bytes, Rank::Put))
    }

    /// False if the hot tier has no room for them, in which case they are still due.
    pub(super) fn save_pins(&mut self, engine: &Engine, heat: &SharedHeat) -> Result<bool> {
        let bytes = heat.lock().pins_to_save();
        let saved = self.save(engine, Key::saved_pins, &bytes, Rank::Delete);
        let is_saved = saved.is_ok();
        if !is_saved {
            heat.lock().pins_were_not_saved();
        }
        unless_full(saved).map(|()| is_saved)
    }

    fn save(&mut self, engine: &Engine, list: List, bytes: &[u8], rank: Rank) -> Result<()> {
        let old = engine.saved_pieces(list)?;
        let keep_free = engine.floor(&engine.lock(), rank);
        let append = |(bytes, number): (&[u8], u32)| {
            let piece = (list(number), Entry::piece(Address(0), bytes.len(), checksum(bytes)));
            self.append(engine, Tier::Hot, piece, bytes, keep_free).map(|copy| (copy.key, copy.to))
        };
        let new: Result<Vec<_>> =
            bytes.chunks(engine.limits.chunk_bytes).zip(0..).map(append).collect();
        self.land(engine, Tier::Hot, |_| {
            let mut pieces = new?;
            pieces.extend(old.iter().skip(pieces.len()).map(|&(key, _)| (key, Entry::ABSENT)));
            let edit = |state: &mut State, &(key, entry): &(Key, Entry)| {
                let old =
                    state.index.edit(PageId::leaf_of(key), |leaf| leaf.replace(key.0 as u8, entry));
                state.usage.remove(old);
                state.usage.add(entry);
            };
            edit_in_runs(engine, &pieces, |&(key, _)| PageId::leaf_of(key), edit, || Ok(()))
        })
    }
}
