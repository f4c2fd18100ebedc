//! A PSpace's committed state, which its transaction and its partition's flush share.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use parking_lot::Mutex;

use super::catalog;
use super::generation::Generation;
use super::oid::Oid;
use super::working_set::{Identity, Member};
use crate::Result;
use crate::store::{Partition, Seid, Space, Txn};

/// A flush reads objects in another order than they lie in memory, so it asks this many ahead.
const READ_AHEAD: usize = 8;

pub struct Ledger {
    pub partition: Partition,
    pub name: Box<[u8]>,
    /// Whether it has a generation. Changed under `books`.
    is_unflushed: AtomicBool,
    pub books: Mutex<Books>,
}

pub struct Books {
    /// It has one exactly while it is in its group's queue.
    pub dirty: Option<Generation>,
    frozen: Option<Arc<Generation>>,
    pub members: Vec<Member>,
    /// Frontiers that are known to be on stable storage, by index.
    pub durable: BTreeMap<u32, Seid>,
}

impl Books {
    /// An object that the store does not have yet, or `Some(None)` for such a delete.
    #[inline]
    pub fn get(&self, oid: Oid) -> Option<Option<&[u8]>> {
        let dirty = self.dirty.as_ref().and_then(|dirty| dirty.changes.get(oid));
        dirty.or_else(|| self.frozen.as_ref()?.changes.get(oid))
    }

    pub fn freeze(&mut self) -> Option<Arc<Generation>> {
        assert!(self.frozen.is_none());
        self.frozen = self.dirty.take().map(Arc::new);
        self.frozen.clone()
    }
}

impl Ledger {
    pub fn new(partition: Partition, name: &[u8], members: Vec<Member>) -> Self {
        let books = Books { dirty: None, frozen: None, members, durable: BTreeMap::new() };
        let is_unflushed = AtomicBool::new(false);
        Self { partition, name: name.into(), is_unflushed, books: Mutex::new(books) }
    }

    /// If not, the store has every commit, and readers need not look here.
    #[inline]
    pub fn is_unflushed(&self) -> bool {
        self.is_unflushed.load(Acquire)
    }

    pub fn note_generations(&self, books: &Books) {
        self.is_unflushed.store(books.dirty.is_some() || books.frozen.is_some(), Release);
    }

    /// Lets go of the frozen generation, which the store has committed.
    pub fn thaw(&self) {
        let mut books = self.books.lock();
        books.frozen = None;
        self.note_generations(&books);
    }

    fn identity(&self, index: u32) -> Arc<Identity> {
        self.books.lock().members[index as usize].identity.clone()
    }

    /// Writes its frozen generation as part of `txn`.
    pub fn write(&self, frozen: &Generation, txn: &mut Txn) -> Result<()> {
        let mut made = BTreeMap::new();
        let mut space_at = |index: u32, txn: &mut Txn| -> Result<Space> {
            let identity = self.identity(index);
            if let Some(&space) = identity.stored.get().or(made.get(&index)) {
                return Ok(space);
            }
            let space = catalog::add_member(txn, &self.name, index, &identity)?;
            made.insert(index, space);
            txn.on_end(move |commit| {
                if commit.is_some() {
                    identity.stored.get_or_init(|| space);
                }
            });
            Ok(space)
        };
        for (&index, &frontier) in &frozen.frontiers {
            let space = space_at(index, txn)?;
            txn.reserve_before(space, frontier)?;
        }
        let sorted = frozen.changes.sorted();
        for run in sorted.chunk_by(|one, next| one.oid.index() == next.oid.index()) {
            let space = space_at(run[0].oid.index(), txn)?;
            for (position, change) in run.iter().enumerate() {
                if let Some(ahead) = run.get(position + READ_AHEAD) {
                    frozen.changes.expect(ahead);
                }
                match frozen.changes.body(change) {
                    Some(bytes) => txn.put(space, change.oid.seid(), bytes)?,
                    None => txn.delete(space, change.oid.seid())?,
                }
            }
        }
        Ok(())
    }
}
