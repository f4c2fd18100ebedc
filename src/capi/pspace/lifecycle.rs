//! Opening, flushing, closing, listing and dropping PSpaces.

use std::cell::UnsafeCell;
use std::ffi::{CString, c_char, c_int, c_void};
use std::mem::MaybeUninit;
use std::sync::atomic::Ordering::Acquire;
use std::time::Duration;

use static_assertions::const_assert_eq;

use super::txn::bpl_ptxn;
use super::{bpl_pspace, using_pspace};
use crate::capi::arguments::string;
use crate::capi::boundary::{call, call_into, call_into_handle, poisoning, required};
use crate::capi::flags::{BPL_CREATE, only_flag};
use crate::capi::options::{SizedStruct, given, read_options};
use crate::capi::status::bpl_status;
use crate::capi::store::partition::{bpl_partition, using_partition};
use crate::capi::store::view::{bpl_space, bpl_view, using_view};
use crate::error::{ensure, error};
use crate::pspace::{self, PSpaceOptions};

/// Start from `BPL_PSPACE_OPTIONS_INIT`. A field left zero means its default.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bpl_pspace_options {
    /// The size of this struct.
    pub size: usize,
    /// The memory of unflushed commits that starts a flush. At twice this, commits wait for one.
    /// By default a thirty-second of the store's `memory_bytes`, and at most an eighth.
    pub dirty_bytes: u64,
    /// A lazy commit is durable within this time. By default, and at most, the store's interval.
    pub flush_interval_ms: u64,
}

const_assert_eq!(size_of::<bpl_pspace_options>(), 24);

// SAFETY: three integers of one width.
unsafe impl SizedStruct for bpl_pspace_options {}

impl From<bpl_pspace_options> for PSpaceOptions {
    fn from(options: bpl_pspace_options) -> Self {
        Self {
            dirty_bytes: given(options.dirty_bytes),
            flush_interval: given(options.flush_interval_ms).map(Duration::from_millis),
        }
    }
}

/// Opens the PSpace with this name, of 1 to 255 bytes. `BPL_CREATE` makes it if it is not there, by
/// a lazy commit. Opening one twice shares it, with the first opener's `options`, which may be NULL.
/// No PSpace call waits for the partition's writer.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_pspace_open(
    partition: Option<&bpl_partition>,
    name: *const c_char,
    flags: u32,
    options: *const bpl_pspace_options,
    out: Option<&mut MaybeUninit<*mut bpl_pspace>>,
) -> bpl_status {
    call_into_handle(out, || {
        using_partition(partition, |bpl_partition { partition, lease }| {
            // SAFETY: the host passes NULL or a terminated string, and NULL or options of their size.
            let (name, options) = unsafe { (string(name, "the name")?, read_options(options)?) };
            let create = only_flag(flags, BPL_CREATE)?;
            let pspace = lease.opened.pspaces.open(partition, name, create, options.into())?;
            let (txn, (begun, ended)) = (UnsafeCell::new(bpl_ptxn::NONE), Default::default());
            Ok(bpl_pspace { txn, begun, ended, pspace, lease: lease.clone() })
        })
    })
}

/// Writes every commit so far to the log, where new views see it, and does not wait for it to be
/// durable. It never waits for an open transaction.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_pspace_flush(pspace: Option<&bpl_pspace>) -> bpl_status {
    call(|| using_pspace(pspace, |handle| handle.pspace.flush()))
}

/// Makes every commit so far durable. It never waits for an open transaction.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_pspace_sync(pspace: Option<&bpl_pspace>) -> bpl_status {
    call(|| using_pspace(pspace, |handle| handle.pspace.sync()))
}

/// Syncs, and ends the handle, whatever it returns. The exception is `BPL_BUSY`, while a transaction
/// that began on this handle is open, which leaves it open. Accepts NULL.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_pspace_close(pspace: *mut bpl_pspace) -> bpl_status {
    call(|| {
        // SAFETY: it is NULL or came from `bpl_pspace_open`, and has not been closed.
        let Some(handle) = (unsafe { pspace.as_ref() }) else { return Ok(()) };
        handle.lease.process.check()?;
        let is_idle = handle.ended.load(Acquire) == handle.begun.load(Acquire);
        ensure!(is_idle, Busy, "the PSpace's transaction is still open");
        // SAFETY: as above, and the host does not use it during or after this call.
        let bpl_pspace { pspace, lease, .. } = *unsafe { Box::from_raw(pspace) };
        poisoning(|_| lease.poison(), move || pspace.sync())
    })
}

/// Deletes a PSpace and all its objects, in one durable commit. It takes time for each object.
/// `BPL_NOT_FOUND` if there is none, and `BPL_BUSY` while it is open.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_partition_drop_pspace(
    partition: Option<&bpl_partition>,
    name: *const c_char,
) -> bpl_status {
    call(|| {
        using_partition(partition, |bpl_partition { partition, lease }| {
            // SAFETY: the host passes NULL or a terminated string.
            lease.opened.pspaces.drop_pspace(partition, unsafe { string(name, "the name") }?)
        })
    })
}

/// Calls `visit` with the name of each of the partition's PSpaces, in byte order, until it returns
/// other than 0. The name is valid during the call, and `visit` may call Bedplate.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_partition_list_pspaces(
    partition: Option<&bpl_partition>,
    visit: Option<unsafe extern "C" fn(context: *mut c_void, name: *const c_char) -> c_int>,
    context: *mut c_void,
) -> bpl_status {
    call(|| {
        using_partition(partition, |handle| {
            let visit = required(visit, "the callback")?;
            pspace::list(&mut handle.partition.view()?, |name| {
                // SAFETY: the host's callback takes its context and a terminated string.
                unsafe { visit(context, CString::new(name).unwrap_or_default().as_ptr()) == 0 }
            })
        })
    })
}

/// Finds the Space at `index` of a PSpace's working set. Through it the view reads what had been
/// flushed, with the low 32 bits of each OID as the Seid. The PSpace need not be open.
/// `BPL_NOT_FOUND` if the view has no such PSpace or Space.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_view_find_pspace(
    view: Option<&mut bpl_view>,
    name: *const c_char,
    index: u32,
    out: Option<&mut MaybeUninit<bpl_space>>,
) -> bpl_status {
    call_into(out, || {
        using_view(view, |view| {
            // SAFETY: the host passes NULL or a terminated string.
            let name = unsafe { string(name, "the name") }?;
            pspace::find_space(view, name, index)?.map(bpl_space::from).ok_or_else(|| {
                error!(
                    NotFound,
                    "the view has no Space {index} of a PSpace {}",
                    name.escape_ascii()
                )
            })
        })
    })
}
