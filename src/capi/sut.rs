//! `bpl_sut`: opening, segment I/O and checkpoints.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;
use std::sync::Arc;

use static_assertions::const_assert_eq;
use zerocopy::IntoBytes;

use super::arguments::{array_to_fill, bpl_slice, bytes, paths};
use super::boundary::{Handle, call, call_into, call_into_handle, call_or_zero, using};
use super::flags::{BPL_LAZY, only_flag, open_flags};
use super::options::{SizedStruct, given, read_options};
use super::status::bpl_status;
use crate::drives::{Content, DriveOptions, Drives};
use crate::error::ensure;
use crate::io::{BackendChoice, Io};
use crate::pool::Pool;
use crate::sut::{self, Address, SegmentId, Sut, SutOptions};
use crate::{Error, Result};

/// Idle memory kept for unaligned transfers and the table's own I/O.
const POOL_BUDGET_BYTES: u64 = 8 << 20;

/// A segment utilisation table: crash-safe allocation of segments, for a host with its own log format.
/// It serves any number of threads at once.
///
/// Allocate a segment, write to it, report its live bytes with `bpl_sut_adjust`, and release it. A
/// checkpoint makes the table and a record of yours durable in one step. A segment becomes free only
/// after a checkpoint at which it had neither live bytes nor a reservation.
///
/// The library checksums its table and your root record, but NOT the bytes in your segments. Store a
/// `bpl_sut_checksum` with them, and check it when you read them: a segment may hold an earlier
/// use's bytes, a torn write, or damage.
///
/// Calls that change anything on the drives are `BPL_INVALID` on a read-only handle, and
/// `BPL_FAILED` once a sync has failed. A handle lent by a store changes nothing at all.
pub struct bpl_sut {
    sut: Arc<Sut>,
    root_record: Vec<u64>,
    root_record_bytes: usize,
    /// What keeps a lending store open.
    lender: Option<Box<dyn Send + Sync>>,
}

impl bpl_sut {
    /// A read-only handle on a store's tables. `lender` is dropped when the handle is closed.
    pub(super) fn lent(sut: Arc<Sut>, lender: Box<dyn Send + Sync>) -> Self {
        Self { lender: Some(lender), ..Self::new(sut, &[]) }
    }

    fn new(sut: Arc<Sut>, record: &[u8]) -> Self {
        let mut root_record = vec![0_u64; record.len().div_ceil(8)];
        root_record.as_mut_bytes()[..record.len()].copy_from_slice(record);
        Self { sut, root_record, root_record_bytes: record.len(), lender: None }
    }
}

impl Handle for bpl_sut {
    fn name() -> &'static str {
        "the segment table"
    }

    fn poison(&self, cause: &Error) {
        self.sut.poison(cause);
    }
}

/// Inside a wrapper: a call that any handle may make.
pub(super) fn reading<T>(
    handle: Option<&bpl_sut>,
    body: impl FnOnce(&Sut) -> Result<T>,
) -> Result<T> {
    using(handle, |handle| {
        handle.sut.drives().check_process()?;
        body(&handle.sut)
    })
}

/// Inside a wrapper: a call that a lent handle may not make.
pub(super) fn changing<T>(
    handle: Option<&bpl_sut>,
    body: impl FnOnce(&Sut) -> Result<T>,
) -> Result<T> {
    let lent = handle.is_some_and(|handle| handle.lender.is_some());
    ensure!(!lent, Invalid, "a store's segment table can only be read");
    reading(handle, body)
}

/// A segment's number. The top bit is set in the cold tier.
pub type bpl_segment = u32;

/// Writes start at a multiple of this, and fill whole blocks of it.
pub const BPL_SUT_BLOCK_BYTES: u32 = 4096;
/// The longest root record.
pub const BPL_SUT_MAX_ROOT_RECORD_BYTES: u32 = 4096;

const_assert_eq!(BPL_SUT_BLOCK_BYTES as usize, sut::BLOCK_BYTES);
const_assert_eq!(BPL_SUT_MAX_ROOT_RECORD_BYTES as usize, sut::MAX_ROOT_RECORD_BYTES);

/// Options of `bpl_sut_open`. A field left zero means its default.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bpl_sut_options {
    /// The size of this struct.
    pub size: usize,
    /// A power of two from 16 KiB to 1 GiB; default 1 MiB. Only creation uses it.
    pub segment_bytes: u64,
    /// The ceiling on the table's memory; default 32 MiB, taken only as needed.
    pub memory_bytes: u64,
    /// The ceiling on what segments and the table occupy in `dirs`, all together; default none.
    pub capacity_bytes: u64,
    /// One directory for each drive of the cold tier, if there is one.
    pub cold_dirs: *const *const c_char,
    /// How many there are.
    pub cold_dir_count: usize,
    /// As `capacity_bytes`, for `cold_dirs`.
    pub cold_capacity_bytes: u64,
}

// SAFETY: seven fields of one width, none of which has an invalid value.
unsafe impl SizedStruct for bpl_sut_options {}
const_assert_eq!(size_of::<bpl_sut_options>(), 56);

