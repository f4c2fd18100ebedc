//! Each kind of request: what it takes from its submitter, and when it is done at once.

use super::work::{ObjectRead, Work};
use super::{Destination, Outcome, Queue};
use crate::Result;
use crate::files::File;
use crate::store::{Charge, Seid, Space, View};

impl Queue {
    /// Submits a [`File::read`]. Like each submission, it is `Busy` if the queue is full.
    pub fn read_file(
        &mut self,
        file: &File,
        offset: u64,
        into: Destination,
        tag: u64,
    ) -> Result<()> {
        let slot = self.take_slot(tag)?;
        self.admit(slot, Work::ReadFile { file: file.clone(), offset, into })
    }

    /// Submits a [`View::read`], which completes as `NotFound` if there is no object. The view may
    /// not be a transaction's.
    pub fn read_object(
        &mut self,
        view: &mut View,
        (space, seid): (Space, Seid),
        offset: usize,
        mut into: Destination,
        tag: u64,
    ) -> Result<()> {
        self.check_room()?;
        if let Some(read) = view.read_if_cached(space, seid, offset, into.bytes()) {
            let slot = self.take_slot(tag)?;
            return self.complete(slot, Ok(read.into()));
        }
        let (view, slot) = (view.duplicate()?, self.take_slot(tag)?);
        self.admit(slot, Work::ReadObject(ObjectRead { view, space, seid, offset, into }))
    }

    /// Submits a [`View::prefetch`]. The view may not be a transaction's.
    pub fn prefetch(
        &mut self,
        view: &mut View,
        space: Space,
        seids: &[Seid],
        tag: u64,
    ) -> Result<()> {
        let charge = self.charge_copy(size_of_val(seids))?;
        let (own_view, slot) = (view.duplicate()?, self.take_slot(tag)?);
        let is_missing = |&seid: &Seid| view.read_if_cached(space, seid, 0, &mut []).is_none();
        let seids: Vec<Seid> = seids.iter().copied().filter(is_missing).collect();
        if seids.is_empty() {
            return self.complete(slot, Ok(Outcome::default()));
        }
        self.admit(slot, Work::Prefetch { view: own_view, space, seids, charge })
    }

    /// Submits a [`Files::open_file`](crate::files::Files::open_file). The view may not be a transaction's.
    pub fn open_file(&mut self, view: &View, key: &[u8], tag: u64) -> Result<()> {
        let charge = self.charge_copy(key.len())?;
        let (view, slot) = (view.duplicate()?, self.take_slot(tag)?);
        self.admit(
            slot,
            Work::OpenFile { files: self.files.clone(), view, key: key.into(), charge },
        )
    }

    /// Submits a [`Services::make_durable`](crate::store::Services::make_durable).
    pub fn wait_durable(&mut self, sequence: u64, tag: u64) -> Result<()> {
        let (is_durable, slot) = (self.services.is_durable(sequence)?, self.take_slot(tag)?);
        if is_durable {
            return self.complete(slot, Ok(Outcome::default()));
        }
        self.await_commit(slot, sequence)
    }

    /// For what a request copies from its submitter. As with buffers, one request may always run.
    fn charge_copy(&self, bytes: usize) -> Result<Charge> {
        self.check_room()?;
        let mut charge = self.services.charge();
        match self.pending() {
            0 => charge.insist(bytes),
            _ => charge.resize(bytes)?,
        }
        Ok(charge)
    }
}
