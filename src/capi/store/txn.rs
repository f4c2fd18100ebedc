//! Writing objects.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use super::Lease;
use super::partition::{bpl_partition, using_partition};
use super::view::{Viewer, bpl_seid, bpl_space, bpl_view};
use crate::capi::arguments::{array, bytes, string};
use crate::capi::boundary::{
    Handle, call, call_into, call_into_handle, call_into_optional, call_or_zero, poisoning,
    required, using_mut,
};
use crate::capi::flags::{BPL_CREATE, durability, only_flag, timeout};
use crate::capi::status::bpl_status;
use crate::error::{ensure, error};
use crate::store::Txn;
use crate::{Error, Result};

/// A partition's one writer. It may be larger than memory. Serves one thread at a time, and may
/// move between threads.
///
/// A write that fails with anything but `BPL_NOT_FOUND`, `BPL_EXISTS` or `BPL_INVALID` dooms it:
/// later writes and the commit return that error.
pub struct bpl_txn(pub bpl_view);

impl Handle for bpl_txn {
    fn name() -> &'static str {
        "the transaction"
    }

    fn poison(&self, _cause: &Error) {
        self.0.lease.poison();
    }
}

/// Inside a wrapper: a write in a transaction, which a failure may doom.
#[inline(always)]
pub fn using_txn<T>(
    txn: Option<&mut bpl_txn>,
    body: impl FnOnce(&mut Txn) -> Result<T>,
) -> Result<T> {
    using_mut(txn, |bpl_txn(bpl_view { viewer, lease })| {
        lease.process.check()?;
        match viewer {
            Viewer::Txn(txn) => txn.write(body),
            Viewer::Snapshot(_) => Err(error!(Invalid, "the handle is a view, not a transaction")),
        }
    })
}

/// Takes a transaction out of its handle. The lease must outlive it.
#[inline(always)]
fn unwrap(txn: bpl_txn) -> Result<(Lease, Txn)> {
    if let Err(error) = txn.0.lease.process.check() {
        std::mem::forget(txn);
        return Err(error);
    }
    match txn.0 {
        bpl_view { viewer: Viewer::Txn(txn), lease } => Ok((lease, txn)),
        _ => Err(error!(Invalid, "the handle is a view, not a transaction")),
    }
}

/// Becomes the partition's writer, waiting up to `timeout_ms` for the last to end, or for ever with
/// `BPL_WAIT`. `BPL_BUSY` if the time runs out, and `BPL_INVALID` in a read-only store.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_txn_begin(
    partition: Option<&bpl_partition>,
    timeout_ms: u32,
    out: Option<&mut MaybeUninit<*mut bpl_txn>>,
) -> bpl_status {
    call_into_handle(out, || {
        using_partition(partition, |bpl_partition { partition, lease }| {
            let lease = lease.clone();
            Ok(bpl_txn(bpl_view {
                viewer: Viewer::Txn(partition.begin(timeout(timeout_ms))?),
                lease,
            }))
        })
    })
}

/// Finds the Space with this name, of 1 to 255 bytes. `BPL_CREATE` makes it if it is not there.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_txn_open_space(
    txn: Option<&mut bpl_txn>,
    name: *const c_char,
    flags: u32,
    out: Option<&mut MaybeUninit<bpl_space>>,
) -> bpl_status {
    call_into(out, || {
        using_txn(txn, |txn| {
            // SAFETY: the host passes NULL or a terminated string.
            let name = unsafe { string(name, "the name") }?;
            txn.open_space(name, only_flag(flags, BPL_CREATE)?).map(bpl_space::from)
        })
    })
}

/// Deletes a Space, its name and all its objects. It takes time for each object.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_txn_drop_space(txn: Option<&mut bpl_txn>, space: bpl_space) -> bpl_status {
    call(|| using_txn(txn, |txn| txn.drop_space(space.checked()?)))
}

/// Hands out `count` consecutive Seids. Those from a transaction that aborted or was lost may be
/// handed out again; no others ever are. `BPL_LIMIT` if the Space has too few left.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_txn_allocate(
    txn: Option<&mut bpl_txn>,
    space: bpl_space,
    count: u32,
    first: Option<&mut MaybeUninit<bpl_seid>>,
) -> bpl_status {
    call_into(first, || using_txn(txn, |txn| txn.allocate(space.checked()?, count)))
}

/// Counts every Seid below `frontier` as handed out. A frontier never moves back.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_txn_reserve_before(
    txn: Option<&mut bpl_txn>,
    space: bpl_space,
    frontier: bpl_seid,
) -> bpl_status {
    call(|| using_txn(txn, |txn| txn.reserve_before(space.checked()?, frontier)))
}

