//! Opening and reading files.

use std::ffi::{c_char, c_void};
use std::mem::MaybeUninit;

use static_assertions::const_assert_eq;

use super::viewing_files;
use crate::capi::arguments::{array, array_mut, array_to_fill};
use crate::capi::boundary::{Handle, call, call_into, call_into_handle, call_or_zero, using};
use crate::capi::status::{BPL_OK, bpl_status};
use crate::capi::store::Lease;
use crate::capi::store::view::bpl_view;
use crate::error::ensure;
use crate::files::{File, ReadRequest};
use crate::{Error, Result};

/// One generation of a file, which stays whole until it is closed. Serves any number of threads at
/// once, and holds no descriptor of its own.
pub struct bpl_file {
    /// The file itself.
    pub file: File,
    /// Its store.
    pub lease: Lease,
}

impl Handle for bpl_file {
    fn name() -> &'static str {
        "the file"
    }

    fn poison(&self, _cause: &Error) {
        self.lease.poison();
    }
}

/// Inside a wrapper: a call on an open file.
#[inline(always)]
pub fn using_file<T>(file: Option<&bpl_file>, body: impl FnOnce(&File) -> Result<T>) -> Result<T> {
    using(file, |file| {
        file.lease.process.check()?;
        body(&file.file)
    })
}

/// The host's memory for a read: only as much of it as the file can fill.
///
/// # Safety
/// As [`array_mut`].
unsafe fn destination<'a>(
    file: &File,
    offset: u64,
    into: *mut c_void,
    len: usize,
) -> Result<&'a mut [u8]> {
    // SAFETY: the contract is the same, and a read looks at none of it before it has filled it.
    let room = unsafe { array_to_fill(into.cast::<u8>(), len, "the buffer") }?;
    Ok(&mut room[..len.min(file.info().size.saturating_sub(offset) as usize)])
}

/// Opens the file that has this key in the view, or gives `BPL_NOT_FOUND`. The file outlives the
/// view, and keeps nothing else of its snapshot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_file_open(
    view: Option<&mut bpl_view>,
    key: *const c_void,
    key_len: usize,
    out: Option<&mut MaybeUninit<*mut bpl_file>>,
) -> bpl_status {
    call_into_handle(out, || {
        viewing_files(view, |lease, view| {
            // SAFETY: the host passes `key_len` bytes.
            let file = lease.opened.files.open_file(view, unsafe { super::key(key, key_len) }?)?;
            Ok(bpl_file { file, lease })
        })
    })
}

/// The file's length in bytes.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_file_size(file: Option<&bpl_file>) -> u64 {
    call_or_zero(|| using(file, |file| Ok(file.file.info().size)))
}

/// Reads at any offset, length or address. `*got` is less than `len` only at the end of the file.
/// After a failure `into` is undefined: `BPL_CORRUPT` names the drive and offset of a damaged block.
///
/// Every block is verified. Where `into` and `offset` are both multiples of 4 KiB, the drives fill
/// `into` directly. Reads that follow one another are read ahead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_file_read(
    file: Option<&bpl_file>,
    offset: u64,
    into: *mut c_void,
    len: usize,
    got: Option<&mut MaybeUninit<usize>>,
) -> bpl_status {
    call_into(got, || {
        // SAFETY: the host lends `len` bytes for the call.
        using_file(file, |file| file.read(offset, unsafe { destination(file, offset, into, len) }?))
    })
}

/// One of many reads.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bpl_file_range {
    /// The file to read.
    pub file: *const bpl_file,
    /// Where to start.
    pub offset: u64,
    /// Where the bytes go. No two ranges of a call may share memory.
    pub into: *mut c_void,
    /// How many to read.
    pub len: usize,
    /// Set by the call: how many were read.
    pub got: usize,
    /// Set by the call: this read's outcome.
    pub status: bpl_status,
}

const_assert_eq!(size_of::<bpl_file_range>(), 48);

