//! Writing a file and publishing it.

use std::ffi::c_void;
use std::mem::MaybeUninit;

use static_assertions::const_assert_eq;

use super::changing_files;
use crate::capi::arguments::bytes;
use crate::capi::boundary::{
    Handle, call, call_into_handle, call_or_zero, poisoning, required, using_mut,
};
use crate::capi::options::{SizedStruct, read_options};
use crate::capi::status::bpl_status;
use crate::capi::store::Lease;
use crate::capi::store::partition::{bpl_partition, using_partition};
use crate::capi::store::tiers::BPL_PLACE_COLD;
use crate::capi::store::txn::bpl_txn;
use crate::error::error;
use crate::files::{FileOptions, FileWriter, Placement};
use crate::{Error, ErrorKind, Result};

/// A file's `placement`: a prefix on the hot drives, and the rest on the cold ones.
pub const BPL_PLACE_SPLIT: u32 = 0;
/// A file's `placement`: as much on the hot drives as files have room for there.
pub const BPL_PLACE_HOT: u32 = 1;

/// Hints for one file. Start from `BPL_FILE_OPTIONS_INIT`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bpl_file_options {
    /// The size of this struct.
    pub size: usize,
    /// The size that the file is expected to reach, so that its room is reserved in few pieces. It
    /// may be wrong.
    pub expected_bytes: u64,
    /// `BPL_PLACE_SPLIT`, `BPL_PLACE_HOT` or `BPL_PLACE_COLD`. It has no effect without a cold tier.
    pub placement: u64,
}

const_assert_eq!(size_of::<bpl_file_options>(), 24);

// SAFETY: three integers of one width.
unsafe impl SizedStruct for bpl_file_options {}

impl bpl_file_options {
    fn checked(self) -> Result<FileOptions> {
        let placement = match u32::try_from(self.placement) {
            Ok(BPL_PLACE_SPLIT) => Placement::Split,
            Ok(BPL_PLACE_HOT) => Placement::Hot,
            Ok(BPL_PLACE_COLD) => Placement::Cold,
            _ => return Err(error!(Invalid, "placement {} is unknown", self.placement)),
        };
        Ok(FileOptions { expected_bytes: self.expected_bytes, placement })
    }
}

/// A file that is being written, and that nobody can see yet. It holds no lock. Serves one thread at
/// a time, and may move between threads.
///
/// An append or finish that fails with anything but `BPL_INVALID` dooms it and frees its room: later
/// calls, and publishing, return that error.
pub struct bpl_file_writer {
    writer: FileWriter,
    lease: Lease,
}

impl Handle for bpl_file_writer {
    fn name() -> &'static str {
        "the file writer"
    }

    fn poison(&self, _cause: &Error) {
        self.lease.poison();
    }
}

fn using_writer(
    writer: Option<&mut bpl_file_writer>,
    body: impl FnOnce(&mut FileWriter) -> Result<()>,
) -> Result<()> {
    using_mut(writer, |bpl_file_writer { writer, lease }| {
        lease.process.check()?;
        body(writer)
    })
}

/// Inside a wrapper: a call that ends a writer.
fn ending_writer(
    handle: Option<Box<bpl_file_writer>>,
    body: impl FnOnce(FileWriter, &Lease) -> Result<()>,
) -> Result<()> {
    let handle = required(handle, bpl_file_writer::name())?;
    if let Err(error) = handle.lease.process.check() {
        std::mem::forget(handle);
        return Err(error);
    }
    let bpl_file_writer { writer, lease } = *handle;
    poisoning(|_| lease.poison(), || body(writer, &lease))
}

/// Starts a file whose key is 1 to 4,096 bytes of any value. Any number may be written at once, with
/// one key too. `options` may be NULL. `BPL_INVALID` in a read-only store.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_file_create(
    partition: Option<&bpl_partition>,
    key: *const c_void,
    key_len: usize,
    options: *const bpl_file_options,
    out: Option<&mut MaybeUninit<*mut bpl_file_writer>>,
) -> bpl_status {
    call_into_handle(out, || {
        using_partition(partition, |bpl_partition { partition, lease }| {
            // SAFETY: the host passes `key_len` bytes, and options that are NULL or of their size.
            let (key, options) = unsafe { (super::key(key, key_len)?, read_options(options)?) };
            let writer = lease.opened.files.create(partition, key, options.checked()?)?;
            Ok(bpl_file_writer { writer, lease: lease.clone() })
        })
    })
}

/// Adds bytes of any length and address at the end. They are copied, and written while the caller
/// goes on, so a later call may report their failure. `BPL_INVALID` once the file is finished.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_file_append(
    writer: Option<&mut bpl_file_writer>,
    data: *const c_void,
    len: usize,
) -> bpl_status {
    call(|| {
        // SAFETY: the host passes `len` bytes.
        using_writer(writer, |writer| match unsafe { bytes(data, len, "the data") } {
            Ok(data) => writer.append(data),
            Err(error) if error.kind() == ErrorKind::Invalid => Err(error),
            Err(error) => writer.fail(error),
        })
    })
}

/// Optional: ends the file and syncs its data now, so that a transaction does not wait for that.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_file_finish(writer: Option<&mut bpl_file_writer>) -> bpl_status {
    call(|| using_writer(writer, FileWriter::finish))
}

/// Finishes the file and replaces its key's generation, with the transaction's other writes. It
/// always ends the writer, and never the transaction, whose abort discards the file. Another
/// partition's writer is `BPL_INVALID`.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_txn_publish_file(
    txn: Option<&mut bpl_txn>,
    writer: Option<Box<bpl_file_writer>>,
) -> bpl_status {
    call(|| {
        ending_writer(writer, |writer, _| {
            changing_files(txn, |files, txn| files.publish(txn, writer))
        })
    })
}

/// Finishes the file, waits to be its partition's writer, and publishes it in a durable commit. It
/// always ends the writer. A thread with a transaction open there uses `bpl_txn_publish_file`.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_file_publish(writer: Option<Box<bpl_file_writer>>) -> bpl_status {
    call(|| ending_writer(writer, |writer, lease| lease.opened.files.publish_now(writer).map(drop)))
}

/// Ends the writer and removes what it wrote. Accepts NULL.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_file_discard(writer: Option<Box<bpl_file_writer>>) {
    call_or_zero(|| {
        writer.into_iter().for_each(|handle| Lease::end(handle.lease.process, handle));
        Ok(())
    });
}
