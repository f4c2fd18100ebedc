//! The calls on stores, partitions, transactions and views.

pub mod lifecycle;
pub mod options;
pub mod partition;
pub mod stats;
pub mod tiers;
pub mod txn;
pub mod upkeep;
pub mod view;

use std::sync::Arc;

use super::boundary::{Handle, using};
use crate::io::Process;
use crate::pspace::PSpaces;
use crate::store::Store;
use crate::{Error, Result};

/// An open store, with the state of the layers above it.
pub struct Opened {
    /// Its files.
    pub files: crate::files::Files,
    /// The store itself.
    pub store: Store,
    /// Its PSpaces.
    pub pspaces: PSpaces,
}

/// Each handle that came from a store holds one, so the store closes last. It must be the handle's
/// last field, so that it is dropped after all that uses the store.
#[derive(Clone)]
pub struct Lease {
    /// The store.
    pub opened: Arc<Opened>,
    /// The only process that may use it.
    pub process: Process,
}

impl Lease {
    /// Stops the store after a panic.
    pub fn poison(&self) {
        self.opened.store.services().poison();
    }

    /// Ends a handle. In a forked child its memory and locks are not there to give back.
    pub fn end<T>(process: Process, handle: T) {
        if process.is_current() { drop(handle) } else { std::mem::forget(handle) }
    }
}

/// A store: objects and files on a set of drives. Serves any number of threads at once.
pub struct bpl_store(pub Lease);

impl Handle for bpl_store {
    fn name() -> &'static str {
        "the store"
    }

    fn poison(&self, _cause: &Error) {
        self.0.poison();
    }
}

/// Inside a wrapper: a call on a store.
pub fn using_store<T>(
    store: Option<&bpl_store>,
    body: impl FnOnce(&Lease) -> Result<T>,
) -> Result<T> {
    using(store, |store| {
        store.0.process.check()?;
        body(&store.0)
    })
}
