//! Opening, listing and dropping partitions.

use std::ffi::{CString, c_char, c_int, c_void};
use std::mem::MaybeUninit;

use super::{Lease, bpl_store, using_store};
use crate::capi::arguments::string;
use crate::capi::boundary::{Handle, call, call_into_handle, call_or_zero, required, using};
use crate::capi::flags::{BPL_CREATE, only_flag};
use crate::capi::status::bpl_status;
use crate::store::Partition;
use crate::{Error, Result};

/// A named part of a store, with one writer at a time and snapshots of its own. Serves any number of
/// threads at once.
pub struct bpl_partition {
    /// The partition itself.
    pub partition: Partition,
    /// Its store.
    pub lease: Lease,
}

impl Handle for bpl_partition {
    fn name() -> &'static str {
        "the partition"
    }

    fn poison(&self, _cause: &Error) {
        self.lease.poison();
    }
}

/// Inside a wrapper: a call on a partition.
#[inline(always)]
pub fn using_partition<T>(
    partition: Option<&bpl_partition>,
    body: impl FnOnce(&bpl_partition) -> Result<T>,
) -> Result<T> {
    using(partition, |partition| {
        partition.lease.process.check()?;
        body(partition)
    })
}

/// Opens the partition with this name, of 1 to 255 bytes. `BPL_CREATE` makes it if it is not there,
/// by a lazy commit. Opening one twice shares it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_partition_open(
    store: Option<&bpl_store>,
    name: *const c_char,
    flags: u32,
    out: Option<&mut MaybeUninit<*mut bpl_partition>>,
) -> bpl_status {
    call_into_handle(out, || {
        using_store(store, |lease| {
            // SAFETY: the host passes NULL or a terminated string.
            let name = unsafe { string(name, "the name") }?;
            let partition = lease.opened.store.partition(name, only_flag(flags, BPL_CREATE)?)?;
            Ok(bpl_partition { partition, lease: lease.clone() })
        })
    })
}

/// Ends the handle. What came from it keeps the partition open. Accepts NULL.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_partition_close(partition: Option<Box<bpl_partition>>) {
    call_or_zero(|| {
        partition.into_iter().for_each(|handle| Lease::end(handle.lease.process, handle));
        Ok(())
    });
}

/// Calls `visit` with each partition's name, in byte order, until it returns other than 0. The name
/// is valid during the call, and `visit` may call Bedplate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_store_list_partitions(
    store: Option<&bpl_store>,
    visit: Option<unsafe extern "C" fn(context: *mut c_void, name: *const c_char) -> c_int>,
    context: *mut c_void,
) -> bpl_status {
    call(|| {
        using_store(store, |lease| {
            let visit = required(visit, "the callback")?;
            lease.opened.store.partitions(b"", |name| {
                // SAFETY: the host's callback takes its context and a terminated string.
                unsafe { visit(context, CString::new(name).unwrap_or_default().as_ptr()) == 0 }
            })
        })
    })
}

/// Deletes a partition with all its Spaces, PSpaces and files, in one durable commit. It takes time
/// for each object. `BPL_BUSY` while the partition, or anything that came from it, is open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_store_drop_partition(
    store: Option<&bpl_store>,
    name: *const c_char,
) -> bpl_status {
    call(|| {
        using_store(store, |lease| {
            // SAFETY: the host passes NULL or a terminated string.
            let name = unsafe { string(name, "the name") }?;
            lease.opened.store.drop_partition(name, |_, txn| lease.opened.files.prepare_drop(txn))
        })
    })
}
