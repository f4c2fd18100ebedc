//! Copying a store to new drives: all of it, or all that is sound.

use super::observer::{Observer, Place, Tally, Totals};
use super::restore::Restore;
use super::walk::{Manner, Walk, stored_bytes};
use crate::Result;
use crate::drives::Access;
use crate::files::{Files, FilesOptions};
use crate::io::Io;
use crate::store::{Store, StoreOptions};

/// Where a store is or will be, and how to open it.
#[derive(Clone)]
pub struct Location {
    /// What reaches its drives.
    pub io: Io,
    /// Its directories and settings. The access is not used.
    pub store: StoreOptions,
    /// The settings of its files.
    pub files: FilesOptions,
}

impl Location {
    /// Opens it. Close the files before the store.
    pub fn open(&self, access: Access) -> Result<(Store, Files)> {
        self.open_with(StoreOptions { access, ..self.store.clone() })
    }

    /// Opens it read-only even if it is damaged, for a [`check`](super::check()) alone: to any
    /// other reader, what is lost would seem never to have been there.
    pub fn open_forgiving(&self) -> Result<(Store, Files)> {
        let access = Access::ReadOnly;
        self.open_with(StoreOptions { access, forgives_damage: true, ..self.store.clone() })
    }

    fn open_with(&self, options: StoreOptions) -> Result<(Store, Files)> {
        Files::open(self.io.clone(), options, self.files)
    }
}

/// Makes a new store at `target` that holds what this one does as of one commit, while it is in use.
pub fn backup(
    store: &Store,
    files: &Files,
    target: &Location,
    observer: &mut dyn Observer,
) -> Result<Totals> {
    copy(store, files, target, Manner::Strict, observer)
}

/// Makes a new store at `target` from all that is sound in `source`, which it does not change.
pub fn salvage(
    source: &Location,
    target: &Location,
    observer: &mut dyn Observer,
) -> Result<Totals> {
    let (store, files) = source.open_forgiving()?;
    copy(&store, &files, target, Manner::Lenient, observer)
}

fn copy(
    store: &Store,
    files: &Files,
    target: &Location,
    manner: Manner,
    observer: &mut dyn Observer,
) -> Result<Totals> {
    let mut tally = Tally::new(observer, stored_bytes(store, files));
    let snapshot = store.snapshot()?;
    let mut restore = Restore::begin(target, snapshot.next_number)?;
    Walk { files, receiver: &mut restore, tally: &mut tally, manner }.run(snapshot)?;
    restore.finish()?;
    store.forgiven().iter().for_each(|error| tally.note(Place::default(), error));
    Ok(tally.finish())
}
