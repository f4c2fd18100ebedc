//! Verifying a checkpoint: every page, every piece, and the utilisations recomputed from the index.

use std::collections::BTreeMap;

use super::Engine;
use super::maintenance::Maintenance;
use crate::drives::Tier;
use crate::error::error;
use crate::store::entry::Entry;
use crate::store::index::{Missing, Page, PageId};
use crate::store::key::{Key, Seid, Space};
use crate::sut::{Address, SegmentId};
use crate::{Error, Result};

const PAGES_AT_ONCE: usize = 32;
const MAX_LISTED: usize = 1000;

/// One thing that is wrong.
#[derive(Clone, Debug)]
pub struct Damage {
    /// The object that cannot be read, if it is one object.
    pub object: Option<(Space, Seid)>,
    /// What is wrong, and where.
    pub error: Error,
}

/// What a check found.
#[derive(Clone, Debug, Default)]
pub struct CheckReport {
    /// The index pages that were verified.
    pub pages: u64,
    /// The objects and chunks that were verified.
    pub pieces: u64,
    /// Their bytes.
    pub bytes: u64,
    /// How many things are wrong.
    pub damaged: u64,
    /// The first thousand of them.
    pub damage: Vec<Damage>,
}

impl CheckReport {
    fn note(&mut self, object: Option<(Space, Seid)>, error: Error) {
        self.damaged += 1;
        if self.damage.len() < MAX_LISTED {
            self.damage.push(Damage { object, error });
        }
    }
}

struct Piece {
    key: Key,
    entry: Entry,
    is_shadow: bool,
}

struct Check<'a> {
    engine: &'a Engine,
    report: CheckReport,
    live_bytes: BTreeMap<SegmentId, u64>,
    /// Some page was unreadable, so the utilisations cannot be recomputed.
    is_partial: bool,
    /// By leaf, the slots whose shadows are damaged.
    damaged_shadows: BTreeMap<PageId, Vec<u8>>,
}

impl Engine {
    /// Takes a checkpoint, if the store is writable, and verifies the last. `progress` is told the
    /// bytes verified so far. No other checkpoint is taken meanwhile, so busy writers will wait.
    pub fn check(&self, progress: &mut dyn FnMut(u64)) -> Result<CheckReport> {
        let mut maintenance = self.maintenance.lock();
        if !self.is_read_only() {
            maintenance.checkpoint_everything(self)?;
        }
        let (report, live_bytes, damaged_shadows) = Default::default();
        let mut check =
            Check { engine: self, report, live_bytes, is_partial: false, damaged_shadows };
        let checked = check.everything(progress);
        let dropped = check.drop_damaged_shadows(&mut maintenance);
        checked.and(dropped).map(|()| check.report)
    }
}

impl Check<'_> {
    fn everything(&mut self, progress: &mut dyn FnMut(u64)) -> Result<()> {
        let engine = self.engine;
        let root = Missing { id: PageId::ROOT, entry: engine.lock().index.root() };
        let mut stack: Vec<Missing> = root.entry.is_piece().then_some(root).into_iter().collect();
        while !stack.is_empty() {
            let wanted = stack.split_off(stack.len().saturating_sub(PAGES_AT_ONCE));
            let mut pieces = Vec::new();
            for (Missing { id, .. }, page) in wanted.iter().zip(engine.read_pages(&wanted)?) {
                match page {
                    Ok(page) => self.page(*id, &page, &mut stack, &mut pieces),
                    Err(piece) => {
                        self.is_partial = true;
                        self.report.note(None, engine.damaged_page(*id, piece));
                    }
                }
            }
            self.pieces(&pieces)?;
            progress(self.report.bytes);
        }
        if self.is_partial { Ok(()) } else { self.utilisations() }
    }

    /// Or demotion would give up the hot copies for them. It comes last, since it may take
    /// checkpoints. Only the holder of `maintenance` makes or moves a shadow, so they are the same.
    fn drop_damaged_shadows(&self, maintenance: &mut Maintenance) -> Result<()> {
        for (&id, slots) in &self.damaged_shadows {
            let mut state = self.engine.lock_with([id].into_iter())?;
            slots.iter().for_each(|&slot| state.drop_shadow(id.key(slot)));
            drop(state);
            // They must go even if no checkpoint can be taken.
            maintenance.keep_up(self.engine).unwrap_or_else(|error| self.engine.report(&error));
        }
        Ok(())
    }

    fn count(&mut self, piece: Entry) {
        *self.live_bytes.entry(piece.address().segment()).or_default() += piece.stored_bytes();
    }

    fn page(&mut self, id: PageId, page: &Page, stack: &mut Vec<Missing>, pieces: &mut Vec<Piece>) {
        self.report.pages += 1;
        page.chain().iter().for_each(|&piece| self.count(piece));
        if id.level() > 0 {
            stack.extend(page.entries().map(|(slot, entry)| Missing { id: id.child(slot), entry }));
            return;
        }
        let entries = page.entries_and_history().chain(page.shadows());
        for (slot, entry) in entries.filter(|(_, entry)| entry.is_piece()) {
            let is_shadow = page.shadow(slot) == Some(entry);
            pieces.push(Piece { key: id.key(slot), entry, is_shadow });
        }
    }

    /// Verifies the pieces of several leaves, so that sparse ones share their reads.
    fn pieces(&mut self, mut rest: &[Piece]) -> Result<()> {
        while !rest.is_empty() {
            let count = self.engine.batch_of(rest.iter().map(|piece| piece.entry));
            let batch = rest.split_off(..count).unwrap_or_default();
            let read = self.engine.read_pieces(batch.iter().map(|piece| piece.entry))?;
            for (position, &Piece { key, entry, is_shadow }) in batch.iter().enumerate() {
                self.count(entry);
                self.report.pieces += 1;
                self.report.bytes += entry.len() as u64;
                if read.verified(position).is_none() {
                    if is_shadow && !self.engine.is_read_only() {
                        let slots = self.damaged_shadows.entry(PageId::leaf_of(key)).or_default();
                        slots.push(key.0 as u8);
                    }
                    let is_object = key.chunk_number().is_none() && !is_shadow;
                    let object = is_object.then(|| (key.space(), key.seid()));
                    self.report.note(object, self.engine.damaged(key, entry));
                }
            }
        }
        Ok(())
    }

    fn utilisations(&mut self) -> Result<()> {
        let sut = &self.engine.sut;
        let mut compare = |segment, recorded: u64, counted: u64| {
            if recorded != counted {
                let place = sut.describe(Address::new(segment, 0));
                let error = error!(
                    Corrupt,
                    "the segment at {place} is recorded with {recorded} live bytes, and has {counted}"
                );
                self.report.note(None, error);
            }
        };
        for tier in Tier::ALL {
            sut.for_each_used(tier, |segment, info| {
                compare(
                    segment,
                    info.live_bytes.into(),
                    self.live_bytes.remove(&segment).unwrap_or(0),
                );
            })?;
        }
        self.live_bytes.iter().for_each(|(&segment, &counted)| compare(segment, 0, counted));
        Ok(())
    }
}
