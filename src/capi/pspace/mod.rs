//! The calls on PSpaces, their transactions, and working sets.

pub mod lifecycle;
pub mod txn;
pub mod working_set;

use std::cell::UnsafeCell;
use std::sync::atomic::AtomicU64;

use super::boundary::{Handle, using};
use super::store::Lease;
use crate::pspace::PSpace;
use crate::{Error, Result};
use txn::bpl_ptxn;

/// An object in a PSpace: the index of a Space in its working set, times 2^32, plus a Seid. 0 is
/// null. A new PSpace has `BPL_ROOT`, and hands out 2, 3 and so on.
pub type bpl_oid = u64;

/// Objects whose transactions run in memory, and are written to the log later. Serves any number of
/// threads at once.
pub struct bpl_pspace {
    /// Only the holder of the PSpace's transaction uses it, so a begin allocates nothing.
    txn: UnsafeCell<bpl_ptxn>,
    /// How many of this handle's transactions have begun and ended. It may close when they agree.
    begun: AtomicU64,
    ended: AtomicU64,
    pspace: PSpace,
    lease: Lease,
}

impl Handle for bpl_pspace {
    fn name() -> &'static str {
        "the PSpace"
    }

    fn poison(&self, _cause: &Error) {
        self.lease.poison();
    }
}

/// Inside a wrapper: a call on a PSpace.
#[inline(always)]
fn using_pspace<T>(
    pspace: Option<&bpl_pspace>,
    body: impl FnOnce(&bpl_pspace) -> Result<T>,
) -> Result<T> {
    using(pspace, |pspace| {
        pspace.lease.process.check()?;
        body(pspace)
    })
}
