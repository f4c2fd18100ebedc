//! PSpace transactions.

use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::{Relaxed, Release};

use super::{bpl_oid, bpl_pspace, using_pspace};
use crate::capi::arguments::{array_to_fill, bpl_slice, bytes};
use crate::capi::boundary::{
    Handle, call, call_into, call_into_optional, call_or_zero, poisoning, required, using_mut,
};
use crate::capi::flags::{durability, timeout};
use crate::capi::status::{BPL_OK, bpl_status};
use crate::error::error;
use crate::io::Process;
use crate::pspace::{Oid, PTxn};
use crate::{Error, Result};

/// A PSpace's one transaction. It lives in memory, and may hold a quarter of `memory_bytes`. Serves
/// one thread at a time, and may move between threads.
///
/// A write that fails with anything but `BPL_NOT_FOUND` or `BPL_INVALID` dooms it: later writes and
/// the commit return that error.
pub struct bpl_ptxn(Option<Running>);

/// It borrows from `owner`, which refuses to close until the transaction has ended.
struct Running {
    txn: PTxn<'static>,
    owner: *const bpl_pspace,
    process: Process,
}

impl bpl_ptxn {
    pub(super) const NONE: Self = Self(None);
}

impl Handle for bpl_ptxn {
    fn name() -> &'static str {
        "the transaction"
    }

    fn poison(&self, _cause: &Error) {
        self.0.iter().for_each(|running| running.txn.services().poison());
    }
}

#[cold]
fn ended() -> Error {
    error!(Invalid, "the transaction has ended")
}

#[cold]
fn no_object(oid: bpl_oid) -> Error {
    error!(NotFound, "there is no object at {}", Oid(oid))
}

/// Inside a wrapper: a call on a transaction.
#[inline(always)]
pub(super) fn using_ptxn<T>(
    txn: Option<&mut bpl_ptxn>,
    body: impl FnOnce(&mut PTxn<'_>) -> Result<T>,
) -> Result<T> {
    using_mut(txn, |handle| {
        let Running { txn, process, .. } = handle.0.as_mut().ok_or_else(ended)?;
        process.check()?;
        body(txn)
    })
}

/// Takes the transaction out of its handle, which the next may then use, and has `body` end it.
///
/// # Safety
/// `txn` is NULL or came from `bpl_ptxn_begin`, and has not ended.
#[inline(always)]
unsafe fn end(txn: *mut bpl_ptxn, body: impl FnOnce(PTxn<'_>) -> Result<()>) -> Result<()> {
    // SAFETY: the caller holds the transaction, and this borrow ends before its lock is released.
    let slot = &mut required(unsafe { txn.as_mut() }, bpl_ptxn::name())?.0;
    slot.as_ref().ok_or_else(ended)?.process.check()?;
    let Running { txn, owner, .. } = slot.take().ok_or_else(ended)?;
    // SAFETY: the owner cannot close until `ended` is counted, which is its last use here.
    let bpl_pspace { lease, ended, .. } = unsafe { &*owner };
    let result = poisoning(|_| lease.poison(), || body(txn));
    ended.fetch_add(1, Release);
    result
}

/// Starts the PSpace's one transaction, even to read, waiting up to `timeout_ms` for the last to
/// end, or for ever with `BPL_WAIT`. `BPL_BUSY` if the time runs out. In a read-only store it can
/// only read.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_ptxn_begin(
    pspace: Option<&bpl_pspace>,
    timeout_ms: u32,
    out: Option<&mut MaybeUninit<*mut bpl_ptxn>>,
) -> bpl_status {
    call_into(out, || {
        using_pspace(pspace, |owner| {
            let txn = owner.pspace.begin(timeout(timeout_ms))?;
            // The transaction's lock keeps every other thread from this count, and from the handle.
            owner.begun.store(owner.begun.load(Relaxed) + 1, Release);
            // SAFETY: `owner` keeps the PSpace until the transaction has ended.
            let txn = unsafe { std::mem::transmute::<PTxn<'_>, PTxn<'static>>(txn) };
            let running = Running { txn, owner, process: owner.lease.process };
            // SAFETY: the last transaction left the handle empty before it released the lock.
            unsafe { owner.txn.get().write(bpl_ptxn(Some(running))) };
            Ok(owner.txn.get())
        })
    })
}

/// Hands out `count` consecutive OIDs, with no I/O, and gives the first. When this site's Space has
/// too few Seids left, they come from a new one. Those of a transaction that aborted or was lost may
/// be handed out again; no others ever are.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_ptxn_allocate(
    txn: Option<&mut bpl_ptxn>,
    count: u32,
    first: Option<&mut MaybeUninit<bpl_oid>>,
) -> bpl_status {
    call_into(first, || using_ptxn(txn, |txn| Ok(txn.allocate(count)?.0)))
}

