//! The calls on files: writing, naming and reading them.

pub mod catalog;
pub mod reading;
pub mod writing;

use std::ffi::c_void;

use super::arguments::bytes;
use super::boundary::required;
use super::store::Lease;
use super::store::txn::{bpl_txn, using_txn};
use super::store::view::{bpl_view, using_view};
use crate::Result;
use crate::files::{Files, check_key_bytes};
use crate::store::{Txn, View};

/// Inside a wrapper: a change to a transaction's files, which a failure may doom.
fn changing_files<T>(
    txn: Option<&mut bpl_txn>,
    body: impl FnOnce(&Files, &mut Txn) -> Result<T>,
) -> Result<T> {
    let txn = required(txn, "the transaction")?;
    let files = txn.0.lease.opened.files.clone();
    using_txn(Some(txn), |txn| body(&files, txn))
}

/// Inside a wrapper: a look at a view's files.
fn viewing_files<T>(
    view: Option<&mut bpl_view>,
    body: impl FnOnce(Lease, &mut View) -> Result<T>,
) -> Result<T> {
    let view = required(view, "the view")?;
    let lease = view.lease.clone();
    using_view(Some(view), |view| body(lease, view))
}

/// A file's key. Its length is checked first, so that an absurd one dooms nothing.
///
/// # Safety
/// As [`bytes`].
pub(super) unsafe fn key<'a>(key: *const c_void, len: usize) -> Result<&'a [u8]> {
    check_key_bytes(len)?;
    // SAFETY: the contract is the same.
    unsafe { bytes(key, len, "the key") }
}
