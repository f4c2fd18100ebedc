//! An open PSpace.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::Duration;

use parking_lot::Mutex;
use uuid::Uuid;

use super::group::Group;
use super::ledger::Ledger;
use super::oid::Oid;
use super::options::Limits;
use super::txn::{PTxn, Session};
use super::working_set::Member;
use crate::Result;
use crate::error::error;
use crate::store::{Deferred, Services};

/// An open PSpace. Clones share it, and the last to go flushes it.
#[derive(Clone)]
pub struct PSpace(pub(super) Arc<Shared>);

pub(super) struct Shared {
    /// Holding it is being the PSpace's one transaction.
    pub session: Mutex<Session>,
    pub ledger: Arc<Ledger>,
    pub group: Arc<Group>,
    pub limits: Limits,
    pub is_read_only: bool,
    /// The memory of all the store's generations.
    pub unflushed_bytes: Arc<AtomicUsize>,
}

impl Drop for Shared {
    fn drop(&mut self) {
        // Later commits of the partition must not survive without these.
        if self.ledger.is_unflushed()
            && let Err(error) = self.group.flush()
        {
            self.group.services.fail(&error);
        }
    }
}

impl PSpace {
    /// What its store offers to the layers above.
    pub fn services(&self) -> &Services {
        &self.0.group.services
    }

    /// Starts the PSpace's one transaction, or gives `Busy` after `timeout`.
    #[inline]
    pub fn begin(&self, timeout: Option<Duration>) -> Result<PTxn<'_>> {
        let Shared { session, ledger, .. } = &*self.0;
        let session = match timeout {
            None => session.lock(),
            Some(timeout) => session.try_lock_for(timeout).ok_or_else(|| {
                error!(Busy, "PSpace {} has another transaction", ledger.name.escape_ascii())
            })?,
        };
        self.services().check_readable()?;
        Ok(PTxn::new(&self.0, session))
    }

    /// Writes every commit so far to the store, where views see it, and does not wait for the disk.
    pub fn flush(&self) -> Result<()> {
        self.0.group.flush()
    }

    /// Makes every commit so far durable.
    pub fn sync(&self) -> Result<()> {
        self.0.group.sync()
    }

    /// Makes a committed allocation durable, so that `oid` may go to another site. Returns the UUID
    /// of its Space.
    pub fn export(&self, oid: Oid) -> Result<Uuid> {
        let books = self.0.ledger.books.lock();
        let Member { identity, frontier } = Member::of(&books.members, oid)?.clone();
        let is_durable = books.durable.get(&oid.index()).is_some_and(|&end| oid.seid() < end);
        drop(books);
        if !is_durable {
            self.sync()?;
            let mut books = self.0.ledger.books.lock();
            let durable = books.durable.entry(oid.index()).or_default();
            *durable = frontier.max(*durable);
        }
        Ok(identity.uuid)
    }
}
