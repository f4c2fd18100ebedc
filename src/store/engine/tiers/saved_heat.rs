//! Keeping heat and pins across a reopen, in pieces that the next checkpoint records.

use super::unless_full;
use crate::Result;
use crate::checksum::checksum;
use crate::drives::Tier;
use crate::store::engine::Engine;
use crate::store::engine::cleaner::edit_in_runs;
use crate::store::engine::maintenance::Maintenance;
use crate::store::entry::Entry;
use crate::store::index::PageId;
use crate::store::key::Key;
use crate::store::state::{LATEST, State};
use crate::sut::Address;

impl Engine {
    /// The pieces of what was last saved.
    fn saved_heat(&self) -> Result<Vec<(Key, Entry)>> {
        let mut pieces = Vec::new();
        loop {
            let key = Key::saved_heat(pieces.len() as u32);
            match self.ask(|state| state.index.version(key, LATEST))?.entry {
                entry if entry.is_piece() => pieces.push((key, entry)),
                _ => return Ok(pieces),
            }
        }
    }

    /// The store works without it, so damage is only reported.
    pub(in crate::store::engine) fn load_heat(&self) {
        let Some(heat) = self.heat.as_ref().filter(|_| !self.is_read_only()) else { return };
        let load = |&(_, entry): &(Key, Entry)| {
            let read = self.read_pieces([entry].into_iter())?;
            let bytes = read.verified(0).ok_or_else(|| self.damaged("the saved heat", entry))?;
            heat.lock().restore(bytes);
            Ok(())
        };
        if let Err(error) = self.saved_heat().and_then(|pieces| pieces.iter().try_for_each(load)) {
            self.report(&error);
        }
    }
}

impl Maintenance {
    /// Does nothing if the hot tier has no room for it.
    pub(in crate::store::engine) fn save_heat(&mut self, engine: &Engine) -> Result<()> {
        let Some(heat) = engine.heat.as_ref().filter(|heat| heat.lock().has_unsaved()) else {
            return Ok(());
        };
        let bytes = heat.lock().save();
        let (old, keep_free) = (engine.saved_heat()?, engine.kept_from_arrivals(Tier::Hot));
        let append = |(bytes, number): (&[u8], u32)| {
            let piece =
                (Key::saved_heat(number), Entry::piece(Address(0), bytes.len(), checksum(bytes)));
            self.append(engine, Tier::Hot, piece, bytes, keep_free).map(|copy| (copy.key, copy.to))
        };
        let new: Result<Vec<_>> =
            bytes.chunks(engine.limits.chunk_bytes).zip(0..).map(append).collect();
        unless_full(self.land(engine, Tier::Hot, |_| {
            let mut pieces = new?;
            pieces.extend(old.iter().skip(pieces.len()).map(|&(key, _)| (key, Entry::ABSENT)));
            let edit = |state: &mut State, &(key, entry): &(Key, Entry)| {
                let old =
                    state.index.edit(PageId::leaf_of(key), |leaf| leaf.replace(key.0 as u8, entry));
                state.usage.remove(old);
                state.usage.add(entry);
            };
            edit_in_runs(engine, &pieces, |&(key, _)| PageId::leaf_of(key), edit, || Ok(()))
        }))
    }
}
