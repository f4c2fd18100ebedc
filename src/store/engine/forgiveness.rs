//! Going on past damage, in a store that was opened to be checked or salvaged.

use std::collections::BTreeMap;

use parking_lot::Mutex;

use super::Engine;
use crate::store::entry::Entry;
use crate::store::index::{Page, PageId};
use crate::{Error, ErrorKind, Result};

/// By page, since one that is evicted is met again. `None` is the log.
pub type Forgiven = Mutex<BTreeMap<Option<PageId>, Error>>;

impl Engine {
    pub(super) fn damaged_page(&self, id: PageId, piece: Entry) -> Error {
        let (first, last) = (id.key(0), id.key(u8::MAX));
        let what = match id.level() {
            0 if first.recorded_space().is_some() => "the index page of some frontiers".into(),
            0 if first.recorded_lane().is_some() => "the index page of the last commits".into(),
            0 => format!("the index page from {first} to {last}"),
            level => format!("the index page at level {level} for the keys from {first}"),
        };
        self.damaged(what, piece)
    }

    /// What stands in for a page of which `piece` is damaged.
    #[cold]
    pub(super) fn forgive_page(&self, id: PageId, piece: Entry) -> Result<Page> {
        self.forgive(Some(id), self.damaged_page(id, piece)).map(|()| Page::default())
    }

    /// Lets the log end where `error` was met.
    pub(super) fn forgive_log(&self, error: Error) -> Result<()> {
        if !self.options.forgives_damage {
            return Err(error);
        }
        self.forgive(None, error.caused(error.kind(), "the last commits are lost"))
    }

    fn forgive(&self, page: Option<PageId>, error: Error) -> Result<()> {
        let is_damage = matches!(error.kind(), ErrorKind::Corrupt | ErrorKind::Io);
        if !(self.options.forgives_damage && is_damage) {
            return Err(error);
        }
        self.forgiven.lock().insert(page, error);
        Ok(())
    }

    pub fn forgiven(&self) -> Vec<Error> {
        self.forgiven.lock().values().cloned().collect()
    }
}
