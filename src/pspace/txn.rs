//! A PSpace transaction's reads and writes. Writes stay private until the commit.

use parking_lot::MutexGuard;
use uuid::Uuid;

use super::changes::{CHANGE_BYTES, Changes, KEPT_BYTES};
use super::chunks::ChunkDeletes;
use super::handle::Shared;
use super::ledger::Ledger;
use super::oid::Oid;
use super::options::Limits;
use super::patches::Patches;
use super::working_set::{Member, SpaceInfo, WorkingSet};
use crate::error::{ensure, error};
use crate::store::{MAX_OBJECT_BYTES, Partition, RangeRead, Scratch, Services, View};
use crate::{Error, ErrorKind, Result};

/// What a transaction works with. It is kept for the next, so that a small one allocates nothing.
pub(super) struct Session {
    pub set: WorkingSet,
    pub changes: Changes,
    pub patches: Patches,
    pub chunks: ChunkDeletes,
    pub has_puts: bool,
    pub doom: Option<Error>,
    store: View,
    /// What `get` returned, if the store did not have it. A copy, since the original may be
    /// overwritten or flushed.
    lent: Option<Scratch>,
    has_read: bool,
    /// A copy failed, so what it holds is not the object and reads are doomed too.
    is_torn: bool,
}

impl Session {
    pub fn new(partition: &Partition, site: Uuid, members: &[Member], limits: Limits) -> Self {
        Self {
            set: WorkingSet::new(site, members),
            changes: Changes::new(partition.services(), limits.block_bytes),
            patches: Patches::default(),
            chunks: ChunkDeletes::new(partition.services()),
            has_puts: false,
            doom: None,
            store: partition.deferred_as_it_is(),
            lent: None,
            has_read: false,
            is_torn: false,
        }
    }
}

/// The one transaction of a PSpace. Dropping it aborts it.
pub struct PTxn<'a> {
    pub(super) pspace: &'a Shared,
    pub(super) session: MutexGuard<'a, Session>,
}

/// Reads part of an object as the last commit left it.
fn read_committed(
    (ledger, set, store): (&Ledger, &WorkingSet, &mut View),
    oid: Oid,
    offset: usize,
    into: &mut [u8],
) -> Result<Option<RangeRead>> {
    if ledger.is_unflushed()
        && let Some(object) = ledger.books.lock().get(oid)
    {
        return Ok(object.map(|object| RangeRead::copy(object, offset, into)));
    }
    set.stored_space(oid).map_or(Ok(None), |space| store.read(space, oid.seid(), offset, into))
}

/// Copies an object to where `get` lends it from, and returns its length.
#[inline]
fn lend(lent: &mut Option<Scratch>, services: &Services, object: &[u8]) -> Result<usize> {
    let len = object.len();
    let room = match lent.take().filter(|room| room.len() >= len) {
        Some(room) => room,
        None => services.scratch(len.max(1).next_multiple_of(4096))?,
    };
    lent.insert(room)[..len].copy_from_slice(object);
    Ok(len)
}

impl<'a> PTxn<'a> {
    #[inline]
    pub(super) fn new(pspace: &'a Shared, session: MutexGuard<'a, Session>) -> Self {
        Self { pspace, session }
    }