/// Does `count` reads at once, each as `bpl_file_read` would, of any files of one store. Each range
/// gets its own status, and the call returns the first that is not `BPL_OK`. Nothing is read ahead.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_file_read_many(
    ranges: *mut bpl_file_range,
    count: usize,
) -> bpl_status {
    call(|| {
        // SAFETY: the host passes `count` ranges.
        let asked = unsafe { array(ranges, count, "the ranges") }?;
        let (mut requests, mut owner) = (Vec::with_capacity(count), None);
        let accept = |&bpl_file_range { file, offset, into, len, .. }| {
            // SAFETY: it is NULL or an open file.
            let handle = super::required(unsafe { file.as_ref() }, bpl_file::name())?;
            handle.lease.process.check()?;
            // SAFETY: the host lends each range its own `len` bytes for the call.
            let into = unsafe { destination(&handle.file, offset, into, len) }?;
            requests.push(ReadRequest { file: &handle.file, offset, into });
            owner.get_or_insert(handle);
            Ok(())
        };
        let accepted: Vec<Result<()>> = asked.iter().map(accept).collect();
        let read = |owner: &bpl_file| Ok(owner.lease.opened.files.read_many(&mut requests));
        let mut outcomes = owner.map(|it| using(Some(it), read)).transpose()?.into_iter().flatten();
        let mut first_failure = Ok(());
        for (number, accepted) in accepted.into_iter().enumerate() {
            let outcome = accepted.and_then(|()| outcomes.next().expect("each request has one"));
            // SAFETY: the host's ranges are writable, and `asked` is not used again.
            let range = unsafe { &mut *ranges.add(number) };
            (range.got, range.status) = match &outcome {
                Ok(got) => (*got, BPL_OK),
                Err(error) => (0, error.kind() as bpl_status),
            };
            first_failure = first_failure.and(outcome.map(drop));
        }
        first_failure
    })
}

/// Bytes of a file that lie together on one drive.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bpl_file_extent {
    /// 0 for `dirs`, and 1 for `cold_dirs`.
    pub tier: u32,
    /// The drive's place among the directories that were given when its tier was made, from 0.
    pub drive: u32,
    /// Where the bytes start in that drive's constituent file.
    pub offset: u64,
    /// How many there are.
    pub len: u64,
}

const_assert_eq!(size_of::<bpl_file_extent>(), 24);

/// The read plan: where a range of the file lies, one extent for each stripe chunk, in the file's
/// order. It fills up to `capacity` extents and sets `*count` to how many; if that is `capacity`,
/// ask again from where they end. A file that lives in the log has none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_file_plan(
    file: Option<&bpl_file>,
    offset: u64,
    len: u64,
    extents: *mut bpl_file_extent,
    capacity: usize,
    count: Option<&mut MaybeUninit<usize>>,
) -> bpl_status {
    call_into(count, || {
        using_file(file, |file| {
            // SAFETY: the host passes room for `capacity` extents.
            let room = unsafe { array_mut(extents, capacity, "the extents") }?;
            let filled = room.iter_mut().zip(file.locate(offset, len)).map(|(place, run)| {
                let (tier, drive) = (run.drive.tier as u32, run.drive.index as u32);
                place.write(bpl_file_extent {
                    tier,
                    drive,
                    offset: run.file_offset,
                    len: run.bytes,
                });
            });
            Ok(filled.fold(0, |count, ()| count + 1))
        })
    })
}

/// Room for the name of a constituent file, with its terminator.
pub const BPL_FILE_NAME_BYTES: usize = 96;

/// Writes the name that the file has in each of its drives' directories, terminated, to `name`, which
/// has room for `BPL_FILE_NAME_BYTES`. `BPL_NOT_FOUND` for a file that lives in the log.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_file_name(file: Option<&bpl_file>, name: *mut c_char) -> bpl_status {
    call(|| {
        using_file(file, |file| {
            // SAFETY: the host passes that much room.
            let room = unsafe { array_mut(name.cast::<u8>(), BPL_FILE_NAME_BYTES, "the name") }?;
            let text = file.constituent_name().unwrap_or_default();
            room.iter_mut().zip(text.bytes().chain([0])).for_each(|(it, byte)| _ = it.write(byte));
            ensure!(!text.is_empty(), NotFound, "the file is small, and lives in the log");
            Ok(())
        })
    })
}

/// Ends the handle, which no other thread may still be using. Accepts NULL.
#[unsafe(no_mangle)]
pub extern "C" fn bpl_file_close(file: Option<Box<bpl_file>>) {
    call_or_zero(|| {
        file.into_iter().for_each(|handle| Lease::end(handle.lease.process, handle));
        Ok(())
    });
}