/// Opens the segments in `dirs`, one directory for each drive, in any order. They cannot be a store's.
/// Takes the flags of `bpl_store_open`; `options` may be NULL.
///
/// The table is as it was at the last checkpoint, with no reservations. Before the first allocation or
/// trim, `bpl_sut_adopt` each segment with no live bytes that you still need.
///
/// `BPL_NOT_FOUND` if there is nothing to open; `BPL_BUSY` if it is open; `BPL_WRONG_DRIVE`; `BPL_CORRUPT`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_sut_open(
    dirs: *const *const c_char,
    dir_count: usize,
    flags: u32,
    options: *const bpl_sut_options,
    out: Option<&mut MaybeUninit<*mut bpl_sut>>,
) -> bpl_status {
    call_into_handle(out, || {
        let (access, adds_cold_tier) = open_flags(flags)?;
        // SAFETY: the caller vouches for the options and for both arrays of strings.
        let (theirs, hot, cold) = unsafe {
            let theirs = read_options(options)?;
            let cold = paths(theirs.cold_dirs, theirs.cold_dir_count, "cold_dirs")?;
            (theirs, paths(dirs, dir_count, "dirs")?, cold)
        };
        let mut options = SutOptions::default();
        options.memory_bytes = given(theirs.memory_bytes).unwrap_or(options.memory_bytes);
        if let Some(bytes) = given(theirs.segment_bytes) {
            options.segment_bytes = sut::check_segment_bytes(bytes)?;
        }
        let drives = DriveOptions {
            hot,
            cold,
            access,
            adds_cold_tier,
            content: Content::Sut,
            hot_capacity_bytes: given(theirs.capacity_bytes),
            cold_capacity_bytes: given(theirs.cold_capacity_bytes),
            ..DriveOptions::default()
        };
        let drives = Drives::open(Io::system(BackendChoice::Auto)?, &drives)?;
        let (sut, record) = Sut::open(drives, Pool::for_io(POOL_BUDGET_BYTES)?, options)?;
        if record.is_none() {
            sut.checkpoint(&[])?;
        }
        Ok(bpl_sut::new(Arc::new(sut), &record.unwrap_or_default()))
    })
}

/// Ends the handle, which no other thread may be using. It takes no checkpoint and syncs nothing, so the
/// next open finds what it would after a crash. Accepts NULL.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_sut_close(sut: Option<Box<bpl_sut>>) {
    call_or_zero(|| {
        match sut {
            // A forked child has none of the I/O memory, and a lock may belong to a thread that is gone.
            Some(sut) if sut.sut.drives().check_process().is_err() => std::mem::forget(sut),
            sut => drop(sut),
        }
        Ok(())
    })
}

/// The record of the last checkpoint before this open. It is empty in a new table, and in one lent by
/// a store. Valid until the handle is closed.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_sut_root_record(
    sut: Option<&bpl_sut>,
    out: Option<&mut MaybeUninit<bpl_slice>>,
) -> bpl_status {
    call_into(out, || {
        using(sut, |sut| Ok(sut.root_record.as_bytes()[..sut.root_record_bytes].into()))
    })
}

/// Makes every finished write, the table as it is at the call, and `record` durable in one step. Then
/// frees the segments that had neither live bytes nor a reservation. Other calls go on meanwhile.
///
/// `BPL_LIMIT` past `BPL_SUT_MAX_ROOT_RECORD_BYTES`. After `BPL_NO_SPACE` it did not happen; after
/// `BPL_IN_DOUBT` the next open finds this checkpoint or the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_sut_checkpoint(
    sut: Option<&bpl_sut>,
    record: *const c_void,
    len: usize,
) -> bpl_status {
    // SAFETY: the caller vouches for `len` bytes.
    call(|| changing(sut, |sut| sut.checkpoint(unsafe { bytes(record, len, "the record") }?)))
}

/// Writes to a segment that is reserved, at a multiple of `BPL_SUT_BLOCK_BYTES`, and fills the last
/// block with zeros. `data` may have any address and length; whole aligned blocks are not copied.
///
/// With `BPL_DURABLE`, this write and all that finished before it are stable on return. With `BPL_LAZY`
/// it is stable after the next durable write, sync or checkpoint; nothing syncs in the background.
/// A crash may tear a write at any 512 bytes, so never rewrite a block that you still need.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_sut_write(
    sut: Option<&bpl_sut>,
    segment: bpl_segment,
    offset: u32,
    data: *const c_void,
    len: usize,
    flags: u32,
) -> bpl_status {
    call(|| {
        let durable = !only_flag(flags, BPL_LAZY)?;
        // SAFETY: the caller vouches for `len` bytes.
        let data = unsafe { bytes(data, len, "data") }?;
        changing(sut, |sut| {
            sut.write_bytes(Address::new(SegmentId(segment), offset), data, durable)
        })
    })
}

/// Makes every finished write stable, and the contents of every adopted segment.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_sut_sync(sut: Option<&bpl_sut>) -> bpl_status {
    call(|| changing(sut, Sut::sync))
}

/// Reads any range of a segment into any memory, unchecked. What this allocation has not written reads
/// as zeros or as older bytes. `BPL_INVALID` past the segment's end. After a failure `into` is undefined.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_sut_read(
    sut: Option<&bpl_sut>,
    segment: bpl_segment,
    offset: u32,
    into: *mut c_void,
    len: usize,
) -> bpl_status {
    call(|| {
        // SAFETY: the caller vouches for room for `len` bytes, which are only written.
        let into = unsafe { array_to_fill(into.cast::<u8>(), len, "into") }?;
        reading(sut, |sut| sut.read_bytes(Address::new(SegmentId(segment), offset), into))
    })
}

/// A CRC-32C of `data` that also covers where it is stored and the segment's incarnation, so that
/// misplaced and stale bytes fail it as damaged ones do. Any thread may call it, with no handle.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_sut_checksum(
    segment: bpl_segment,
    offset: u32,
    incarnation: u64,
    data: *const c_void,
    len: usize,
) -> u32 {
    call_or_zero(|| {
        // SAFETY: the caller vouches for `len` bytes.
        let data = unsafe { bytes(data, len, "data") }?;
        Ok(sut::placed_checksum(Address::new(SegmentId(segment), offset), incarnation, data))
    })
}
