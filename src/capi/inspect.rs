//! Checking a store, and getting its data out.

use std::ffi::{OsStr, c_char, c_int, c_void};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use static_assertions::const_assert_eq;

use super::arguments::{bpl_slice, string, terminated};
use super::boundary::call;
use super::options::{SizedStruct, read_options, write_sized};
use super::status::bpl_status;
use super::store::options::{bpl_store_options, location};
use super::store::view::bpl_space;
use super::store::{bpl_store, using_store};
use crate::Result;
use crate::error::ensure;
use crate::inspect::{self, Damage, Observer, Place, Totals};

/// One thing that cannot be read. It is valid during the callback. What does not apply, or is not
/// known, is empty or 0: damage to the index or the log has only a `message`.
#[repr(C)]
pub struct bpl_damage {
    /// A whole line for people: what it is, what is wrong, and the drive and offset.
    pub message: *const c_char,
    /// The partition's name.
    pub partition: bpl_slice,
    /// The Space's name. A PSpace's Spaces have none.
    pub space_name: bpl_slice,
    /// The file's key.
    pub key: bpl_slice,
    /// The Space.
    pub space: bpl_space,
    /// The object's Seid.
    pub seid: u32,
}

const_assert_eq!(size_of::<bpl_damage>(), 64);

/// Hears how long work is going. Start from `BPL_OBSERVER_INIT`. Both callbacks may be NULL. They are
/// called on the caller's thread, and must not call Bedplate.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bpl_observer {
    /// The size of this struct.
    pub size: usize,
    /// `total_bytes` is an estimate. Returning other than 0 stops the work with `BPL_CANCELLED`.
    pub on_progress: Option<
        unsafe extern "C" fn(context: *mut c_void, done_bytes: u64, total_bytes: u64) -> c_int,
    >,
    /// Receives each thing that a check or a salvage cannot read.
    pub on_damage: Option<unsafe extern "C" fn(context: *mut c_void, damage: *const bpl_damage)>,
    /// Passed to both callbacks.
    pub context: *mut c_void,
}

const_assert_eq!(size_of::<bpl_observer>(), 32);

// SAFETY: an integer and nullable pointers of one width.
unsafe impl SizedStruct for bpl_observer {}

/// What was verified or copied. Start from `BPL_TOTALS_INIT`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct bpl_totals {
    /// The size of this struct.
    pub size: usize,
    /// The last commit of the source that is included. 0 for an import.
    pub sequence: u64,
    /// Sound objects.
    pub objects: u64,
    /// Sound files, counted by key.
    pub files: u64,
    /// The bytes of both.
    pub bytes: u64,
    /// How many things were reported as damaged.
    pub damaged: u64,
}

const_assert_eq!(size_of::<bpl_totals>(), 48);

// SAFETY: integers of one width.
unsafe impl SizedStruct for bpl_totals {}

struct Callbacks(bpl_observer);

impl Observer for Callbacks {
    fn progress(&mut self, done_bytes: u64, total_bytes: u64) -> bool {
        // SAFETY: the host keeps its callback and context valid during the call.
        self.0
            .on_progress
            .is_none_or(|it| unsafe { it(self.0.context, done_bytes, total_bytes) } == 0)
    }

    fn damage(&mut self, damage: &Damage<'_>) {
        let Some(callback) = self.0.on_damage else { return };
        let message = terminated(&damage.to_string());
        let Place { partition, space, seid, key } = damage.place;
        let damage = bpl_damage {
            message: message.as_ptr(),
            partition: partition.into(),
            space_name: space.map_or(&[][..], |listing| &listing.name).into(),
            key: key.unwrap_or_default().into(),
            space: bpl_space { id: space.map_or(0, |listing| listing.space.id()) },
            seid: seid.unwrap_or(0),
        };
        // SAFETY: as for progress, and all that `damage` points at outlives the callback.
        unsafe { callback(self.0.context, &raw const damage) };
    }
}

/// Runs `work` under the host's observer, and fills the host's totals.
///
/// # Safety
/// Each pointer is NULL, or points at a struct of the size that it states.
unsafe fn observed(
    observer: *const bpl_observer,
    totals: *mut bpl_totals,
    work: impl FnOnce(&mut dyn Observer) -> Result<Totals>,
) -> Result<()> {
    let run = || {
        // SAFETY: the caller vouches for it.
        let mut callbacks = Callbacks(unsafe { read_options(observer) }?);
        let Totals { sequence, objects, files, bytes, damaged } = work(&mut callbacks)?;
        Ok(bpl_totals { size: 0, sequence, objects, files, bytes, damaged })
    };
    // SAFETY: the caller vouches for it.
    if totals.is_null() { run().map(drop) } else { unsafe { write_sized(totals, run) } }
}