    /// What its store offers to the layers above.
    #[inline]
    pub fn services(&self) -> &'a Services {
        &self.pspace.group.services
    }

    /// An object's bytes, aligned to 8. They stay in place until the next `get`.
    #[inline]
    pub fn get(&mut self, oid: Oid) -> Result<Option<&[u8]>> {
        self.session.has_read = true;
        if self.may_be_ahead_of_store()
            && let Some(len) = self.lend_unflushed(oid)?
        {
            return Ok(len.zip(self.session.lent.as_ref()).map(|(len, lent)| &lent[..len]));
        }
        let Session { set, store, .. } = &mut *self.session;
        set.stored_space(oid).map_or(Ok(None), |space| store.get(space, oid.seid()))
    }

    /// The usual case of [`get`](Self::get), which cannot fail or panic. After `None`, call that.
    #[inline(always)]
    pub fn get_quickly(&mut self, oid: Oid) -> Option<&[u8]> {
        if !self.session.has_read || self.may_be_ahead_of_store() {
            return None;
        }
        let Session { set, store, .. } = &mut *self.session;
        store.get_quickly(set.stored_space(oid)?, oid.seid())
    }

    #[inline(always)]
    fn may_be_ahead_of_store(&self) -> bool {
        let Session { changes, patches, .. } = &*self.session;
        !changes.is_empty() || !patches.is_empty() || self.pspace.ledger.is_unflushed()
    }

    /// The length of what is now lent, `Some(None)` for a delete, or `None` if only the store knows.
    fn lend_unflushed(&mut self, oid: Oid) -> Result<Option<Option<usize>>> {
        self.settle_patches(oid)?;
        let (services, Session { changes, lent, .. }) = (self.services(), &mut *self.session);
        let mut lend =
            |object: Option<&[u8]>| object.map(|it| lend(lent, services, it)).transpose();
        match changes.get(oid) {
            Some(object) => lend(object).map(Some),
            None => self.pspace.ledger.books.lock().get(oid).map(lend).transpose(),
        }
    }

    /// Copies part of an object. `None` if there is no object.
    pub fn read(&mut self, oid: Oid, offset: usize, into: &mut [u8]) -> Result<Option<RangeRead>> {
        self.settle_patches(oid)?;
        let Session { set, changes, store, has_read, .. } = &mut *self.session;
        *has_read = true;
        match changes.get(oid) {
            Some(object) => Ok(object.map(|object| RangeRead::copy(object, offset, into))),
            None => read_committed((&self.pspace.ledger, set, store), oid, offset, into),
        }
    }

    /// Runs a write. If it fails for more than a wrong argument, the transaction can only abort.
    #[inline]
    pub fn write<T>(&mut self, write: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if let Some(doom) = &self.session.doom {
            return Err(doom.clone());
        }
        ensure!(!self.pspace.is_read_only, Invalid, "the store was opened read-only");
        write(self).inspect_err(|error| {
            if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::Invalid) {
                self.session.doom = Some(error.clone());
            }
        })
    }

    /// Writes an object at an OID that has been handed out.
    #[inline]
    pub fn put(&mut self, oid: Oid, bytes: &[u8]) -> Result<()> {
        self.write(|txn| {
            txn.make_room(oid, Some(bytes.len()))?;
            let Session { changes, patches, .. } = &mut *txn.session;
            changes.set(oid, Some(bytes.len())).copy_from_slice(bytes);
            patches.forget(oid);
            Ok(())
        })
    }

    /// Deletes an object, if there is one. Its OID stays handed out.
    pub fn delete(&mut self, oid: Oid) -> Result<()> {
        self.write(|txn| {
            txn.make_room(oid, None)?;
            txn.session.changes.set(oid, None);
            txn.session.patches.forget(oid);
            Ok(())
        })
    }

    /// Checks a change, and gets the memory for it.
    #[inline]
    fn make_room(&mut self, oid: Oid, len: Option<usize>) -> Result<()> {
        let (limit, Session { set, changes, has_puts, chunks, store, .. }) =
            (self.pspace.limits.held_bytes, &mut *self.session);
        Member::of(set.members(), oid)?;
        let (volume, bytes) = (changes.volume(), len.unwrap_or(0));
        ensure!(bytes <= MAX_OBJECT_BYTES, Limit, "an object of {bytes} bytes is over 1 GiB");
        let held = volume.bytes + volume.objects * CHANGE_BYTES;
        let replaced = || changes.get(oid).flatten().map_or(0, <[u8]>::len);
        ensure!(
            held + bytes <= limit || held + bytes - replaced() <= limit,
            Limit,
            "a PSpace transaction holds at most {limit} bytes, a quarter of memory_bytes"
        );
        *has_puts |= len.is_some();
        if chunks.concerns(bytes) {
            let is_first = changes.get(oid).is_none();
            chunks.count((&self.pspace.ledger, set, store), is_first.then_some(oid), bytes)?;
        }
        if changes.has_room_to_set(bytes) {
            return Ok(());
        }
        self.with_memory(|txn| txn.session.changes.reserve_to_set(oid, bytes))
    }

    /// Runs `attempt`, and once more after a flush of every PSpace if it finds no memory.
    pub(super) fn with_memory(
        &mut self,
        mut attempt: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        match attempt(self) {
            Err(error) if error.kind() == ErrorKind::NoMemory => {
                self.services().flush_deferred().and_then(|()| attempt(self))
            }
            result => result,
        }
    }

    /// Overwrites part of an object, whose size stays the same.
    pub fn update(&mut self, oid: Oid, offset: usize, bytes: &[u8]) -> Result<()> {
        self.write(|txn| {
            let Session { set, changes, store, has_read, .. } = &mut *txn.session;
            Member::of(set.members(), oid)?;
            *has_read = true;
            let (ledger, own) = (&*txn.pspace.ledger, changes.get(oid));
            let dirty = || ledger.books.lock().dirty.as_ref()?.changes.get(oid)?.map(<[u8]>::len);
            let dirty_size = if own.is_none() { dirty() } else { None };
            let size = match (own, dirty_size) {
                (Some(object), _) => object.map(<[u8]>::len),
                (_, Some(size)) => Some(size),
                _ => read_committed((ledger, set, store), oid, 0, &mut [])?.map(|read| read.size),
            };
            let size = size.ok_or_else(|| error!(NotFound, "there is no object at {oid}"))?;
            ensure!(
                offset <= size && bytes.len() <= size - offset,
                Invalid,
                "{} bytes at offset {offset} go past the end of {oid}, which has {size}",
                bytes.len()
            );
            if own.is_none() {
                txn.session.has_puts = true;
                if dirty_size.is_some() && txn.session.patches.try_add(oid, size, offset, bytes) {
                    return Ok(());
                }
                txn.take_copy(oid, size)?;
            }
            let object = txn.session.changes.get_mut(oid).flatten().expect("it has been copied");
            object[offset..][..bytes.len()].copy_from_slice(bytes);
            Ok(())
        })
    }

    /// Makes a committed object of `size` bytes one of the transaction's own, with its patches.
    fn take_copy(&mut self, oid: Oid, size: usize) -> Result<()> {
        self.make_room(oid, Some(size))?;
        let Session { set, changes, patches, store, .. } = &mut *self.session;
        let object = changes.set(oid, Some(size));
        let read = read_committed((&self.pspace.ledger, set, store), oid, 0, object);
        match read.and_then(|read| read.ok_or_else(|| error!(Corrupt, "{oid} has vanished"))) {
            Ok(_) => patches.move_into(oid, object),
            Err(error) => {
                self.session.is_torn = true;
                self.session.doom = Some(error.clone());
                return Err(error);
            }
        }
        Ok(())
    }

    /// Replaces an object's patches, if it has any, by a whole copy.
    #[inline]
    pub(super) fn settle_patches(&mut self, oid: Oid) -> Result<()> {
        if let Some(doom) = self.session.doom.as_ref().filter(|_| self.session.is_torn) {
            return Err(doom.clone());
        }
        self.session.patches.size_of(oid).map_or(Ok(()), |size| self.take_copy(oid, size))
    }

    /// Hands out `count` consecutive OIDs from one of this site's Spaces, and returns the first.
    pub fn allocate(&mut self, count: u32) -> Result<Oid> {
        let services = self.services();
        self.write(|txn| txn.session.set.allocate(count, services))
    }

    /// As [`allocate`](Self::allocate), in the Space at `index`, which must be this site's.
    pub fn allocate_in(&mut self, index: u32, count: u32) -> Result<Oid> {
        self.write(|txn| txn.session.set.allocate_in(index, count))
    }

    /// Counts `count` OIDs from `first` as handed out, as their own site has done.
    pub fn apply_creation(&mut self, first: Oid, count: u32) -> Result<()> {
        self.write(|txn| txn.session.set.apply_creation(first, count))
    }

    /// The index of the Space named `uuid`, which is added as another site's if it is new.
    pub fn map_space(&mut self, uuid: Uuid) -> Result<u32> {
        let known = self.session.set.find(uuid);
        known.map_or_else(|| self.write(|txn| txn.session.set.join(uuid)), Ok)
    }

    /// How many Spaces the working set has.
    pub fn space_count(&self) -> u32 {
        self.session.set.members().len() as u32
    }

    /// The Space at `index`.
    pub fn space(&self, index: u32) -> Result<SpaceInfo> {
        self.session.set.info(index)
    }
}

impl Drop for PTxn<'_> {
    #[inline]
    fn drop(&mut self) {
        let Session {
            set,
            changes,
            patches,
            chunks,
            has_puts,
            doom,
            store,
            lent,
            has_read,
            is_torn,
        } = &mut *self.session;
        changes.clear();
        patches.clear();
        chunks.end_transaction();
        (*has_puts, *doom, *is_torn) = (false, None, false);
        if set.is_changed() {
            set.undo();
        }
        if std::mem::take(has_read) {
            store.rest(KEPT_BYTES);
            lent.take_if(|lent| lent.len() > KEPT_BYTES);
        }
    }
}