/// Writes an object at an OID that has been handed out; any other is `BPL_INVALID`. `BPL_LIMIT` if
/// the transaction would hold over a quarter of `memory_bytes`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_ptxn_put(
    txn: Option<&mut bpl_ptxn>,
    oid: bpl_oid,
    data: *const c_void,
    len: usize,
) -> bpl_status {
    call(|| {
        using_ptxn(txn, |txn| {
            // SAFETY: the host passes `len` bytes.
            txn.write(|txn| txn.put(Oid(oid), unsafe { bytes(data, len, "the data") }?))
        })
    })
}

/// Overwrites `len` bytes of an object from `offset`. `BPL_NOT_FOUND` where there is no object, and
/// `BPL_INVALID` for bytes past its end. The first update after a flush copies the object, and later
/// small ones take time only for their own bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_ptxn_update(
    txn: Option<&mut bpl_ptxn>,
    oid: bpl_oid,
    offset: u64,
    data: *const c_void,
    len: usize,
) -> bpl_status {
    call(|| {
        using_ptxn(txn, |txn| {
            txn.write(|txn| {
                // SAFETY: the host passes `len` bytes.
                txn.update(Oid(oid), offset as usize, unsafe { bytes(data, len, "the data") }?)
            })
        })
    })
}

/// Lends an object's bytes, aligned to 8, as the transaction has left it. They are valid and
/// unchanged until its next get or its end, even if the object is then written or flushed.
///
/// `BPL_NOT_FOUND` where there is no object (an empty one is an object), `BPL_CORRUPT` for damage,
/// and `BPL_NO_MEMORY` where it cannot fit under the ceiling, so that only `bpl_ptxn_read` will do.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_ptxn_get(
    txn: Option<&mut bpl_ptxn>,
    oid: bpl_oid,
    out: Option<&mut MaybeUninit<bpl_slice>>,
) -> bpl_status {
    let (mut txn, mut out) = (txn, out);
    if let (Some(bpl_ptxn(Some(running))), Some(out)) = (&mut txn, &mut out)
        && running.process.is_current()
        && let Some(bytes) = running.txn.get_quickly(Oid(oid))
    {
        out.write(bpl_slice { data: bytes.as_ptr().cast(), len: bytes.len() });
        return BPL_OK;
    }
    get_in_full(txn, oid, out)
}

/// Apart, so that the usual case needs no stack frame. It has C's ABI so that the call is a jump.
#[cold]
#[inline(never)]
extern "C" fn get_in_full(
    txn: Option<&mut bpl_ptxn>,
    oid: bpl_oid,
    out: Option<&mut MaybeUninit<bpl_slice>>,
) -> bpl_status {
    call_into(out, || {
        using_ptxn(txn, |txn| txn.get(Oid(oid))?.map(bpl_slice::from).ok_or_else(|| no_object(oid)))
    })
}

/// Copies up to `len` bytes of an object from `offset`. `got`, which may be NULL, is less than `len`
/// only at the object's end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_ptxn_read(
    txn: Option<&mut bpl_ptxn>,
    oid: bpl_oid,
    offset: u64,
    into: *mut c_void,
    len: usize,
    got: Option<&mut MaybeUninit<usize>>,
) -> bpl_status {
    call_into_optional(got, || {
        using_ptxn(txn, |txn| {
            // SAFETY: the host passes `len` bytes to fill, which are written and never read.
            let into = unsafe { array_to_fill(into.cast::<u8>(), len, "the destination") }?;
            let read = txn.read(Oid(oid), offset as usize, into)?;
            read.map(|read| read.copied).ok_or_else(|| no_object(oid))
        })
    })
}

/// Deletes an object. Deleting nothing is `BPL_OK`, and the OID is not handed out again.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_ptxn_delete(txn: Option<&mut bpl_ptxn>, oid: bpl_oid) -> bpl_status {
    call(|| using_ptxn(txn, |txn| txn.delete(Oid(oid))))
}

/// Commits, and ends the transaction whatever it returns. With `BPL_LAZY` it does no I/O, unless it
/// must set more disk aside or flushes have fallen behind. With `BPL_DURABLE` it also syncs.
/// `BPL_NO_SPACE` comes from here, never from the later flush, and the commit has then not happened.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_ptxn_commit(txn: *mut bpl_ptxn, flags: u32) -> bpl_status {
    // SAFETY: the host passes NULL or its open transaction.
    call(|| unsafe { end(txn, |txn| txn.commit(durability(flags)?)) })
}

/// Ends the transaction, and undoes its writes and allocations. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_ptxn_abort(txn: *mut bpl_ptxn) {
    if !txn.is_null() {
        // SAFETY: the host passes its open transaction.
        call_or_zero(|| unsafe { end(txn, |_| Ok(())) });
    }
}
