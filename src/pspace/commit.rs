//! A PSpace transaction's commit: one short hold of the ledger, unless it needs memory or disk.

use std::sync::atomic::Ordering::Relaxed;

use super::changes::Changes;
use super::generation::{Generation, disk_bytes};
use super::handle::Shared;
use super::ledger::Books;
use super::txn::{PTxn, Session};
use crate::store::{Deferred, Durability, Promise};
use crate::{ErrorKind, Result};

/// Disk is promised in steps that double between these, so that few commits have to ask.
const LEASE_BYTES: [u64; 2] = [64 << 10, 8 << 20];

impl Session {
    #[inline]
    fn only_deletes(&self) -> bool {
        !self.has_puts && !self.set.is_changed()
    }

    /// The most disk that a flush would need after this commit to `dirty`.
    #[inline]
    fn disk_bytes(&self, dirty: Option<&Generation>) -> u64 {
        let (mut volume, mut spaces) = (self.changes.volume(), self.set.changed().count());
        if let Some(dirty) = dirty {
            (volume, spaces) = (volume + dirty.changes.volume(), spaces + dirty.frontiers.len());
        }
        let for_chunks = self.chunks.disk_bytes + dirty.map_or(0, |dirty| dirty.chunk_disk_bytes);
        disk_bytes(volume, spaces, &self.set) + for_chunks
    }

    #[inline]
    fn is_promised(&self, dirty: &Generation) -> bool {
        self.disk_bytes(Some(dirty)) <= dirty.promise.bytes()
            && (!dirty.is_overdrawn || self.only_deletes())
    }

    /// Moves its writes into the dirty generation, which has all that they need.
    #[inline]
    fn apply(&mut self, books: &mut Books) {
        let dirty = books.dirty.as_mut().expect("the PSpace is dirty");
        self.patches.apply_to(&mut dirty.changes);
        dirty.changes.merge(&mut self.changes);
        dirty.chunk_disk_bytes += self.chunks.disk_bytes;
        for (index, member) in self.set.changed() {
            dirty.frontiers.insert(index, member.frontier);
            match books.members.get_mut(index as usize) {
                Some(known) => known.frontier = member.frontier,
                None => books.members.push(member.clone()),
            }
        }
        self.set.keep();
    }
}

impl PTxn<'_> {
    /// Commits. A durable commit lets the next transaction start before it waits for the disk.
    #[inline]
    pub fn commit(mut self, durability: Durability) -> Result<()> {
        if let Some(doom) = self.session.doom.take() {
            return Err(doom);
        }
        let Session { changes, patches, set, .. } = &*self.session;
        if !changes.is_empty() || !patches.is_empty() || set.is_changed() {
            self.services().check_sound()?;
            if !self.try_apply() {
                self.provide_and_apply()?;
            }
        }
        let group = &self.pspace.group;
        drop(self);
        if durability == Durability::Durable { group.sync_commit() } else { Ok(()) }
    }

    #[inline]
    fn try_apply(&mut self) -> bool {
        let (mut books, session) = (self.pspace.ledger.books.lock(), &mut *self.session);
        let is_ready = books.dirty.as_ref().is_some_and(|dirty| {
            dirty.changes.has_room_to_merge(&session.changes)
                && session.is_promised(dirty)
                && session.patches.can_apply_to(&dirty.changes)
        });
        if is_ready {
            session.apply(&mut books);
        }
        is_ready
    }

    #[inline(never)]
    fn provide_and_apply(&mut self) -> Result<()> {
        // A flush may take their objects away at any moment from here on.
        while let Some(oid) = self.session.patches.first() {
            self.settle_patches(oid)?;
        }
        self.pspace.hold_back()?;
        self.with_memory(|txn| {
            if txn.apply_with(None)? {
                return Ok(());
            }
            txn.apply_with(Some(txn.lease()?)).map(drop)
        })
    }

    /// A promise of enough disk for this commit alone, whatever is flushed meanwhile.
    fn lease(&self) -> Result<Promise> {
        let [least, most] = LEASE_BYTES;
        let books = self.pspace.ledger.books.lock();
        let promised = books.dirty.as_ref().map_or(0, |dirty| dirty.promise.bytes());
        // A frontier that moves can raise the estimate for what is dirty already.
        let lacking = self.session.disk_bytes(books.dirty.as_ref()).saturating_sub(promised);
        drop(books);
        let (needed, only_deletes) = (self.session.disk_bytes(None), self.session.only_deletes());
        let mut promise = self.services().promise();
        match promise.grow(needed.max(lacking) + promised.clamp(least, most), only_deletes) {
            Err(error) if error.kind() == ErrorKind::NoSpace => {
                // What is promised is the worst case, so a flush gives most of it back.
                self.services().flush_deferred()?;
                promise.grow(needed, only_deletes)
            }
            result => result,
        }?;
        Ok(promise)
    }

    /// Gets the memory and applies the commit. False if it needs a `lease` and has none.
    fn apply_with(&mut self, lease: Option<Promise>) -> Result<bool> {
        let Shared { ledger, group, limits, unflushed_bytes, .. } = self.pspace;
        let (session, services) = (&mut *self.session, &group.services);
        let mut queue = group.queue();
        let mut books = ledger.books.lock();
        if lease.is_none() && !books.dirty.as_ref().is_some_and(|it| session.is_promised(it)) {
            return Ok(false);
        }
        let dirty = books.dirty.get_or_insert_with(|| {
            group.enqueue(&mut queue, ledger.clone(), limits.flush_interval);
            let changes = Changes::new(services, limits.block_bytes);
            Generation::new(changes, services.promise(), unflushed_bytes.clone())
        });
        if let Some(lease) = lease {
            dirty.promise.absorb(lease);
            dirty.is_overdrawn = session.only_deletes();
        }
        let reserved = dirty.changes.reserve_to_merge(&session.changes);
        ledger.note_generations(&books);
        reserved?;
        session.apply(&mut books);
        books.dirty.iter_mut().for_each(Generation::count_memory);
        let bytes = books.dirty.as_ref().map_or(0, |dirty| dirty.changes.pressing_bytes());
        if bytes >= limits.dirty_bytes || unflushed_bytes.load(Relaxed) >= limits.held_bytes / 4 * 3
        {
            group.hasten(&mut queue);
        }
        Ok(true)
    }
}

impl Shared {
    /// Back-pressure: waits for a flush, or does one, if the background has not kept up.
    fn hold_back(&self) -> Result<()> {
        let dirty_bytes =
            || self.ledger.books.lock().dirty.as_ref().map_or(0, |it| it.changes.pressing_bytes());
        // After the flush that is running, the background takes the next while commits go on.
        if dirty_bytes() >= 2 * self.limits.dirty_bytes && !self.group.await_flush() {
            self.group.flush()?;
        }
        if self.unflushed_bytes.load(Relaxed) >= self.limits.held_bytes {
            self.group.services.flush_deferred()?;
        }
        Ok(())
    }
}