/// Writes an object of 0 bytes to 1 GiB, copying `data`. Any Seid below the frontier may be written,
/// a deleted one too. Others, and a PSpace's, are `BPL_INVALID`. A transaction that has outgrown
/// memory can meet `BPL_NO_SPACE` here.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_txn_put(
    txn: Option<&mut bpl_txn>,
    space: bpl_space,
    seid: bpl_seid,
    data: *const c_void,
    len: usize,
) -> bpl_status {
    call(|| {
        using_txn(txn, |txn| {
            // SAFETY: the host passes `len` bytes.
            txn.put(space.checked()?, seid, unsafe { bytes(data, len, "the data") }?)
        })
    })
}

/// As `bpl_txn_put`, but lends `len` zeroed bytes, aligned to 8, for the host to fill. They become
/// the object at the next call on the transaction or its view, and must not be touched after that.
/// `BPL_NO_MEMORY` if they cannot fit under the ceiling.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_txn_put_in_place(
    txn: Option<&mut bpl_txn>,
    space: bpl_space,
    seid: bpl_seid,
    len: usize,
    out: Option<&mut MaybeUninit<*mut c_void>>,
) -> bpl_status {
    call_into(out, || {
        using_txn(txn, |txn| Ok(txn.put_to_fill(space.checked()?, seid, len)?.as_mut_ptr().cast()))
    })
}

/// Deletes an object. Deleting nothing is `BPL_OK`, and the Seid stays handed out. A transaction
/// that only deletes may use the reserve of a full store.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_txn_delete(
    txn: Option<&mut bpl_txn>,
    space: bpl_space,
    seid: bpl_seid,
) -> bpl_status {
    call(|| using_txn(txn, |txn| txn.delete(space.checked()?, seid)))
}

/// Deletes the objects from `first` up to but not including `end`. `deleted`, which may be NULL, is
/// set to how many there were. It takes time for each object, and none for unused Seids.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_txn_delete_range(
    txn: Option<&mut bpl_txn>,
    space: bpl_space,
    first: bpl_seid,
    end: bpl_seid,
    deleted: Option<&mut MaybeUninit<u64>>,
) -> bpl_status {
    call_into_optional(deleted, || {
        using_txn(txn, |txn| txn.delete_range(space.checked()?, first, end))
    })
}

/// A view that sees the transaction's writes and ends with it. Closing it does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_txn_view(txn: Option<&mut bpl_txn>) -> *mut bpl_view {
    call_or_zero(|| Ok(&raw mut required(txn, bpl_txn::name())?.0))
}

/// Commits with `BPL_DURABLE` or `BPL_LAZY`, and ends the transaction whatever it returns. Others
/// see a commit before it is durable. `sequence`, which may be NULL, is set to its place in the
/// store's order, or for one that changed nothing to that of the last that it saw.
///
/// A commit that fails did not happen, unless it is `BPL_IN_DOUBT`.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_txn_commit(
    txn: Option<Box<bpl_txn>>,
    flags: u32,
    sequence: Option<&mut MaybeUninit<u64>>,
) -> bpl_status {
    call_into_optional(sequence, || {
        let (lease, txn) = unwrap(*required(txn, bpl_txn::name())?)?;
        poisoning(|_| lease.poison(), move || txn.commit(durability(flags)?))
    })
}

/// As `bpl_txn_commit`, for transactions of `count` partitions of one store: all commit or none
/// does, under one sequence number. It ends them all, whatever it returns. To avoid deadlock, begin
/// them in the same order in every thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_txn_commit_many(
    txns: *const *mut bpl_txn,
    count: usize,
    flags: u32,
    sequence: Option<&mut MaybeUninit<u64>>,
) -> bpl_status {
    call_into_optional(sequence, || {
        // SAFETY: the host passes `count` pointers.
        let given = unsafe { array(txns, count, "the array of transactions") }?;
        let mut distinct: Vec<_> = given.iter().copied().filter(|txn| !txn.is_null()).collect();
        distinct.sort_unstable();
        distinct.dedup();
        // SAFETY: each is a transaction that the host gives up, and none is there twice.
        let taken: Vec<_> =
            distinct.iter().map(|&txn| unwrap(*unsafe { Box::from_raw(txn) })).collect();
        let (leases, txns): (Vec<Lease>, Vec<Txn>) = taken.into_iter().collect::<Result<_>>()?;
        poisoning(
            |_| leases.iter().for_each(Lease::poison),
            move || {
                ensure!(txns.len() == count, Invalid, "a transaction is NULL, or is listed twice");
                Txn::commit_together(txns, durability(flags)?)
            },
        )
    })
}

/// Ends the transaction, and forgets its writes. Accepts NULL.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_txn_abort(txn: Option<Box<bpl_txn>>) {
    call_or_zero(|| {
        let Some((lease, txn)) = txn.map(|txn| unwrap(*txn)).transpose()? else { return Ok(()) };
        poisoning(
            |_| lease.poison(),
            move || {
                drop(txn);
                Ok(())
            },
        )
    });
}