/// Verifies the index, the segment table, the names, and every byte of every object and file.
/// `BPL_OK` only if all is sound, and `BPL_CORRUPT` once all damage has gone to the observer; `totals`
/// is filled in both cases. `observer` and `totals` may be NULL, here and in the calls that follow.
///
/// A writable store takes a checkpoint first, and no other until that has been verified, so busy
/// writers may wait.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_store_check(
    store: Option<&bpl_store>,
    observer: *const bpl_observer,
    totals: *mut bpl_totals,
) -> bpl_status {
    let mut damaged = 0;
    call(|| {
        let work = |observer: &mut dyn Observer| {
            using_store(store, |it| inspect::check(&it.opened.store, &it.opened.files, observer))
                .inspect(|totals| damaged = totals.damaged)
        };
        // SAFETY: the host passes structs that are NULL or of their size.
        unsafe { observed(observer, totals, work) }?;
        ensure!(damaged == 0, Corrupt, "the store is damaged in {damaged} places");
        Ok(())
    })
}

/// Makes a new store in `to_dirs`, any number of them, that holds what this one does as of one commit
/// across all partitions. That includes every commit made before the call. Commits go on meanwhile,
/// nothing is promoted, and the cache is left as it is. The copy is durable and closed on return.
///
/// Space ids, Seids, frontiers, PSpaces, OIDs and the site identity are the same in the copy. Sequence
/// numbers and generations are not. `to_options` may be NULL, and has a memory ceiling of its own.
///
/// `BPL_EXISTS` if `to_dirs` hold a store, and `BPL_CORRUPT` at the first damage. What a failed call
/// leaves in `to_dirs` refuses to open, and should be deleted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_store_backup(
    store: Option<&bpl_store>,
    to_dirs: *const *const c_char,
    to_dir_count: usize,
    to_options: *const bpl_store_options,
    observer: *const bpl_observer,
    totals: *mut bpl_totals,
) -> bpl_status {
    let work = |observer: &mut dyn Observer| {
        // SAFETY: the host passes `to_dir_count` strings, and options that are NULL or of their size.
        let target = unsafe { location(to_dirs, to_dir_count, to_options) }?;
        using_store(store, |it| {
            inspect::backup(&it.opened.store, &it.opened.files, &target, observer)
        })
    };
    // SAFETY: the host passes structs that are NULL or of their size.
    call(|| unsafe { observed(observer, totals, work) })
}

/// As `bpl_store_backup`, from a store in `dirs` that may be too damaged to open. It is only read, and
/// must not be open for writing. What cannot be read is left out, goes to the observer and is counted
/// in `totals`; the call still gives `BPL_OK`. A damaged log is followed as far as the damage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_store_salvage(
    dirs: *const *const c_char,
    dir_count: usize,
    options: *const bpl_store_options,
    to_dirs: *const *const c_char,
    to_dir_count: usize,
    to_options: *const bpl_store_options,
    observer: *const bpl_observer,
    totals: *mut bpl_totals,
) -> bpl_status {
    let work = |observer: &mut dyn Observer| {
        // SAFETY: the host passes as many strings as it says, and options that are NULL or of their size.
        let (source, target) = unsafe {
            (location(dirs, dir_count, options)?, location(to_dirs, to_dir_count, to_options)?)
        };
        inspect::salvage(&source, &target, observer)
    };
    // SAFETY: the host passes structs that are NULL or of their size.
    call(|| unsafe { observed(observer, totals, work) })
}

/// Writes every object and file, as of one commit, to plain files under `path`, while commits go on.
/// Names and keys are escaped, so nothing is written elsewhere. All is durable on return.
/// `BPL_EXISTS` unless `path` is an empty directory or is missing, and `BPL_CORRUPT` at the first damage.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_store_export(
    store: Option<&bpl_store>,
    path: *const c_char,
    observer: *const bpl_observer,
    totals: *mut bpl_totals,
) -> bpl_status {
    let work = |observer: &mut dyn Observer| {
        // SAFETY: the host passes a terminated string.
        let root = Path::new(OsStr::from_bytes(unsafe { string(path, "path") }?));
        using_store(store, |it| inspect::export(&it.opened.store, &it.opened.files, root, observer))
    };
    // SAFETY: the host passes structs that are NULL or of their size.
    call(|| unsafe { observed(observer, totals, work) })
}

/// Makes a new store in `to_dirs` from the export under `path`. It keeps all that a backup does.
/// `BPL_CORRUPT` for an export that was not finished, and otherwise as `bpl_store_backup`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn bpl_store_import(
    path: *const c_char,
    to_dirs: *const *const c_char,
    to_dir_count: usize,
    to_options: *const bpl_store_options,
    observer: *const bpl_observer,
    totals: *mut bpl_totals,
) -> bpl_status {
    let work = |observer: &mut dyn Observer| {
        // SAFETY: the host passes terminated strings, and options that are NULL or of their size.
        let (path, target) =
            unsafe { (string(path, "path")?, location(to_dirs, to_dir_count, to_options)?) };
        inspect::import(Path::new(OsStr::from_bytes(path)), &target, observer)
    };
    // SAFETY: the host passes structs that are NULL or of their size.
    call(|| unsafe { observed(observer, totals, work) })
}
