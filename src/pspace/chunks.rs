//! The disk that a flush needs to delete the chunks of the large objects that it replaces.

use std::collections::BTreeSet;

use super::changes::LEAF_SEIDS;
use super::generation::chunk_disk_bytes;
use super::ledger::Ledger;
use super::oid::Oid;
use super::working_set::WorkingSet;
use crate::Result;
use crate::store::{Services, View};

pub struct ChunkDeletes {
    /// For the open transaction's changes.
    pub disk_bytes: u64,
    /// The index leaves that this has paid for. Objects that were put together share theirs.
    leaves: BTreeSet<u64>,
    piece_bytes: usize,
    /// Whether the PSpace may have a large object. Its first change finds out.
    has_large: Option<bool>,
}

impl ChunkDeletes {
    pub fn new(services: &Services) -> Self {
        Self {
            disk_bytes: 0,
            leaves: BTreeSet::new(),
            piece_bytes: services.piece_bytes(),
            has_large: None,
        }
    }

    #[inline]
    pub fn end_transaction(&mut self) {
        if std::mem::take(&mut self.disk_bytes) > 0 {
            self.leaves.clear();
        }
    }

    /// Whether a change that writes `len` bytes must be [counted](Self::count).
    #[inline]
    pub fn concerns(&self, len: usize) -> bool {
        self.has_large != Some(false) || len > self.piece_bytes
    }

    /// Counts the committed object that `len` bytes are about to replace, unless the transaction has
    /// replaced it already. One that is still in memory counts too, since it may be flushed first.
    #[inline(never)]
    pub fn count(
        &mut self,
        (ledger, set, store): (&Ledger, &WorkingSet, &mut View),
        oid: Option<Oid>,
        len: usize,
    ) -> Result<()> {
        let mut has_large = self.has_large == Some(true) || len > self.piece_bytes;
        if self.has_large.is_none() {
            for &space in set.members().iter().filter_map(|it| it.identity.stored.get()) {
                has_large = has_large || store.may_have_large(space)?;
            }
        }
        self.has_large = Some(has_large);
        let Some(oid) = oid else { return Ok(()) };
        let unflushed = ledger.books.lock().get(oid).map(|object| object.map_or(0, <[u8]>::len));
        let (chunks, leaves) = match (unflushed, set.stored_space(oid)) {
            (Some(size), _) if size > self.piece_bytes => {
                let chunks = ledger.partition.services().chunks_in(size);
                (chunks, chunks.div_ceil(LEAF_SEIDS as usize) + 1)
            }
            (None, Some(space)) if has_large => {
                let before = self.leaves.len();
                let numbers = store.chunk_numbers(space, oid.seid())?;
                self.leaves.extend(numbers.clone().map(|number| number / LEAF_SEIDS));
                (numbers.count(), self.leaves.len() - before)
            }
            _ => (0, 0),
        };
        self.disk_bytes += chunk_disk_bytes(chunks, leaves);
        Ok(())
    }
}
